import { Refusal } from '../../agent/tool.ts';
import { OwnBrowser } from '../../browser/own-browser.ts';
import { landingOf } from '../../browser/page/landing.ts';
import { RoleTab } from '../../browser/role-tab.ts';
import { hazardOf } from '../../config/hazards.ts';
import { configOfFlows } from '../../config/resolve.ts';
import { isOnAppOrigin } from '../../config/test-data.ts';
import type { DriverContext } from '../../drivers/driver.ts';
import { FlowStore } from '../../state/flow-store.ts';
import { isBug, messageOf } from '../../system/errors.ts';
import { abortable, within } from '../../system/waiting.ts';
import { type FlowContext, Interruption } from '../context.ts';
import { newUnique, secretNamesIn, UNIQUE } from '../files/placeholders.ts';
import { addressOf, isOfHiddenFile } from '../files/step-rules.ts';
import { chromeOf } from '../flow-driver.ts';
import { readPageTree } from '../recording/page-tree.ts';
import { addressLine, drawPage } from '../recording/snapshot.ts';
import { reasonIn } from '../replay/actions.ts';
import { STEP_TIMEOUT } from '../replay/play-step.ts';
import type { Player } from '../replay/player.ts';
import { openPlayer } from '../replay/replay.ts';
import { screenshotOf } from '../replay/screenshots.ts';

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
  #player?: Player;

  constructor(context: DriverContext, signal: AbortSignal) {
    const config = configOfFlows(context.config);
    this.#context = { ...context, config, signal };
    this.#browser = new OwnBrowser(config, context.sessions, chromeOf(config));
  }

  /** Gives what is amiss, such as `answers 404`, if the route does not show its own page. */
  async open(place: Place): Promise<string | undefined> {
    const { route } = place;
    const { config, signal } = this.#context;
    const url = secretNamesIn(route).length === 0 && addressOf(route.replaceAll(UNIQUE, this.#unique), config);
    if (!url) throw new Refusal(`${route} is not an address of the app. Give a path.`);
    const hazard = isOfHiddenFile(route, config) ? 'it is a file that you may not read' : hazardOf(route);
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
    return [addressLine(player.address), ...drawPage(await readPageTree(player), find)].join('\n');
  }

  /** Gives whether a write was blocked. */
  async press(ref: string): Promise<boolean> {
    const { tab, guard } = this.#open;
    const { signal } = this.#context;
    if (guard) guard.hasBlocked = false;
    const click = Promise.try(() => tab.page.getByRef(ref).click({ timeout: STEP_TIMEOUT }));
    await abortable(click, signal).catch((error: unknown) => {
      throw isBug(error) || signal.aborted
        ? error
        : new Refusal(`${ref} cannot be pressed: ${reasonIn(messageOf(error))}.`);
    });
    // A write is held, and never answered.
    await within(AFTER_PRESS.atMost, tab.settle(signal, AFTER_PRESS.quiet));
    return guard?.hasBlocked ?? false;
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

  #contextFor({ as = '', device }: Place): FlowContext & { account: RoleTab } {
    const { config, state } = this.#context;
    const accountOf = (section: string): RoleTab => new RoleTab(this.#browser, config, { section, device });
    const flow = { name: 'viewer', recordingFile: '' };
    const own = { flow, store: new FlowStore(state, flow.name), hasFreshSession: false, blocksWrites: true };
    return { ...this.#context, ...own, browser: this.#browser, account: accountOf(as), accountOf, device };
  }

  async #visit(goto: string, url: string, context: FlowContext): Promise<string | undefined> {
    await this.#closePage();
    const player = await openPlayer(context, [{ goto }], this.#unique);
    this.#player = player;
    const { page } = player.tab;
    const { error } = await player.play({ goto });
    await player.waits.forPage(context.config.settle);
    // What a page sends as it loads is a read.
    if (player.guard) await player.waits.answered(player.guard.arm(player.tab));
    if (error) throw new Refusal(error.message);
    if (player.writes.pageStatus >= 400) return `answers ${player.writes.pageStatus}`;

    const landing = await player.waits.answered(landingOf(page, context.config, url));
    if (!isOnAppOrigin(page.url(), context.config)) throw new Refusal(`${goto} leads to another site.`);
    return { there: undefined, elsewhere: `leads to ${player.address}`, 'signed-out': 'asks for a sign-in' }[landing];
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
