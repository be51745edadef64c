import { expect, type Page } from '@playwright/test';
import { destinationOf, judgeLanding, type Landing, placeOf, queryOf } from '../../browser/page/destination.ts';
import { isPage } from '../../flows/replay/writes.ts';
import { errorsOf } from './page-errors.ts';
import { textsOf } from './read-page.ts';
import { settled, trafficOf } from './traffic.ts';

interface RouteOptions {
  /** The HTTP status to expect. By default it is any below 400, and with `false` any at all. */
  status?: number | false;
  /** The path that the route leads to, or `true` for any page of the app. */
  redirect?: string | boolean;
  mayBeBlank?: boolean;
}

/** Opens a route, and checks its status, that it does not lead elsewhere, and that it shows something. */
export async function visit(page: Page, path: string, { status, redirect, mayBeBlank }: RouteOptions = {}) {
  errorsOf(page).expected.add(isPage);
  await page.goto(path);
  await settled(page);
  const { pageStatus } = trafficOf(page);
  if (status) expect(pageStatus, 'HTTP status').toBe(status);
  else if (status !== false) expect(pageStatus, 'HTTP status').toBeLessThan(400);
  // An error status with no body leaves the browser on an error page of its own.
  if (pageStatus >= 400 && !page.url().startsWith('http')) return;
  const destination = typeof redirect === 'string' ? redirect : path;
  await expect.poll(() => landingOf(page, redirect), `The page is at ${destination}`).toBe('there');
  if (!mayBeBlank) await expect.poll(() => isBlank(page), 'The page shows a text, image or control').toBe(false);
}

/** Fails if the latest `goto` has led to a sign-in page, where a check that something is absent would pass. */
export async function expectSignedIn(page: Page): Promise<void> {
  await expect.poll(() => landingOf(page), 'The session is signed in').toMatch(/there|elsewhere/);
}

async function landingOf(page: Page, expectRedirect?: string | boolean): Promise<Landing | undefined> {
  const { app, requestedUrl } = trafficOf(page);
  const destination = JSON.stringify(destinationOf(requestedUrl, { ...app, expectRedirect }));
  const script = `(() => { ${placeOf}; ${queryOf}; return (${judgeLanding})(${destination}) })()`;
  // This throws if the page navigates just then.
  return page.evaluate<Landing>(script).catch(() => undefined);
}

async function isBlank(page: Page): Promise<boolean> {
  if (!(await page.evaluate(() => document.contentType.includes('html')))) return false;
  const body = page.locator('body');
  const texts = [...(await textsOf(body)), ...(await textsOf(body.filter({ visible: false })))];
  const objects = page.locator('img, svg, canvas, video, iframe, embed, object, input, select, textarea, button');
  return !texts.some(Boolean) && (await objects.count()) === 0;
}
