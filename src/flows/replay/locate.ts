import type { FrameLocator, Locator, Page } from 'playwright-core';
import { textPattern, wholeTextPattern } from '../../system/contains-text.ts';
import type { ElementQuery } from '../files/steps.ts';

type Scope = Page | Locator | FrameLocator;
type Role = Parameters<Page['getByRole']>[0];

/** Suffixes that forms add to a field's label, as in "Name:" or "Name *". */
export const LABEL_ENDINGS = ['', ':', '*', ' *'];
const SIZELESS = '[type=checkbox], [type=radio], [role=textbox]';
export const SIZELESS_ROLES: Role[] = ['checkbox', 'radio', 'switch', 'textbox'];

/** The visible elements that match. A file input is often hidden, hence `mayBeHidden`. */
export function locate(page: Page, target: ElementQuery, { mayBeHidden = false } = {}): Locator {
  const found = matchesIn(scopeOf(page, target), target);
  const all = mayBeHidden ? found : shownAmong(found, target);
  const matches = target.has ? containing(all, target.has) : all;
  return target.nth === undefined ? matches : matches.nth(target.nth);
}

/** A styled checkbox or a code editor may keep its role on an element with no size. That shows if its parent does. */
export function shownAmong(elements: Locator, { role, label, field }: ElementQuery): Locator {
  if (!label && !field && !SIZELESS_ROLES.includes(role as Role)) return elements.filter({ visible: true });
  const page = elements.page();
  const parent = page.locator(`:scope:is(${SIZELESS})`).locator('..').filter({ visible: true });
  // `getByRole` leaves out what is really hidden, as by `display: none`.
  const rendered = SIZELESS_ROLES.map((one) => page.getByRole(one)).reduce((any, one) => any.or(one));
  const sizeless = role ? parent : parent.locator(rendered);
  return elements.filter({ has: page.locator(':scope').filter({ visible: true }).or(sizeless) });
}

/** Filters elements by text, ignoring case. A number must match whole, so "30" does not match "130". */
export function containing(elements: Locator, text: string): Locator {
  const pattern = textPattern(text, 'i');
  if (!/\d/.test(text)) return elements.filter({ hasText: pattern });
  // Playwright joins cells with no space, so the cells "3" and "30.00" read "330.00". Then one cell has to match alone.
  const self = elements.page().locator(':scope');
  return elements.filter({ has: self.filter({ hasText: pattern }).or(elements.page().getByText(pattern)) });
}

function scopeOf(page: Page, { in: outer, frame }: ElementQuery): Scope {
  // A container may count as hidden although its content shows, as with `display: contents`.
  if (outer) return locate(page, { frame, ...outer }, { mayBeHidden: true });
  if (!frame) return page;
  return locate(page, typeof frame === 'string' ? { css: frame } : frame).contentFrame();
}

function matchesIn(scope: Scope, { role, name, text, label, field, testId, css }: ElementQuery): Locator {
  if (role) return scope.getByRole(role as Role, { name: name && wholeTextPattern(name) });
  if (text) return scope.getByText(wholeTextPattern(text));
  if (testId) return scope.getByTestId(testId);
  if (field) {
    const named = `:is(input, select, textarea, button)[name=${JSON.stringify(field)}]`;
    const renamed = label && matchesIn(scope.locator(`css=:root:not(:has(${named}))`), { label });
    return renamed ? scope.locator(`css=${named}`).or(renamed) : scope.locator(`css=${named}`);
  }
  if (!label) return scope.locator(`css=${css}`);
  // `getByLabel` misses a select inside its label, whose text includes the options. So also match it by role and name.
  const select = scope.getByRole('combobox', { name: wholeTextPattern(label) });
  return select.or(scope.getByLabel(wholeTextPattern(...LABEL_ENDINGS.map((ending) => label + ending))));
}
