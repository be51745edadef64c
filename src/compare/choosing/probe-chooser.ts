import { identityOf } from '../../checks/controls/press.ts';
import { isHazardous } from '../../checks/controls.ts';
import { accountOf, NO_SECTION, sectionsOf } from '../../config/accounts.ts';
import { routeFinder } from '../../config/named-routes.ts';
import type { Config } from '../../config/resolve.ts';
import { routeOf } from '../../config/routes.ts';
import { holdsTestData } from '../../config/test-data.ts';
import type { Job } from '../../results/job.ts';
import type { Capture, CapturedPage } from '../capture.ts';
import { changedLinks } from '../judge/changed-links.ts';
import type { Seen, Usables } from '../looking/look.ts';
import { type Action, type Placed, type Probe, probeOf, screenOf } from '../probe.ts';
import type { Versions } from '../version.ts';
import { linksToFollow, safeRouteOf } from './links.ts';
import { searchWords } from './search-words.ts';

/** The most probes of each sort that one route leads to. */
const BUDGET = { links: 8, presses: 20, inputs: 8 };
/** How many changed links to one screen are opened. A list may have hundreds that changed in the same way. */
const CHANGED_LINKS_OF_A_KIND = 10;
/** On how many pages the search field of the shared layout is tried, each time with that page's words. */
const PAGES_FOR_SITE_SEARCH = 2;

/** Chooses what to do to both versions. It remembers what it has chosen, so that nothing is done twice in a comparison. */
export class ProbeChooser {
  readonly #config: Config;
  readonly #pathOf: (job: Job) => string;
  readonly #mayAct: boolean;
  /** One section for each account, and `NO_SECTION`. */
  readonly #sections: Map<string, string>;
  readonly #counts = new Map<string, number>();

  constructor(
    { base, head }: Versions,
    private readonly jobs: Job[],
  ) {
    const { config } = head.context;
    const routeOfJob = routeFinder(config, config.routes);
    this.#config = config;
    this.#pathOf = (job) => routeOfJob(job).path;
    this.#mayAct = holdsTestData(config) && holdsTestData(base.context.config);
    const sections = [...sectionsOf(config).toReversed(), NO_SECTION];
    this.#sections = new Map(sections.map((section) => [accountOf(config, section).role, section]));
    for (const job of jobs) this.#take(job, job.role, `open ${this.#pathOf(job)}`);
  }

  /** The probes that a job starts with. The first is its own page. It has none if it cannot be compared safely. */
  ofJob(job: Job): Probe[] {
    const path = this.#pathOf(job);
    const own = probeOf(job, path);
    const maySignOut = this.#mayAct && accountOf(this.#config, job.section).login !== undefined;
    const signOut: Probe[] = maySignOut ? [{ ...own, action: { kind: 'sign-out' } }] : [];
    if (job.hasSideEffects) return signOut;
    const others = [...this.#sections].filter(([role]) => this.#take(job, role, `open ${path}`));
    const isLastOfRole = job === this.jobs.findLast(({ role }) => role === job.role);
    return [own, ...others.map(([, section]) => probeOf(job, path, section)), ...(isLastOfRole ? signOut : [])];
  }

  /** What else to do with a job's own page, going by what the base showed. */
  followUps(own: Probe, { capture, usables }: Seen): Probe[] {
    if (!capture?.page || capture.status >= 400 || capture.asksToSignIn) return [];
    const { job } = own;
    const { page, appUrl } = capture;
    const from = routeOf(appUrl, capture.url);
    if (!from) return [];
    const links = firstThat(
      linksToFollow(page.links, from, appUrl),
      BUDGET.links,
      ({ path, kind, most }) =>
        this.#take(job, job.role, `open ${path}`, 1, false) &&
        this.#take(job, job.role, kind, most) &&
        this.#take(job, job.role, `open ${path}`),
    );
    const actions = usables && this.#mayAct ? this.#actions(job, screenOf(from), page, usables) : [];
    return [...links.map(({ path }) => probeOf(job, path)), ...actions.map((action) => ({ ...own, action }))];
  }

  /** A probe for each link that is new on the head, or that has another address there. */
  ofChangedLinks(on: Probe, base: Capture, head: Capture): Probe[] {
    if (on.changedLink) return [];
    return changedLinks(base, head).flatMap(({ before, after }) => {
      const headPath = safeRouteOf(after, head.appUrl);
      const basePath = before ? safeRouteOf(before, base.appUrl) : headPath;
      if (!headPath || !basePath) return [];
      const isWanted =
        this.#take(on.job, head.role, `link ${basePath} ${headPath}`) &&
        this.#take(on.job, head.role, `links ${screenOf(basePath)} ${screenOf(headPath)}`, CHANGED_LINKS_OF_A_KIND);
      const changedLink = { on, text: after.text || headPath, isNew: !before };
      return isWanted
        ? { job: on.job, section: on.section, path: { base: basePath, head: headPath }, changedLink }
        : [];
    });
  }

  #actions(job: Job, screen: string, page: CapturedPage, { controls, inputs }: Usables): Action[] {
    const take = (what: string, most = 1): boolean => this.#take(job, job.role, what, most);
    const hazardous = new Set(controls.filter(isHazardous).map(identityOf));
    // A control with the same name and markup is the same code on any page, unless it submits that page's form.
    const presses = firstThat(
      placed(controls),
      BUDGET.presses,
      (control) =>
        !hazardous.has(identityOf(control)) &&
        take(`press ${identityOf(control)} ${control.hints.replace(/\d+/g, '')}`),
    );

    const [searches = [], others = []] = [true, false].map((isSearch) =>
      placed(inputs).filter(({ kind }) => (kind === 'search') === isSearch),
    );
    const words = searchWords(page);
    const searched = firstThat(searches, words.length > 0 ? 2 : 0, ({ handle, isInLayout }) =>
      isInLayout
        ? page.lists.length > 0 && take(`search ${handle}`, PAGES_FOR_SITE_SEARCH)
        : take(`search ${handle} ${screen}`),
    );
    const used = firstThat(others, BUDGET.inputs, ({ kind, handle, options, isInGetForm }) =>
      options?.length === 0 ? false : take(`${kind} ${handle} ${isInGetForm ? screen : ''}`),
    );
    return [
      ...searched.flatMap((input): Action[] => [
        ...words.map((text): Action => ({ kind: 'search', input, text })),
        ...(take(`type ${input.handle}`)
          ? words.slice(0, 1).map((text): Action => ({ kind: 'type', input, text }))
          : []),
      ]),
      ...presses.map((control): Action => ({ kind: 'press', control })),
      ...used.map((input): Action => {
        const [text] = input.options ?? [];
        return text === undefined
          ? { kind: input.kind === 'tooltip' ? 'hover' : 'tick', input }
          : { kind: 'choose', input, text };
      }),
    ];
  }

  /** Whether `what` has been chosen fewer than `most` times for this role, browser and device. If so, it counts as chosen. */
  #take({ browser, device }: Job, role: string, what: string, most = 1, counts = true): boolean {
    const key = JSON.stringify([role, browser, device, what]);
    const count = this.#counts.get(key) ?? 0;
    if (counts) this.#counts.set(key, count + 1);
    return count < most;
  }
}

function placed<Element>(elements: Element[]): Placed<Element>[] {
  return elements.map((element, index) => ({ ...element, index, count: elements.length }));
}

/** The first `most` items that are accepted. Later items are not asked about. */
function firstThat<Item>(items: Item[], most: number, accepts: (item: Item) => boolean): Item[] {
  return items.values().filter(accepts).take(most).toArray();
}
