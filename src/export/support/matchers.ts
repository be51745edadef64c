import { expect, type Locator, type Page } from '@playwright/test';
import { routeOf } from '../../config/routes.ts';
import { addressMatches, valuesOf } from '../../flows/replay/expectations.ts';
import { containsText } from '../../system/contains-text.ts';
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
  /** Like `toHaveValue`, but it also reads an editor, and matches a selected option by its label too. */
  toShowValue(field: Locator, wanted: string, options?: Timeout) {
    return retry(
      this,
      { page: field.page(), expected: `${field} to have the value "${wanted}"`, ...options },
      async () => {
        const [found, ...others] = await field.evaluateAll(valuesOf);
        if (!found || others.length > 0) return `${found ? others.length + 1 : 'no'} elements match`;
        if (found.values.includes(wanted)) return undefined;
        return found.isPassword ? 'it has another' : `it has "${found.values[0] ?? ''}"`;
      },
    );
  },
});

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
