import type { PageLoad } from '../../browser/gate/page-load.ts';
import type { WriteGuard } from '../../browser/gate/write-guard.ts';
import type { PageLog } from '../../browser/page/page-log.ts';
import { Watchdog } from '../../browser/page/supervise.ts';
import { type Control, readControls } from '../../browser/view/controls.ts';
import type { PageModel } from '../../browser/view/page-model.ts';
import { readPageModel } from '../../browser/view/read-page.ts';
import { routeUrl } from '../../config/routes.ts';
import { steadyName } from '../../results/outline.ts';
import { isBug } from '../../system/errors.ts';
import { abortable, sleep, within } from '../../system/waiting.ts';
import type { CheckContext, Press } from '../page-check.ts';
import { click } from './click.ts';
import { HELD_BACK, judgePress, stateBefore } from './effects.ts';

const POLL_MS = 100;
const POLLS_TO_APPEAR = 20;
/** Milliseconds to wait after a click, before waiting for the requests that the click caused. */
const REACTION_MS = 300;
const MAX_WAIT = 5000;
/** A page that is unresponsive for this long counts as frozen. A shorter `pollInterval × maxPolls` lowers the limit. */
const FROZEN_AFTER = 15_000;

/** A key for deduplicating controls, so that each is pressed once. Names that differ only in a number are equal. */
export function identityOf(control: Control): string {
  return `${labelOf(control)} ${control.mark}`;
}

export function labelOf({ kind, name }: Control): string {
  return name ? `${kind} "${steadyName(name)}"` : `${kind} with no name`;
}

/**
 * Opens the route again in a clean tab, presses the control with every write blocked, and returns any faults. `load`
 * holds the requests that the route sent on its first visit.
 */
export async function press(control: Control, load: PageLoad, context: CheckContext): Promise<Press> {
  const { config, signal } = context;
  signal.throwIfAborted();
  await using visit = await context.visit.again('press');
  const { tab } = visit;
  const guard = visit.guard as WriteGuard;
  const firstVisit = { load, log: context.log };
  const pressed = abortable(openAndPress(control, guard, firstVisit, { ...context, visit, tab }), signal);
  try {
    const result = await within(config.navigationTimeout + 6 * MAX_WAIT, pressed);
    if (result === 'frozen') return await judgeFreeze(labelOf(control), guard, context);
    if (!result) return { limit: 'the page stopped answering' };
    // The scheduler looks at the route's failed requests to tell an outage from a failure.
    const failed = visit.log.traffic.failed.filter(({ status }) => status >= 500);
    if (guard.blocked.size === 0) context.log.traffic.failed.push(...failed);
    await visit.stopPage();
    return result;
  } catch (error) {
    if (signal.aborted || isBug(error) || context.tab.isGone) throw error;
    return { limit: 'the page closed, crashed or did not load again' };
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

async function openAndPress(
  control: Control,
  guard: WriteGuard,
  firstVisit: { load: PageLoad; log: PageLog },
  given: CheckContext,
): Promise<Press | 'frozen'> {
  const { visit, config, route, settings, signal } = given;
  const url = routeUrl(config.appUrl, route.path);
  await visit.goto(url, { ignore: settings.ignore, earlier: firstVisit.load });
  const { tab, log } = visit;
  const context = { ...given, log };
  // The first visit already waited the full `settle` time. Here it is enough to wait until the control appears.
  const atLeast = Math.min(config.settle, 100);
  await visit.settle({ atLeast });
  const found = await find(control, context);
  if (!found) return { limit: 'the control was missing when the page was opened again' };

  const before = await stateBefore(found.model, context);
  // Writes got replayed responses, which may not work twice, as with a one-time token. New errors are a sign of that.
  const lacksAnswers = firstVisit.load.writes.length > 0 && errorCount(log) > errorCount(firstVisit.log);
  const [blocked] = guard.blocked;
  if (blocked || lacksAnswers)
    return { limit: 'the page cannot load again without a request that may change data', blocked };

  const pressAndJudge = async (): Promise<Press> => {
    await click(found.index, guard, firstVisit.load, context);
    await sleep(REACTION_MS, signal);
    if (guard.blocked.size === 0) await visit.settle({ atLeast, atMost: MAX_WAIT });
    // A Back button leads to the blank page that the tab showed before the route.
    if (!tab.page.url().startsWith('http')) return { found: [], limit: 'the control navigates away from the app' };
    return judgePress(labelOf(control), guard, before, context);
  };
  const over = new AbortController();
  const watchdog = new Watchdog(tab, Math.min(FROZEN_AFTER, Math.max(config.deadline, 3000)), over.signal);
  return Promise.race([pressAndJudge(), watchdog.hung.then(() => 'frozen' as const)]).finally(() => over.abort());
}

function errorCount({ uncaughtErrors, consoleErrors, requestErrors }: PageLog): number {
  return uncaughtErrors.length + consoleErrors.length + requestErrors.length;
}

/** Waits for the control to appear. Gives its index, and the model of the page at that moment. */
async function find(
  wanted: Control,
  { tab, config, signal }: CheckContext,
): Promise<{ index: number; model: PageModel } | undefined> {
  for (let poll = 0; poll < POLLS_TO_APPEAR + config.settle / POLL_MS; poll++) {
    const model = await readPageModel(tab, { controls: readControls });
    const index = model.controls.findIndex((control) => identityOf(control) === identityOf(wanted));
    if (index >= 0) return { index, model };
    await sleep(POLL_MS, signal);
  }
  return undefined;
}
