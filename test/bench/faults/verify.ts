import { type Browser, chromium, type Page } from 'playwright-core';
import { messageOf } from '../../../src/system/errors.ts';
import { QUICKEST_CHROME } from '../../rig/browsers.ts';
import { show } from '../measure.ts';
import type { Case } from './app.ts';
import type { InstalledApp } from './apps.ts';
import { startVersion, type Version } from './version.ts';

/** Proves that a user sees each case. Of a mutant, which has no `shows`, it proves only that the app starts. */
export async function verify(app: InstalledApp, cases: Case[]): Promise<void> {
  await using browser = await chromium.launch({ executablePath: QUICKEST_CHROME });
  await using base = await startVersion(app);
  let proven = 0;
  for (const one of cases) {
    try {
      await using head = await startVersion(app, [one]);
      const read = (version: Version) => readShown(browser, app, version, one);
      const proof = one.kind === 'mutant' ? 'starts' : difference(await read(base), await read(base), await read(head));
      console.log(`  proven ${app.name} ${one.id}: ${proof}`);
      proven++;
    } catch (error) {
      console.log(`  NOT PROVEN ${app.name} ${one.id}: ${messageOf(error).slice(0, 600)}`);
    }
  }
  show(`Cases of ${app.name} that are proven`, `${proven} of ${cases.length}`, ['all', proven === cases.length]);
}

function difference(healthy: string, again: string, edited: string): string {
  if (healthy !== again) throw new Error(`Two reads of the healthy app differ: ${excerpts(healthy, again)}`);
  if (healthy === edited) throw new Error(`Both versions give ${JSON.stringify(healthy)}`);
  return excerpts(healthy, edited);
}

/** Both texts, around their first difference. */
function excerpts(before: string, after: string): string {
  const first = `${before}\0`.split('').findIndex((char, index) => char !== after[index]);
  const start = Math.max(0, first - 30);
  return [before, after].map((text) => JSON.stringify(text.slice(start, start + 90))).join(' → ');
}

/** Each read starts from the seed and a new session, since it may change data or sign out. */
async function readShown(browser: Browser, app: InstalledApp, version: Version, { shows }: Case): Promise<string> {
  if (!shows) throw new Error('It has no `shows`.');
  await version.reset();
  await using context = await browser.newContext({ baseURL: version.origin });
  const page = await context.newPage();
  if (shows.as) await signIn(page, app, shows.as);
  await page.goto(shows.path);
  // The versions' ports differ, which proves nothing.
  return (await shows.read(page)).replaceAll(new URL(version.origin).host, 'host');
}

async function signIn(page: Page, { logins, startPath }: InstalledApp, role: string): Promise<void> {
  if (!logins[role]) throw new Error(`The app has no login named ${role}.`);
  const { username, password, path = startPath } = logins[role];
  await page.goto(path);
  const passwordField = page.locator('input[type=password]:visible').first();
  await passwordField.fill(password);
  const usernameField = 'xpath=preceding::input[not(@type) or @type="text" or @type="email"]';
  await passwordField.locator(usernameField).filter({ visible: true }).last().fill(username);
  await passwordField.press('Enter');
  await passwordField.waitFor({ state: 'hidden' });
  await page.waitForLoadState();
  // A single-page app may hide the form, and show nothing, until the server has answered.
  await page.waitForFunction(() => document.body?.innerText.trim());
}
