import { expect, type Locator } from '@playwright/test';
import { findInPage, MAX_SCREENS, scrollInPage } from '../../flows/widgets/virtual-lists.ts';
import { controlsAmong } from './locators.ts';
import { retry, type Timeout } from './retry.ts';
import { settled, trafficOf } from './traffic.ts';

export const absentExpect = expect.extend({
  /** Like `toHaveCount(0)`, but it waits for the page to settle, and scrolls through lists that draw only some rows. */
  async toBeAbsent(elements: Locator, options?: Timeout) {
    await settled(elements.page());
    return retry(this, { page: elements.page(), expected: `${elements} to be absent`, ...options }, async () => {
      const count = await (await controlsAmong(elements)).count();
      return count > 0 ? `${count} found` : findInLists(elements);
    });
  },
});

async function findInLists(elements: Locator): Promise<string | undefined> {
  const page = elements.page();
  for (const list of (await (await page.evaluateHandle(findInPage)).getProperties()).values()) {
    const scroller = await list.evaluateHandle(scrollInPage);
    await scroller.evaluate((one) => one.scroll('start'));
    let screens = 0;
    do {
      // A list may fetch the rows that come into view.
      await trafficOf(page).idle(0);
      if ((await elements.count()) > 0) return 'there is one in a scrolled list';
      if (++screens === MAX_SCREENS) return 'a list is too long to scroll through';
    } while (await scroller.evaluate((one) => one.scroll('on')));
    await scroller.evaluate((one) => one.scroll('back'));
  }
  return undefined;
}
