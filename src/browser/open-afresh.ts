import type { Page } from 'playwright-core';

/** Loads `url` as a new document: by itself, one that differs only after # would load nothing. */
export async function openAfresh(page: Page, url: string, timeout: number): Promise<void> {
  if (url.includes('#') && page.url() !== 'about:blank') await page.goto('about:blank');
  await page.goto(url, { waitUntil: 'domcontentloaded', timeout });
}
