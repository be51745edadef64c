// Small steps for the cases' `shows.read`.
import type { Page } from 'playwright-core';

/** Reads the text of everything that matches `selector`. */
export function textOf(selector: string): (page: Page) => Promise<string> {
  return async (page) => (await page.locator(selector).allInnerTexts()).join('\n');
}

/** Clicks the first match of `selector`, and waits for the page that this loads. */
export async function clickAndLoad(page: Page, selector: string): Promise<void> {
  await Promise.all([page.waitForEvent('load'), page.locator(selector).first().click()]);
}

/** Fills each field, given by its selector, and presses `button`. */
export async function submit(page: Page, fields: Record<string, string>, button: string): Promise<void> {
  for (const [selector, value] of Object.entries(fields)) await page.locator(selector).fill(value);
  await clickAndLoad(page, button);
}

export async function open(page: Page, path: string): Promise<void> {
  await page.goto(new URL(path, page.url()).href);
}
