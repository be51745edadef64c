// Steps for the cases' `shows.read` that know Redmine's forms.
import type { Page } from 'playwright-core';

/** Does what loads another page, and waits for that page. */
export async function navigate(page: Page, action: () => Promise<unknown>): Promise<void> {
  await Promise.all([page.waitForEvent('load'), action()]);
}

/** Clicks a link or a submit button, and confirms if Redmine asks "Are you sure?". */
export async function follow(page: Page, selector: string): Promise<void> {
  const accept = (dialog) => dialog.accept();
  page.on('dialog', accept);
  await navigate(page, () => page.locator(`${selector} >> visible=true`).first().click());
  page.off('dialog', accept);
}

/** Fills in the fields, by their ids, and submits their form. */
export async function submit(page: Page, fields: Record<string, string>): Promise<void> {
  for (const [id, value] of Object.entries(fields)) await page.fill(`#${id}`, value);
  await follow(page, `form:has(#${Object.keys(fields)[0]}) [type=submit]`);
}
