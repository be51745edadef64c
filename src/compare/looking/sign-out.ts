import { SessionStore } from '../../browser/auth/session-store.ts';
import { Browsers } from '../../browser/browsers.ts';
import type { Dom } from '../../browser/view/dom.ts';
import { readPage } from '../../browser/view/read-page.ts';
import type { Visit } from '../../browser/visit.ts';
import { waitForReaction } from '../../checks/controls/click.ts';
import { HAZARD, hazardOf } from '../../config/hazards.ts';
import { routeOf, routeUrl } from '../../config/routes.ts';
import type { DriverContext } from '../../drivers/driver.ts';
import { type Outcome, signInOutage } from '../../results/outcome.ts';
import type { Side } from '../version.ts';
import type { Look, Seen } from './look.ts';
import { ProbedPage } from './open-page.ts';

/** The buttons that open a menu in the page's frame. An account's menu is usually among the last. */
const MENU_BUTTONS = ':is(header, nav, aside, [role=banner]) :is([aria-haspopup=menu], [aria-haspopup=true]):visible';
const MAX_MENUS = 3;
const CLICK_TIMEOUT = 2000;

/**
 * Signs in with the password, signs out, and opens a page that needs a sign-in. The session is made for this alone, so
 * no saved login is ended. `guardedUrl` is such a page, if one is known.
 */
export async function signOut(
  { probe, marks }: Look,
  { side, context, guardedUrl }: { side: Side; context: DriverContext; guardedUrl?: string },
  signal: AbortSignal,
): Promise<Seen | Outcome> {
  const { config } = context;
  const { job, section } = probe;
  const path = probe.path[side];
  const sessions = new SessionStore(config, context.sessions.redactor);
  await using browsers = new Browsers({ ...context, sessions });
  const visitor = { role: sessions.roleOf(section), target: job };
  const start = guardedUrl ?? routeUrl(config.appUrl, job.hasSideEffects ? '/' : path);
  const signIn = await browsers.signIn(visitor, start, signal, { discardSession: true });
  // On a public page with no form, the sign-in succeeds without sending the password, and keeps a saved session.
  if (signIn.kind !== 'signed-in' || !visitor.role.formUrl)
    return signInOutage(signIn) ?? { obstacle: 'no separate session could be made' };

  await using visit = await browsers.visit({ ...visitor, policy: 'unguarded-look', signal });
  const page = new ProbedPage(visit, { path }, context);
  const obstacle = await page.open(path);
  if (obstacle) return obstacle;
  // A route that signs out has done so by now.
  if (!job.hasSideEffects && !(await pressSignOut(visit)) && !(await pressSignOutInMenus(visit)))
    return { obstacle: 'the page has no control that signs out' };

  const hasFailed = visit.tab.status >= 400 || page.faults().length > 0;
  const again = hasFailed ? undefined : await page.open(routeOf(config.appUrl, start) ?? path);
  return again ?? { capture: await page.capture(), screenshot: marks && (await page.screenshot(marks)) };
}

async function pressSignOut(visit: Visit): Promise<boolean> {
  const { pressables } = await readPage(visit.tab, { pressables: readPressables });
  const index = pressables.findIndex(({ path, text }) => hazardOf(path, { text }) === HAZARD.signsOut);
  if (index < 0) return false;
  await readPage(visit.tab, { pressables: readPressables }, index);
  await waitForReaction(visit);
  return true;
}

/** A component kit puts a menu's entries into the page only while the menu is open. */
async function pressSignOutInMenus(visit: Visit): Promise<boolean> {
  const { page } = visit.tab;
  const buttons = await visit.tab.answered(page.locator(MENU_BUTTONS).all(), visit.signal);
  for (const button of buttons.slice(-MAX_MENUS).reverse()) {
    // A button that is covered opens no menu, and the next one is tried.
    await button.click({ timeout: CLICK_TIMEOUT }).catch(() => {});
    await waitForReaction(visit);
    if (await pressSignOut(visit)) return true;
    await visit.tab.answered(page.keyboard.press('Escape'), visit.signal);
  }
  return false;
}

// Runs inside the page. Hidden elements count, since a sign-out is often in a closed menu. Clicks the one at `clickAt`.
function readPressables(dom: Dom, clickAt = -1): { path: string; text: string }[] {
  const elements = dom.all('a[href], button, [role=button], [role=menuitem], input[type=submit]') as HTMLElement[];
  setTimeout(() => elements[clickAt]?.click());
  return elements.map((element) => {
    const address = URL.parse(element.getAttribute('href') ?? '', location.href);
    const name = dom.nameOf(element);
    // A longer text is about signing out, or signs out elsewhere, as "Sign out of all other devices" does.
    const isPlain = name.split(' ').length <= 3 && address?.origin === location.origin;
    return isPlain
      ? { path: element.matches('a') ? address.pathname + address.search : '', text: name }
      : { path: '', text: '' };
  });
}
