import { expect, type Locator, type Page } from '@playwright/test';
import { routeOf } from '../../config/routes.ts';
import { addressMatches } from '../../flows/replay/expectations.ts';
import type { Widget } from '../../flows/widgets/in-page/widget-of.ts';
import { hasValue, readWidget } from '../../flows/widgets/read-widget.ts';
import { containsText } from '../../system/contains-text.ts';
import { controlsAmong } from './locators.ts';
import { textsOf } from './read-page.ts';
import { retry, type Timeout } from './retry.ts';
import { trafficOf } from './traffic.ts';

export const textExpect = expect.extend({
  /** Like `toContainText`, but hidden text does not count, and a number matches only whole: 30.00 is not in 130.00. */
  toShowText(target: Locator | Page, wanted: string | RegExp, options?: Timeout) {
    // A body whose content is positioned has no height, and would count as hidden.
    const elements = 'page' in target ? target : target.locator('body');
    const candidates = 'page' in target ? [elements] : [elements, elements.filter({ visible: false })];
    const expected = `${'page' in target ? target : 'the page'} to show "${wanted}"`;
    const matches = (text: string): boolean =>
      typeof wanted === 'string' ? containsText(text, wanted) : text.replace(/\s/g, ' ').search(wanted) >= 0;
    return retry(this, { page: elements.page(), expected, ...options }, async () => {
      const texts = (await Promise.all(candidates.map(textsOf))).flat();
      if (texts.some(matches)) return undefined;
      return texts.length > 0 ? `it reads "${texts.join(' | ').slice(0, 500)}"` : 'there is no such element';
    });
  },
});

export const valueExpect = expect.extend({
  /** Like `toHaveValue`, but it also reads an editor or a select that a script draws, and matches an option by its label. */
  toShowValue(field: Locator, wanted: string, options?: Timeout) {
    const expected = `${field} to have the value "${wanted}"`;
    return retry(this, { page: field.page(), expected, ...options }, async () => {
      const widget = await onlyWidget(field);
      if (hasValue(widget, wanted)) return undefined;
      return widget.isPassword ? 'it has another' : `it has "${widget.text}"`;
    });
  },
});

export const checkedExpect = expect.extend({
  /** Like `toBeChecked`, but it also reads a styled checkbox whose input has no size, and a toggle button. */
  toShowChecked(box: Locator, options?: Timeout) {
    return retry(this, { page: box.page(), expected: `${box} to be checked`, ...options }, async () => {
      const { isChecked } = await onlyWidget(box);
      if (isChecked === undefined) throw new Error('it is not a checkbox, a switch or a radio button');
      return isChecked ? undefined : 'it is not';
    });
  },
});

async function onlyWidget(element: Locator): Promise<Widget> {
  const controls = await controlsAmong(element);
  const count = await controls.count();
  const widget = count === 1 && (await readWidget(controls));
  if (!widget) throw new Error(`${count} elements match`);
  return widget;
}

export const addressExpect = expect.extend({
  /** An address that begins with a slash is the whole path, with `*` for any one segment. Any other is a part of it. */
  toBeAt(page: Page, wanted: string, options?: Timeout) {
    return retry(this, { page, expected: `the address to match ${wanted}`, ...options }, async () => {
      const address = routeOf(trafficOf(page).app.appUrl, page.url()) ?? page.url();
      return addressMatches(address, wanted) ? undefined : `it is ${address}`;
    });
  },
});

export const existExpect = expect.extend({
  /** Passes for a hidden element too, such as an empty list. */
  toExist(element: Locator, options?: Timeout) {
    return retry(this, { page: element.page(), expected: `${element} to exist`, ...options }, async () => {
      const count = (await element.count()) + (await element.filter({ visible: false }).count());
      return count > 0 ? undefined : 'there is no such element';
    });
  },
});
