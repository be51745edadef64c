import type { ElementQuery } from '../../flows/files/steps.ts';
import { SIZELESS_ROLES } from '../../flows/replay/locate.ts';
import { callOf, objectOf } from '../code/literals.ts';
import type { FlowScope } from './flow-scope.ts';

/** Text that may begin or end with a number, which `hasText` would also find inside a longer number. */
const MAY_BE_NUMBER = /^\s*\p{Sc}?\s?\d|\d[.,]?\s*$|\{(?!unique\})/u;

/** The code of a locator. It finds only visible elements, since the export's config sets `locateOnlyVisible`. */
export function locatorCode(target: ElementQuery, scope: FlowScope): string {
  const { has, nth } = target;
  const all = matchesIn(containerCode(target, scope), target, scope);
  const filtered = (text: string): string =>
    MAY_BE_NUMBER.test(text)
      ? callOf('withText', all, scope.text(text))
      : `${all}.filter({ hasText: ${scope.text(text)} })`;
  const matches = has ? filtered(has) : all;
  return nth === undefined ? matches : `${matches}.${nth === 0 ? 'first()' : `nth(${nth})`}`;
}

/** Whether a match may have no size, as the input of a styled checkbox does. `getByRole` leaves out what is really hidden. */
export function hasSizelessRole({ role, nth }: ElementQuery = {}): boolean {
  return nth === undefined && SIZELESS_ROLES.some((one) => one === role);
}

/** The element or frame that the target is looked for in. */
export function containerOf({ in: outer, frame }: ElementQuery): ElementQuery | undefined {
  if (outer) return { frame, ...outer };
  return typeof frame === 'string' ? { css: frame } : frame;
}

function containerCode(target: ElementQuery, scope: FlowScope): string {
  const container = containerOf(target);
  if (!container) return scope.page;
  return locatorCode(container, scope) + (target.in ? '' : '.contentFrame()');
}

function matchesIn(container: string, target: ElementQuery, scope: FlowScope): string {
  const { role, name, text, label, field, testId, css = '' } = target;
  if (role) {
    const options = name && objectOf({ name: scope.text(name), exact: true });
    // Playwright finds this role, but its types do not list it.
    const cast = role === 'mark' ? ' as never' : '';
    return callOf(`${container}.getByRole`, scope.text(role) + cast, options);
  }
  if (text) return `${container}.getByText(${scope.text(text)}, { exact: true })`;
  if (label && !field) return callOf('byLabel', container, scope.text(label));
  if (testId) return `${container}.getByTestId(${scope.text(testId)})`;
  if (field) return callOf('byName', container, scope.text(field));
  // Playwright would take these for XPath, a text, or a selector of another engine.
  const isAmbiguous = /^\s*([\w:*+-]+\s*=|[("'/]|\.\.)/.test(css);
  return `${container}.locator(${scope.text(isAmbiguous ? `css=${css}` : css)})`;
}
