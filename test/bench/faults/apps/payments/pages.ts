// What the cases do on the app's pages to show their effect.
import type { Locator, Page } from 'playwright-core';

export const ROWS = 'li[data-test^=transaction-item-]';

export function byTest(page: Page, name: string): Locator {
  return page.locator(`[data-test="${name}"]`);
}

/** Reads the text of all matches, once there is one. */
export function textOf(selector: string): (page: Page) => Promise<string> {
  return async (page) => {
    await page.locator(selector).first().waitFor();
    return (await page.locator(selector).allInnerTexts()).join(' | ').replace(/\s+/g, ' ');
  };
}

/** Runs `action`, waits for the answer to a request whose address contains `path`, and lets the page show it. */
export async function answered(page: Page, path: string, action: () => Promise<unknown>): Promise<void> {
  await Promise.all([page.waitForResponse((response) => response.url().includes(path)), action()]);
  await page.waitForTimeout(700);
}

/** Opens the first row of the feed that has an element matching `selector`. */
export async function openRow(page: Page, selector: string): Promise<void> {
  await page
    .locator(ROWS, { has: page.locator(selector) })
    .first()
    .click();
  await byTest(page, 'transaction-detail-header').waitFor();
}

/** From /transaction/new, pays Aiko $25 or asks her for it. */
export async function send(page: Page, kind: 'payment' | 'request'): Promise<void> {
  await page.getByText('Aiko Tanaka').click();
  await page.getByPlaceholder('Amount').fill('25');
  await page.getByPlaceholder('Add a note').fill('Lunch');
  await answered(page, '/checkAuth', () => byTest(page, `transaction-create-submit-${kind}`).click());
}

/** From /user/settings, changes one field and loads the page again. */
export async function saveSetting(page: Page, placeholder: string, value: string): Promise<void> {
  await page.getByPlaceholder(placeholder).fill(value);
  await answered(page, '/checkAuth', () => byTest(page, 'user-settings-submit').click());
  await page.reload();
}

export const balance = textOf('[data-test=sidenav-user-balance]');
export const feed = textOf(ROWS);
export const bankAccounts = textOf('[data-test=bankaccount-list]');
export const notifications = textOf('[data-test^=notification-list-item-]');
