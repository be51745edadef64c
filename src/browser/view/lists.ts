// Runs inside the page. Finds the lists and tables that have rows, whether or not their markup says so.

import type { Dom } from './dom.ts';
import type { Region } from './page-model.ts';

export interface FoundList {
  parent: Element;
  table: Element | null;
  rows: Element[];
  rowSelector?: string;
}

/** Finds the page's lists. The returned `regionsOf` extends `dom.regionsOf` with the regions `row` and `folded`. */
export function findLists(dom: Dom): { lists: FoundList[]; regionsOf(element: Element): Region[] } {
  const MARKED_LIST = 'ul, ol, [role=list], [role=feed], [role=rowgroup]';
  const NAMED_LIST = '[id$=list i], [class$=list i], [class*="list " i]';
  const ROW_CLASS =
    /^(?!flex-row|grid-)(.*[_-])?(item|row|card|entry|post|result|tile)([_-]{2}.*)?$|(Item|Row|Card|Entry|Post|Tile)\b/;

  // A selector made of the element's tag and its most descriptive class, such as `div.order-row`.
  const signatureOf = ({ localName, classList }: Element): string => {
    const names = [...classList].filter(
      (one) => /^[a-z][\w-]*$/i.test(one) && !/^(odd|even|active|selected|row\d|is-.*)$/.test(one),
    );
    const name = names.find((one) => ROW_CLASS.test(one) || /list$/i.test(one)) ?? names[0];
    return localName + (name ? `.${name}` : '');
  };
  const shapeOf = (element: Element): string => [element, ...element.children].map(signatureOf).slice(0, 2).join(' ');
  // Finds a parent's rows. Siblings with the same markup count, unless they are form fields or page sections.
  const rowsOf = (parent: Element): Element[] => {
    const children = [...parent.children];
    if (parent.matches('tbody'))
      return children.filter(
        (row) => row.querySelector('td:not([colspan])') || (row.children.length > 1 && row.querySelector('td')),
      );
    if (parent.matches('dl')) return parent.querySelector('input, select, textarea, button') ? [] : children;
    if (parent.matches(`${MARKED_LIST}, :has(> li)`))
      return children.filter((row) => !row.querySelector('[role=columnheader]'));
    const [largest = []] = [...Map.groupBy(children, shapeOf).values()].sort((a, b) => b.length - a.length);
    const [first] = largest;
    const isNamed =
      first?.matches('article, [role=row]') || [...(first?.classList ?? [])].some((one) => ROW_CLASS.test(one));
    const fewest = isNamed ? (parent.matches(NAMED_LIST) ? 1 : 2) : 3;
    const isRepeated = largest.length >= fewest && largest.length >= children.length * 0.6;
    const isRecord = (row: Element): boolean =>
      row.matches('div[class], article, a[class]') &&
      row.children.length > 0 &&
      !row.querySelector('form, table, label, select, textarea, input[type=text]') &&
      row.textContent.length < 1500;
    return isRepeated && largest.every(isRecord) ? largest : [];
  };
  const listOf = (parent: Element, rows: Element[], firstRow: Element): FoundList => {
    const table = parent.closest('table, [role=table], [role=grid]');
    const list = /^[a-z][a-z_-]*$/i.test(parent.id) ? `#${parent.id}` : signatureOf(parent);
    const selector = `${list} > ${firstRow.matches('li') ? 'li' : signatureOf(firstRow)}`;
    // Keep the selector only if it has an id or a class, since a bare `ul > li` would match any list.
    return { parent, table, rows, rowSelector: table || !/[#.]/.test(selector) ? undefined : selector };
  };

  const lists: FoundList[] = [];
  const allRows = new Set<Element>();
  const isInRow = (element: Element | undefined): boolean =>
    element !== undefined && (allRows.has(element) || isInRow(dom.parentOf(element)));
  const isPresent = (element: Element): boolean => dom.isShown(element) || dom.isFolded(element);
  const parents = `tbody, dl, ${MARKED_LIST}, ${NAMED_LIST}, :is(main, div, section):has(> :nth-child(2), > li)`;
  const menus = `[role=tablist], [role^=menu], [role=toolbar], ${unmarkedMenu()}`;
  for (const parent of dom.all(parents)) {
    if (dom.isIn(parent, 'layout', 'writing') || isInRow(parent) || !isPresent(parent) || parent.matches(menus))
      continue;
    const rows = rowsOf(parent).filter((row) => isPresent(row) && row.textContent.trim());
    if (rows[0]) lists.push(listOf(parent, rows, rows[0]));
    for (const row of rows) allRows.add(row);
  }

  const regionsOf = (element: Element): Region[] => {
    const regions = [...dom.regionsOf(element)];
    if (isInRow(element)) regions.push('row');
    if (!dom.isShown(element)) regions.push('folded');
    return regions;
  };
  return { lists, regionsOf };
}
findLists.uses = [unmarkedMenu];

/** A selector for menus that are not marked up as `<nav>`: a group of links with a class such as `menu` or `tabs`. */
export function unmarkedMenu(): string {
  return `:is([class*=menu i], [class*=nav i], [class*=tabs i], [class*=breadcrumb i]):not(nav *, [role=navigation] *):has(
    > a[href] ~ a[href], > li + li > a[href], > details a[href])`;
}
