import type { Input } from '../../browser/view/inputs.ts';
import { accountOf, NO_SECTION, sectionsOf } from '../../config/accounts.ts';
import type { Link } from '../../config/hazards.ts';
import { routeFinder } from '../../config/named-routes.ts';
import type { Config } from '../../config/resolve.ts';
import { routeOf } from '../../config/routes.ts';
import { holdsTestData } from '../../config/test-data.ts';
import { isError } from '../../results/failure.ts';
import type { Job } from '../../results/job.ts';
import type { Difference } from '../difference.ts';
import type { BaseContent } from '../judge/base-content.ts';
import { changedLinks } from '../judge/changed-links.ts';
import { differencesOf } from '../judge/differences.ts';
import { placed } from '../looking/find-element.ts';
import type { Seen } from '../looking/look.ts';
import { type Action, type Probe, probeOf, screenOf } from '../probe.ts';
import type { Side, Versions } from '../version.ts';
import { actionsOn, urlWith } from './actions.ts';
import { probesInside, probesOfMove } from './further-probes.ts';
import { type Candidate, linksToFollow, safeRouteOf, sharedLinks } from './links.ts';
import { seemsLost } from './lost-elements.ts';
import { firstThat, Quotas } from './quota.ts';

/** The most links that are followed from one route. Fetching one costs a small part of rendering it. */
const LINKS = { rendered: 10, fetched: 40 };
/** How many changed links to one screen are opened. A list may have hundreds that changed in the same way. */
const CHANGED_LINKS_OF_A_KIND = 10;

/** Chooses what to do to both versions. It remembers what it has chosen, so that nothing is done twice in a comparison. */
export class ProbeChooser {
  readonly #config: Config;
  readonly #pathOf: (job: Job) => string;
  readonly #mayAct: boolean;
  readonly #mayWrite: boolean;
  /** One section for each role, and `NO_SECTION` for a signed-out visitor. */
  readonly #sections: Map<string, string>;
  readonly #lastJobOfRole: Map<string, Job>;
  readonly #quotas = new Quotas();
  /** A plain link to one of these screens is not followed, since a route stands for it. */
  readonly #screensOfRoutes: Set<string>;

  constructor({ base, head }: Versions, jobs: Job[]) {
    const { config } = head.context;
    const routeOfJob = routeFinder(config, config.routes);
    this.#config = config;
    this.#pathOf = (job) => routeOfJob(job).path;
    this.#mayAct = holdsTestData(config) && holdsTestData(base.context.config);
    this.#mayWrite = head.reset !== undefined;
    const sections = [...sectionsOf(config).toReversed(), NO_SECTION];
    this.#sections = new Map(sections.map((section) => [accountOf(config, section).role, section]));
    this.#screensOfRoutes = new Set(
      Object.values(config.routes).flatMap((routes) => routes.map(({ path }) => screenOf(path))),
    );
    this.#lastJobOfRole = new Map(jobs.map((job) => [job.role, job]));
    for (const job of jobs) this.#quotas.of(job, job.role).take(`open ${this.#pathOf(job)}`);
  }

  /** The probe of a job's own page. A route that signs out has none, unless a session can be made for it. */
  ofJob(job: Job): Probe | undefined {
    const own = probeOf(job, this.#pathOf(job));
    return job.hasSideEffects ? this.#signOutOn(own)[0] : own;
  }

  /** What else to do with a job's own page, once both versions have shown it. */
  ofPage(own: Probe, seen: Record<Side, Seen>, known: BaseContent): Probe[] {
    const [base, head] = [seen.base.capture, seen.head.capture];
    const differences = base && head && !seen.head.isSame ? differencesOf(base, head, known) : [];
    // Every action on a page that no longer opens would only show that again.
    const isBroken = base && head && base.status < 400 && (head.status >= 400 || !head.page);
    const hasOwnRows = !differences.some((one) => isError(one) && one.topic === 'rows');
    const isContext = differences.length > 0;
    const probes = this.#around(own, seen, differences.filter(isError)).filter(({ action }) => !(isBroken && action));
    return probes.map((probe) => ({ ...probe, isContext, hasOwnRows: hasOwnRows && probe.section === own.section }));
  }

  /** The probes that a difference calls for: a new or changed link is followed. */
  ofDifferences(on: Probe, seen: Record<Side, Seen>, known: BaseContent): Probe[] {
    const [base, head] = [seen.base.capture, seen.head.capture];
    if (
      on.changedLink ||
      !base ||
      !head ||
      seen.head.isSame ||
      base.status !== head.status ||
      base.asksToSignIn !== head.asksToSignIn
    )
      return [];
    const quota = this.#quotas.of(on.job, head.role);
    const links = changedLinks(base, head, known);
    // The links of rows that should not be there would only report those rows again.
    if (links.length > 0 && differencesOf(base, head, known).some((one) => one.topic === 'rows' && isError(one)))
      return [];
    return links.flatMap(({ before, after }) => {
      const headPath = safeRouteOf(after, head.appUrl);
      const basePath = before ? safeRouteOf(before, base.appUrl) : headPath;
      if (!headPath || !basePath || !quota.take(`link ${basePath} ${headPath}`)) return [];
      if (!quota.take(`links ${screenOf(basePath)} ${screenOf(headPath)}`, CHANGED_LINKS_OF_A_KIND)) return [];
      const changedLink = { on, text: after.text || headPath, isNew: !before };
      return { job: on.job, section: on.section, path: { base: basePath, head: headPath }, changedLink };
    });
  }

  /** What follows an action: further actions in what it has opened, or the page that it has moved to. */
  ofAction(probe: Probe, seen: Record<Side, Seen>, known: BaseContent): Probe[] {
    const { job } = probe;
    return [
      ...probesInside(probe, seen, known, this.#quotas.of(job, 'any role')),
      ...probesOfMove(probe, seen, this.#screensOfRoutes, this.#quotas.of(job, job.role)),
    ];
  }

  #around(own: Probe, { base, head }: Record<Side, Seen>, errors: Difference[]): Probe[] {
    const { job, path } = own;
    const { capture, usables, sources } = base;
    // The other pages of such a screen are likely to be compared by fetching alone.
    const isPlain = Boolean(head.isSame && !sources?.data);
    const otherRoles = [...this.#sections].filter(([role]) => this.#quotas.of(job, role).take(`open ${path.base}`));
    const probes = otherRoles.map(([, section]) => probeOf(job, path.base, section));
    const from = capture && routeOf(capture.appUrl, capture.url);
    if (!capture?.page || !from || capture.status >= 400 || capture.asksToSignIn) return probes;

    const { page, appUrl } = capture;
    const links = sharedLinks(capture, head.capture);
    probes.push(
      ...this.#ofLinks(job, [...links, ...(usables?.inputs ?? []).flatMap(linksOfFilter)], from, appUrl, isPlain),
    );
    if (!usables || !this.#mayAct) return probes;
    // A press that writes is done for real afterwards, which needs its held request.
    const runsAlike = Boolean(head.isSame && !sources?.importsLater && !this.#mayWrite);
    // A control runs the same code for every role.
    const [controls, inputs] = [placed(usables.controls), placed(usables.inputs)];
    const chosenOn = {
      controls,
      inputs,
      page,
      screen: screenOf(from),
      runsAlike,
      isPlain,
      loadsData: !sources || !!sources.data,
    };
    // A word that only the base shows, such as a hash or old wording, would be found only there.
    const textOnHead = head.capture?.page?.lines.map(({ text }) => text.toLowerCase()).join('\n') ?? '';
    const isFair = (action: Action): boolean =>
      !(action.kind === 'search' || action.kind === 'type') || textOnHead.includes(action.text.toLowerCase());
    const actions = actionsOn(chosenOn, this.#quotas.of(job, 'any role'))
      .filter(isFair)
      .map((action) => ({
        ...action,
        seemsLost: seemsLost(action, { base, head }, errors),
      }));
    const firstSearch = actions.find(({ kind }) => kind === 'search');
    // A script may take over the search form, so one search is always typed in.
    const routeOfSearch = (action: Action): string | undefined =>
      action.kind === 'search' && action !== firstSearch
        ? routeOf(appUrl, urlWith(action.input, action.text) ?? 'about:')
        : undefined;
    probes.push(...actions.map((action) => ({ ...own, action, chosenOn, resultPath: routeOfSearch(action) })));
    return job === this.#lastJobOfRole.get(job.role) && !own.isReached ? [...probes, ...this.#signOutOn(own)] : probes;
  }

  #ofLinks(job: Job, links: Link[], from: string, appUrl: string, isPlain: boolean): Probe[] {
    const quota = this.#quotas.of(job, job.role);
    const isNew = ({ path, kind, most }: Candidate): boolean =>
      !quota.has(`open ${path}`) &&
      !this.#screensOfRoutes.has(kind) &&
      quota.take(kind, most) &&
      quota.take(`open ${path}`);
    const chosen = firstThat(
      linksToFollow(links, from, appUrl, { areCheap: isPlain, isReset: this.#mayWrite }),
      isPlain ? LINKS.fetched : LINKS.rendered,
      isNew,
    );
    return chosen.map(({ path, mayWrite }) => ({ ...probeOf(job, path), ...(mayWrite && { mayWrite }) }));
  }

  #signOutOn(probe: Probe): Probe[] {
    const hasPassword = accountOf(this.#config, probe.section).login !== undefined;
    return this.#mayAct && hasPassword ? [{ ...probe, action: { kind: 'sign-out' } }] : [];
  }
}

/** A select in a form that is sent by GET leads to a page for each option, as a row of links would. */
function linksOfFilter(input: Input): Link[] {
  return (input.values ?? []).flatMap((value, index) => {
    const href = urlWith(input, value);
    return href ? { href, text: input.options?.[index] ?? '' } : [];
  });
}
