import type { PageLoad } from '../../browser/gate/page-load.ts';
import type { WriteGuard } from '../../browser/gate/write-guard.ts';
import { type Control, readControls } from '../../browser/view/controls.ts';
import { readPage } from '../../browser/view/read-page.ts';
import { routeUrl } from '../../config/routes.ts';
import type { CheckContext } from '../page-check.ts';

/** Clicks the control at `index`, after telling the write guard which GET requests the click may send. */
export async function click(
  index: number,
  guard: WriteGuard,
  load: PageLoad,
  { tab, config }: CheckContext,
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
