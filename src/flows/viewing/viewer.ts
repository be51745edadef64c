import type { Locator } from 'playwright-core';
import { Refusal } from '../../agent/tool.ts';
import { sandboxRefusal } from '../../browser/gate/sandbox.ts';
import { landingOf } from '../../browser/page/landing.ts';
import { readLinks } from '../../browser/view/links.ts';
import { onlyShows } from '../../browser/view/only-shows.ts';
import type { Visit } from '../../browser/visit.ts';
import type { Link } from '../../config/hazards.ts';
import { routeOf } from '../../config/routes.ts';
import { isTestOrigin } from '../../config/test-data.ts';
import type { DriverContext } from '../../drivers/driver.ts';
import { isBug, messageOf } from '../../system/errors.ts';
import { abortable } from '../../system/waiting.ts';
import { addressLine, drawPage } from '../browser-tools/draw-page.ts';
import { readPageTree } from '../browser-tools/page-tree.ts';
import { Interruption } from '../context.ts';
import { newUnique, secretNamesIn, UNIQUE } from '../files/placeholders.ts';
import { addressOf, isOfHiddenFile } from '../files/step-rules.ts';
import { reasonIn } from '../replay/actions/reason.ts';
import { screenshotOf } from '../replay/screenshots.ts';
import { STEP_TIMEOUT } from '../replay/waits.ts';
import { chromeOf } from '../setup.ts';
import { ActionLinks, routeOfLink } from './action-links.ts';
import { GuardedPage } from './guarded-page.ts';

/** A route to open. `as` names the section whose account to use; without it, the route is opened signed out. */
export interface Place {
  route: string;
  as?: string;
  device?: string;
}

/** The shortest and longest time, in milliseconds, to wait for the page to settle after a click. */
const AFTER_PRESS = { atLeast: 300, atMost: 3000 };

/**
 * Opens the app's pages one at a time, with every write blocked. Its methods throw a `Refusal` for what is wrong with a
 * page, and an `Interruption` for an outage.
 */
export class Viewer implements AsyncDisposable {
  readonly #context: DriverContext & { signal: AbortSignal };
  readonly #page: GuardedPage;
  readonly #unique = newUnique();
  readonly #actionLinks: ActionLinks;

  constructor(context: DriverContext, signal: AbortSignal) {
    this.#context = { ...context, signal };
    this.#actionLinks = new ActionLinks(context.config);
    this.#page = new GuardedPage(context, signal);
  }

  /**
   * Opens a route. Returns a problem, such as `answers 404`, if the route does not show its own page. `isKnown` marks
   * the route as an ordinary page, even if its URL looks like an action.
   */
  async open(place: Place, { isKnown = false } = {}): Promise<string | undefined> {
    const { route } = place;
    const url = this.#urlOf(route);
    if (isKnown) this.#actionLinks.addScreen(route);
    const hazard = this.#hazardOf(route);
    if (hazard) throw new Refusal(`${route} is not opened, since ${hazard}.`);

    try {
      return await this.#openAndJudge(place, url);
    } catch (error) {
      // Close the page, since the blocking of its writes may not be in place yet.
      await this.#page.close();
      if (!(error instanceof Interruption) || error.outcome.kind === 'incident') throw error;
      throw new Refusal(error.outcome.kind === 'signed-out' ? `${route} asks this role to sign in.` : error.message);
    }
  }

  /** Renders the open page as a text outline for claude. */
  async look(find?: string): Promise<string> {
    const masked = (text: string): string => this.#masked(text);
    const lines = drawPage(await readPageTree({ ...this.#context, tab: this.#visit.tab, secrets: [], masked }), find);
    return [addressLine(this.#address), ...lines, ...this.#refusedBySandbox].join('\n');
  }

  /** Clicks the element with this snapshot `ref`. Returns the requests that were blocked, such as `POST /orders`. */
  async press(ref: string): Promise<string[]> {
    const visit = this.#visit;
    const { tab, guard } = visit;
    const { config, signal } = this.#context;
    const onElement = <Value>(act: (element: Locator) => Promise<Value>): Promise<Value> =>
      abortable(
        Promise.try(() => act(tab.page.getByRef(ref))),
        signal,
      ).catch((error: unknown) => {
        throw isBug(error) || signal.aborted
          ? error
          : new Refusal(`${ref} cannot be pressed: ${reasonIn(messageOf(error))}.`);
      });
    const inTime = { timeout: STEP_TIMEOUT };
    const [link] = await onElement((element) => element.evaluate(readLinks, undefined, inTime));
    const route = link && routeOfLink(link, tab.page.url(), config);
    const hazard = route && this.#hazardOf(route, link);
    if (hazard) throw new Refusal(`${ref} is not pressed, since ${hazard}.`);

    const shows = await onElement((element) => element.evaluate(onlyShows, undefined, inTime));
    await this.#page.beforePress(visit, { onlyShows: shows });
    await onElement((element) => element.click(inTime));
    await visit.settle(AFTER_PRESS);
    // If the link's click handler sent a request that the runner held back, open the link's URL directly instead.
    if (route && guard?.held.size) this.#refuseIfNotOpen(route, await this.#page.load(visit, this.#urlOf(route)));
    await this.#actionLinks.learnFrom(visit);
    return [...(guard?.blocked ?? [])].map((name) => this.#masked(name));
  }

  /** Clears the cached page loads. Call it when the app's code has changed, since its responses may differ now. */
  forgetLoads(): void {
    this.#page.forgetLoads();
  }

  /** A screenshot in which every word that holds a secret is hidden. */
  async screenshot(): Promise<Buffer | undefined> {
    const { tab, signal } = this.#visit;
    const texts = await tab.answered(
      Promise.all(tab.page.frames().map((frame) => frame.evaluate(textsOfPage))),
      signal,
    );
    const secrets = texts.flat().flatMap((text) => {
      const masked = this.#context.redact(text);
      return masked === text ? [] : text.split(/\s+/).filter((word) => !masked.includes(word));
    });
    return screenshotOf({ tab, context: this.#context }, secrets, 'tall');
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#page[Symbol.asyncDispose]();
  }

  get #visit(): Visit {
    if (!this.#page.visit) throw new Refusal('No page is open. Call open.');
    return this.#page.visit;
  }

  get #address(): string {
    const url = this.#visit.page.url();
    return this.#masked(routeOf(this.#context.config.appUrl, url) ?? url);
  }

  get #refusedBySandbox(): string[] {
    const refused = this.#visit.log.requestErrors.filter(({ url }) => sandboxRefusal(url, this.#context.sandbox));
    return [...new Set(refused.map(({ url, how }) => `A request to ${new URL(url).origin} ${how}.`))];
  }

  #urlOf(route: string): string {
    const { config } = this.#context;
    const url = secretNamesIn(route).length === 0 && addressOf(route.replaceAll(UNIQUE, this.#unique), config);
    if (!url) throw new Refusal(`${route} is not an address of the app. Give a path, such as /orders.`);
    return url;
  }

  #hazardOf(route: string, link?: Link): string | undefined {
    if (isOfHiddenFile(route, this.#context.config)) return 'it is a file that you may not read';
    return this.#actionLinks.hazardOf(route, link);
  }

  #masked(text: string): string {
    return this.#context.redact(text.replaceAll(this.#unique, UNIQUE));
  }

  async #openAndJudge({ route, as = '', device }: Place, url: string): Promise<string | undefined> {
    const { config, sessions, signal } = this.#context;
    const visitor = { role: sessions.roleOf(as), target: { browser: chromeOf(config), device } };
    this.#refuseIfNotOpen(route, await this.#page.open(visitor, url));
    const { tab, page } = this.#visit;
    await this.#actionLinks.learnFrom(this.#visit);
    if (tab.status >= 400) return `answers ${tab.status}`;

    const landing = await tab.answered(landingOf(page, config, url), signal);
    if (!isTestOrigin(page.url(), config)) throw new Refusal(`${route} leads to another site.`);
    return { there: undefined, elsewhere: `leads to ${this.#address}`, 'signed-out': 'asks for a sign-in' }[landing];
  }

  #refuseIfNotOpen(route: string, error: string | undefined): void {
    if (error)
      throw new Refusal([this.#masked(`Could not open ${route}: ${error}.`), ...this.#refusedBySandbox].join(' '));
  }
}

// Runs inside the page. Returns each line of visible text, and the value of each field.
function textsOfPage(): string[] {
  const fields = [...document.querySelectorAll<HTMLInputElement>('input, textarea')];
  return [...(document.body?.innerText.split('\n') ?? []), ...fields.map(({ value }) => value)];
}
