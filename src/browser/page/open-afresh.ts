import type { Page } from 'playwright-core';

const BLANK = 'about:blank';
const CUT_OFF = /ERR_ABORTED|interrupted by another navigation/;

/**
 * Loads `url` as a new document: by itself, one that differs only after # would load nothing. The page that is there may
 * navigate just then, and cancel this. So there is a second try from a blank page.
 */
export async function openAfresh(page: Page, url: string, timeout: number): Promise<void> {
  const open = () => page.goto(url, { waitUntil: 'domcontentloaded', timeout });
  const wasBlank = page.url() === BLANK;
  try {
    if (url.includes('#') && !wasBlank) await page.goto(BLANK);
    await open();
  } catch (error) {
    if (wasBlank || !CUT_OFF.test(`${error}`)) throw error;
    await page.goto(BLANK);
    await open();
  }
}
