import type { Locator } from 'playwright-core';
import { Refusal } from '../../agent/tool.ts';
import { sandboxRefusal } from '../../browser/gate/sandbox.ts';
import { OwnBrowser } from '../../browser/own-browser.ts';
import { landingOf } from '../../browser/page/landing.ts';
import { RoleTab } from '../../browser/role-tab.ts';
import { readLinks } from '../../browser/view/links.ts';
import { onlyShows } from '../../browser/view/only-shows.ts';
import type { Link } from '../../config/hazards.ts';
import { withoutExtension } from '../../config/resolve.ts';
import { isTestOrigin } from '../../config/test-data.ts';
import type { DriverContext } from '../../drivers/driver.ts';
import { FlowStore } from '../../state/flow-store.ts';
import { isBug, messageOf } from '../../system/errors.ts';
import { abortable, within } from '../../system/waiting.ts';
import { addressLine, drawPage } from '../browser-tools/draw-page.ts';
import { readPageTree } from '../browser-tools/page-tree.ts';
import { type FlowContext, Interruption } from '../context.ts';
import { newUnique, secretNamesIn, UNIQUE } from '../files/placeholders.ts';
import { addressOf, isOfHiddenFile } from '../files/step-rules.ts';
import { chromeOf } from '../flow-driver.ts';
import { teamPolicy } from '../policy.ts';
import { reasonIn } from '../replay/actions.ts';
import { STEP_TIMEOUT } from '../replay/play-step.ts';
import type { Player } from '../replay/player.ts';
import { openPlayer } from '../replay/replay.ts';
import { screenshotOf } from '../replay/screenshots.ts';
import { ActionLinks, routeOfLink } from './action-links.ts';
import { PageLoads } from './page-loads.ts';

/** A route, as a section's role. With no `as` it is opened signed out. */
export interface Place {
  route: string;
  as?: string;
  device?: string;
}

/** How long a page gets to react to a press, and at most to load what that asks for. */
const AFTER_PRESS = { quiet: 300, atMost: 3000 };

/**
 * Opens the app's pages one at a time, with every write blocked. Its methods throw a `Refusal` for what is wrong with a
 * page, and an `Interruption` for an outage.
 */
export class Viewer implements AsyncDisposable {
  readonly #context: DriverContext & { signal: AbortSignal };
  readonly #browser: OwnBrowser;
  readonly #unique = newUnique();
  readonly #actionLinks: ActionLinks;
  readonly #loads = new PageLoads();
  #player?: Player;

  constructor(context: DriverContext, signal: AbortSignal) {
    const config = withoutExtension(context.config);
    this.#context = { ...context, config, signal };
    this.#actionLinks = new ActionLinks(config);
    this.#browser = new OwnBrowser(config, context.sessions, chromeOf(config));
  }

  /**
   * Gives what is wrong, such as `answers 404`, if the route does not show its own page. `isKnown` says that the route
   * is a screen, whatever its address suggests.
   */
  async open(place: Place, { isKnown = false } = {}): Promise<string | undefined> {
    const { route } = place;
    const { signal } = this.#context;
    const url = this.#urlOf(route);
    if (isKnown) this.#actionLinks.addScreen(route);
    const hazard = this.#hazardOf(route);
    if (hazard) throw new Refusal(`${route} is not opened, since ${hazard}.`);

    const context = this.#contextFor(place);
    try {
      return await this.#visit(route, url, context).catch(async (error: unknown) => {
        if (!(error instanceof Interruption) || error.outcome.kind !== 'signed-out') throw error;
        await context.account.signIn(url, { anew: true }, signal);
        return this.#visit(route, url, context);
      });
    } catch (error) {
      // Its writes may not be blocked yet.
      await this.#closePage();
      if (!(error instanceof Interruption) || error.outcome.kind === 'incident') throw error;
      throw new Refusal(error.outcome.kind === 'signed-out' ? `${route} asks this role to sign in.` : error.message);
    }
  }

  /** The open page, as claude is shown it. */
  async look(find?: string): Promise<string> {
    const player = this.#open;
    const lines = drawPage(await readPageTree(player), find);
    return [addressLine(player.address), ...lines, ...this.#refusedBySandbox].join('\n');
  }

  /** Gives the requests that were blocked, such as `POST /orders`. */
  async press(ref: string): Promise<string[]> {
    const player = this.#open;
    const { tab, guard } = player;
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
    await this.#loads.beforePress(player, { onlyShows: shows });
    await onElement((element) => element.click(inTime));
    await within(AFTER_PRESS.atMost, tab.settle(signal, AFTER_PRESS.quiet));
    // Whatever else a link's script wanted to send, the page that it names can be opened.
    if (route && guard?.held.size) await this.#load(player, route);
    else await this.#actionLinks.learnFrom(player);
    return [...(guard?.blocked ?? [])].map((name) => player.masked(name));
  }

  /** For when the app's code has changed, and so may its answers. The next load of each page is a first one again. */
  forgetLoads(): void {
    this.#loads.forget();
  }

  /** With every word hidden that holds a secret. */
  async screenshot(): Promise<Buffer | undefined> {
    const player = this.#open;
    const texts = await player.waits.answered(
      Promise.all(player.tab.page.frames().map((one) => one.evaluate(textsOfPage))),
    );
    const secrets = texts.flat().flatMap((text) => {
      const masked = this.#context.redact(text);
      return masked === text ? [] : text.split(/\s+/).filter((word) => !masked.includes(word));
    });
    return screenshotOf(player, secrets, 'tall');
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#closePage();
    await this.#browser[Symbol.asyncDispose]();
  }

  get #open(): Player {
    if (!this.#player) throw new Refusal('No page is open. Call open.');
    return this.#player;
  }

  get #refusedBySandbox(): string[] {
    const { log, context } = this.#open;
    const refused = log.requestErrors.filter(({ url }) => sandboxRefusal(url, context.config));
    return [...new Set(refused.map(({ url, how }) => `A request to ${new URL(url).origin} ${how}.`))];
  }

  #urlOf(route: string): string {
    const { config } = this.#context;
    const url = secretNamesIn(route).length === 0 && addressOf(route.replaceAll(UNIQUE, this.#unique), config);
    if (!url) throw new Refusal(`${route} is not an address of the app. Give a path.`);
    return url;
  }

  #hazardOf(route: string, link?: Link): string | undefined {
    if (isOfHiddenFile(route, this.#context.config)) return 'it is a file that you may not read';
    return this.#actionLinks.hazardOf(route, link);
  }

  #contextFor({ as = '', device }: Place): FlowContext & { account: RoleTab } {
    const { config, state } = this.#context;
    const accountOf = (section: string): RoleTab => new RoleTab(this.#browser, config, { section, device });
    const flow = { name: 'viewer', recordingFile: '' };
    const own = {
      flow,
      policy: teamPolicy(config),
      store: new FlowStore(state, flow.name),
      hasFreshSession: false,
      blocksWrites: true,
    };
    return { ...this.#context, ...own, browser: this.#browser, account: accountOf(as), accountOf, device };
  }

  async #visit(goto: string, url: string, context: FlowContext): Promise<string | undefined> {
    await this.#closePage();
    const player = await openPlayer(context, [{ goto }], this.#unique);
    this.#player = player;
    const { page } = player.tab;
    await this.#load(player, goto);
    if (player.writes.pageStatus >= 400) return `answers ${player.writes.pageStatus}`;

    const landing = await player.waits.answered(landingOf(page, context.config, url));
    if (!isTestOrigin(page.url(), context.config)) throw new Refusal(`${goto} leads to another site.`);
    return { there: undefined, elsewhere: `leads to ${player.address}`, 'signed-out': 'asks for a sign-in' }[landing];
  }

  async #load(player: Player, goto: string): Promise<void> {
    const error = await this.#loads.load(player, goto, this.#urlOf(goto));
    if (error) throw new Refusal([error.message, ...this.#refusedBySandbox].join(' '));
    await this.#actionLinks.learnFrom(player);
  }

  async #closePage(): Promise<void> {
    await using player = this.#player;
    this.#player = undefined;
    // The server may have replaced the session's token. A tab that is gone has nothing to give back.
    await Promise.try(() => player?.session.giveBack(player.tab.page)).catch(() => {});
  }
}

// Runs inside the page.
function textsOfPage(): string[] {
  const fields = [...document.querySelectorAll<HTMLInputElement>('input, textarea')];
  return [...(document.body?.innerText.split('\n') ?? []), ...fields.map(({ value }) => value)];
}
