import type { PageLoad } from '../../browser/gate/page-load.ts';
import type { WriteGuard } from '../../browser/gate/write-guard.ts';
import { type Control, readControls } from '../../browser/view/controls.ts';
import { readPage } from '../../browser/view/read-page.ts';
import type { Visit } from '../../browser/visit.ts';
import { routeUrl } from '../../config/routes.ts';
import { sleep, within } from '../../system/waiting.ts';
import type { CheckContext } from '../page-check.ts';

/** How long after a click a timer or an animation still counts as the page's reaction to it. */
const REACTION_MS = 300;
const QUIET = 50;
const MAX_WAIT = 5000;

/** Clicks the control at `index`, after telling the write guard which GET requests the click may send. */
export async function click(
  index: number,
  guard: WriteGuard,
  load: PageLoad,
  { tab, config }: Pick<CheckContext, 'tab' | 'config'>,
): Promise<void> {
  const aim = async ({ clicksByScript = false } = {}): Promise<Partial<Control>> =>
    (await readPage(tab, { controls: readControls }, index, clicksByScript)).controls[index] ?? {};
  // A press may open any of the config's routes, since the sweep opens them anyway.
  const routes = Object.values(config.routes).flatMap((all) => all.map(({ path }) => routeUrl(config.appUrl, path)));
  const loadedUrls = [...load.urls, ...routes];
  const { point, onlyShows = false } = await aim();
  await guard.beforePress({ onlyShows, loadedUrls });
  // Another element covers the control, so the mouse cannot reach it.
  if (!point) return void (await aim({ clicksByScript: true }));

  await tab.page.mouse.move(point.x, point.y);
  // A menu may open under the pointer, so that the click lands on one of its entries.
  if (onlyShows && !(await aim()).onlyShows) await guard.beforePress({ onlyShows: false, loadedUrls });
  await tab.page.mouse.click(point.x, point.y);
}

/** Waits until the page has settled after a click, and for any timer or animation that ends soon after the click. */
export async function waitForReaction(visit: Visit): Promise<void> {
  const { tab, signal } = visit;
  const endAt = Date.now() + REACTION_MS;
  await visit.settle({ atLeast: QUIET, atMost: REACTION_MS });
  const timeLeft = (): number => Math.max(0, endAt - Date.now());
  // A page that is navigating does not answer.
  const mayAnimate = async (): Promise<boolean> =>
    (await within(timeLeft(), tab.call(isAnimating)).catch(() => {})) ?? true;
  if (tab.lastSettled.nextTimerAt <= endAt || (await mayAnimate())) await sleep(timeLeft(), signal);
  // The page may wait for a blocked request, and so never settle.
  if (!visit.guard?.blocked.size) await visit.settle({ atLeast: 0, quiet: QUIET, atMost: MAX_WAIT });
}

// Runs inside the page.
function isAnimating(): boolean {
  return document.getAnimations().some(({ playState }) => playState === 'running');
}
