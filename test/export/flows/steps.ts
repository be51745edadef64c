import type { Page } from '@playwright/test';

export async function send(page: Page): Promise<void> {
  await page.locator('form').evaluate((form: HTMLFormElement) => form.submit());
}
