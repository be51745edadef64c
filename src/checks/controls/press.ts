import type { PageLoad } from '../../browser/gate/page-load.ts';
import type { WriteGuard } from '../../browser/gate/write-guard.ts';
import type { PageLog } from '../../browser/page/page-log.ts';
import { Watchdog } from '../../browser/page/supervise.ts';
import { type Control, readControls } from '../../browser/view/controls.ts';
import type { PageModel } from '../../browser/view/page-model.ts';
import { readPageModel } from '../../browser/view/read-page.ts';
import type { Visit } from '../../browser/visit.ts';
import type { Config } from '../../config/resolve.ts';
import { routeUrl } from '../../config/routes.ts';
import { steadyName } from '../../results/outline.ts';
import { isBug } from '../../system/errors.ts';
import { abortable, sleep, within } from '../../system/waiting.ts';
import type { CheckContext, Press } from '../page-check.ts';
import { click, waitForReaction } from './click.ts';
import { type Before, HELD_BACK, judgePress, stateBefore } from './effects.ts';
import { prepareUndo } from './undo.ts';

const POLL_MS = 100;
const POLLS_TO_APPEAR = 20;
const MAX_WAIT = 5000;
/** A page that is unresponsive for this long counts as frozen. A shorter `pollInterval × maxPolls` lowers the limit. */
const FROZEN_AFTER = 15_000;

const MISSING: Press = { limit: 'the control was missing when the page was opened again' };

/** A page as it was when it had loaded. */
interface LoadedPage {
  before: Before;
  controls: Control[];
}

/** A key for deduplicating controls, so that each is pressed once. Names that differ only in a number are equal. */
export function identityOf(control: Control): string {
  return `${labelOf(control)} ${control.mark}`;
}

export function labelOf({ kind, name }: Control): string {
  return name ? `${kind} "${steadyName(name)}"` : `${kind} with no name`;
}

/** Presses a route's controls in a clean tab, with every write blocked. `load` holds the requests of its first visit. */
export class Presser implements AsyncDisposable {
  #visit?: Visit;
  #loaded?: LoadedPage;
  #isTabReusable = false;
  #undo?: () => Promise<boolean>;

  constructor(
    private readonly load: PageLoad,
    private readonly route: CheckContext,
  ) {}

  /** Presses the control, and returns any faults. Call `undo` before the next press. */
  async press(control: Control): Promise<Press> {
    const isUsed = this.#visit !== undefined;
    const result = await this.#attempt(control);
    if (!isUsed || result.found?.length === 0) return result;
    // An earlier press may be the cause, so only what happens on a freshly loaded page counts.
    await this[Symbol.asyncDispose]();
    return this.#attempt(control);
  }

  /** Tries to bring the page back to how it loaded. If this returns false, the next press needs a new `Presser`. */
  async undo(): Promise<boolean> {
    if (!this.#visit) return true;
    if (!this.#undo) return false;
    const isUndone = await within(MAX_WAIT, this.#undo()).catch(() => undefined);
    this.#isTabReusable = isUndone !== undefined;
    // A cached result may take the place of the next press, and then there is nothing to undo.
    this.#undo = async () => isUndone === true;
    return isUndone === true;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await using visit = this.#visit;
    this.#visit = undefined;
    this.#loaded = undefined;
    if (this.#isTabReusable) await visit?.stopPage().catch(() => {});
  }

  async #attempt(control: Control): Promise<Press> {
    const { route } = this;
    const { config, signal } = route;
    signal.throwIfAborted();
    this.#visit ??= await route.visit.again('press');
    const visit = this.#visit;
    const guard = visit.guard as WriteGuard;
    this.#isTabReusable = false;
    this.#undo = undefined;
    try {
      const pressed = abortable(this.#openAndPress(control, visit), signal);
      const result = await within(config.navigationTimeout + 6 * MAX_WAIT, pressed);
      if (result === 'frozen') return await judgeFreeze(labelOf(control), guard, route);
      if (!result) return { limit: 'the page stopped answering' };
      // The scheduler looks at the route's failed requests to tell an outage from a failure.
      const failed = visit.log.traffic.failed.filter(({ status }) => status >= 500);
      if (guard.blocked.size === 0) route.log.traffic.failed.push(...failed);
      this.#isTabReusable = true;
      return result;
    } catch (error) {
      if (signal.aborted || isBug(error) || route.tab.isGone) throw error;
      return { limit: 'the page closed, crashed or did not load again' };
    }
  }

  async #openAndPress(control: Control, visit: Visit): Promise<Press | 'frozen'> {
    const { load } = this;
    const { config } = this.route;
    const guard = visit.guard as WriteGuard;
    const loaded = this.#loaded ?? (await this.#open(control, visit));
    if (!('before' in loaded)) return loaded;
    this.#loaded = loaded;
    const { tab, log } = visit;
    const context = { ...this.route, visit, tab, log };
    const index = loaded.controls.findIndex((one) => identityOf(one) === identityOf(control));
    if (index < 0) return MISSING;
    const clickIt = (): Promise<void> => click(index, guard, load, context);
    const undo = prepareUndo(loaded.before.model, visit, control.isExpander ? clickIt : undefined);
    const pressAndJudge = async (): Promise<Press> => {
      await clickIt();
      await waitForReaction(visit);
      // A Back button leads to the blank page that the tab showed before the route.
      if (!tab.page.url().startsWith('http')) return { found: [], limit: 'the control navigates away from the app' };
      const { model, ...result } = await judgePress(labelOf(control), guard, loaded.before, context);
      if (model && result.found?.length === 0) this.#undo = () => undo(model);
      return result;
    };
    const over = new AbortController();
    const watchdog = new Watchdog(tab, Math.min(FROZEN_AFTER, Math.max(config.deadline, 3000)), over.signal);
    return Promise.race([pressAndJudge(), watchdog.hung.then(() => 'frozen' as const)]).finally(() => over.abort());
  }

  /** Loads the page, and waits for the control to appear. Gives a `Press` if that fails. */
  async #open(control: Control, visit: Visit): Promise<LoadedPage | Press> {
    const { load } = this;
    const { config, route, settings } = this.route;
    await visit.goto(routeUrl(config.appUrl, route.path), { ignore: settings.ignore, earlier: load });
    await visit.settle({ atLeast: shortWait(config) });
    const context = { ...this.route, visit, tab: visit.tab, log: visit.log };
    const model = await modelWith(control, context);
    if (!model) return MISSING;

    // Writes got replayed responses, which may not work twice, as with a one-time token. New errors are a sign of that.
    const lacksAnswers = load.writes.length > 0 && errorCount(visit.log) > errorCount(this.route.log);
    const [blocked] = visit.guard?.blocked ?? [];
    if (blocked || lacksAnswers)
      return { limit: 'the page cannot load again without a request that may change data', blocked };
    return { before: await stateBefore(model, context), controls: model.controls };
  }
}

/** Decides whether the control is to blame for a frozen tab. `route` is the context of the route's original tab. */
async function judgeFreeze(label: string, guard: WriteGuard, route: CheckContext): Promise<Press> {
  // A synchronous request blocks the page for as long as it is held.
  const [blocked] = guard.blocked;
  if (blocked) return { found: [], blocked, limit: HELD_BACK };
  // If the route's own tab does not answer either, it is the browser that hangs.
  if (!(await within(MAX_WAIT, route.tab.evaluate('true')))) return { limit: 'the browser stopped answering' };
  const key = `Pressing the ${label} freezes the page`;
  return { found: [{ kind: 'script', key, message: key }] };
}

function errorCount({ uncaughtErrors, consoleErrors, requestErrors }: PageLog): number {
  return uncaughtErrors.length + consoleErrors.length + requestErrors.length;
}

/** The first visit already waited the full `settle` time. Later ones need to wait only until the control appears. */
function shortWait({ settle }: Config): number {
  return Math.min(settle, 50);
}

/** Waits for the control to appear, and gives the model of the page at that moment. */
async function modelWith(
  wanted: Control,
  { tab, config, signal }: CheckContext,
): Promise<(PageModel & { controls: Control[] }) | undefined> {
  for (let poll = 0; poll < POLLS_TO_APPEAR + config.settle / POLL_MS; poll++) {
    const model = await readPageModel(tab, { controls: readControls });
    if (model.controls.some((control) => identityOf(control) === identityOf(wanted))) return model;
    await sleep(POLL_MS, signal);
  }
  return undefined;
}
