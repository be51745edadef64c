// Runs inside the page. Reads the page's landmarks, headings, forms, fields, buttons, tables and lists.

import type { Dom } from './dom.ts';
import { type FoundList, unmarkedMenu } from './lists.ts';
import { createNames } from './names.ts';
import type { Button, Container, Field, Landmark, List, PageElement, Region, Structure } from './page-model.ts';

export function readStructure(dom: Dom, lists: FoundList[], regionsOf: (element: Element) => Region[]): Structure {
  const MAX_OF_A_KIND = 400;
  const MAX_ROWS = 50;
  // The length at which texts are cut. It is long enough to keep a secret whole, so that it can still be redacted.
  const MAX_TEXT = 2000;
  const HEADING = 'h1, h2, h3, h4, [role=heading]';
  const BUTTON = 'button, [role=button], [role=tab], input:is([type=submit], [type=button]), a:is(.btn, .button)';
  const LANDMARKS: Record<Landmark['kind'], string> = {
    'main content': 'main, [role=main]',
    navigation: `:is(nav, [role=navigation]):has(a, button, [role=link], [role^=menuitem]), ${unmarkedMenu()}`,
    header: 'header:not(main *, article *, section *), [role=banner]',
    footer: 'footer:not(main *, article *, section *), [role=contentinfo]',
    sidebar: 'aside, [role=complementary]',
  };
  const isIn = (element: Element, ...regions: Region[]): boolean =>
    regionsOf(element).some((one) => regions.includes(one));
  const names = createNames(
    dom,
    dom.shown(HEADING).filter((one) => !isIn(one, 'row', 'layout', 'transient', 'writing')),
  );

  // Each element is reported once, as the first kind that it matches. Elements in list rows have a separate limit, so
  // that a long list cannot crowd out the rest.
  const taken = new Set<Element>();
  const take = (selector: string, isWanted = (_: Element): boolean => true): Element[] => {
    const found = dom
      .all(selector)
      .filter((one) => !taken.has(one) && (dom.isShown(one) || dom.isFolded(one)) && isWanted(one));
    for (const element of found) taken.add(element);
    const groups = Map.groupBy(found, (element) => isIn(element, 'row', 'writing'));
    return [...groups.values()].flatMap((group) => group.slice(0, MAX_OF_A_KIND));
  };
  const landmarks = Object.entries(LANDMARKS).flatMap(([kind, selector]) =>
    take(selector).map((element) => ({ element, kind: kind as Landmark['kind'] })),
  );
  const forms = take('form');
  const tables = take('table:has(th, thead), [role=table], [role=grid]');
  const ids = new Map([...taken].map((container, id) => [container, id]));

  const containersOf = (element: Element | undefined): number[] =>
    element ? containersOf(dom.parentOf(element)).concat(ids.get(element) ?? []) : [];
  const placeOf = ({ parentElement: parent, localName }: Element): string =>
    parent && parent !== document.body && !/^(main|nav|header|footer|form)$/.test(parent.localName)
      ? `${placeOf(parent)} ${localName}`
      : `${parent?.localName} ${localName}`;
  const elementOf = (element: Element, name: string): PageElement => ({
    name: name.slice(0, MAX_TEXT),
    regions: regionsOf(element),
    place: placeOf(element),
    within: containersOf(dom.parentOf(element)),
  });
  const containerOf = (element: Element, name: string): Container => ({
    ...elementOf(element, name),
    id: ids.get(element) ?? -1,
  });
  const buttonOf = (element: Element): Button => ({
    ...elementOf(element, dom.nameOf(element)),
    handle: names.handleOf(element),
    section: isIn(element, 'row', 'layout') ? undefined : names.headingAbove(element),
    showsValue: element.matches('[aria-haspopup], [aria-expanded], [aria-pressed], [class*=dropdown]') || undefined,
  });
  const fieldOf = (element: Element): Field => {
    const { type = 'label', value = '', checked } = element as Partial<HTMLInputElement>;
    const isWithheld = type === 'password' || (/^(checkbox|radio)$/.test(type) && !checked);
    const options = element instanceof HTMLSelectElement ? [...element.options] : undefined;
    const optionCount = options?.filter((option) => option.value).length;
    return { ...buttonOf(element), type, value: isWithheld ? '' : value.slice(0, MAX_TEXT), optionCount };
  };

  const cellsOf = (row: Element | null): Element[] =>
    [...(row?.children ?? [])].flatMap((cell) =>
      Array<Element>((cell as HTMLTableCellElement).colSpan || 1).fill(cell),
    );
  const contentOf = (cell: Element): string | null =>
    dom.textOf(cell).slice(0, MAX_TEXT) ||
    (cell.querySelector('img, svg, canvas, video, i, [class*=icon], input, select, textarea, button, progress, meter')
      ? null
      : '');
  const listOf = ({ parent, table, rows, rowSelector }: FoundList): List => ({
    ...elementOf(parent, table ? names.ofTable(table) : dom.labelOf(parent) || names.headingAbove(parent)),
    within: containersOf(parent),
    isTable: table !== null,
    rowSelector,
    rowCount: rows.length,
    rows: rows.slice(0, MAX_ROWS).map((row) => (table ? cellsOf(row) : [row]).map(contentOf)),
  });

  // Detects a button-like link by size and background: a badge is shorter, a card taller. Menu links are excluded.
  const isDrawnAsButton = (link: Element): boolean =>
    !dom.isIn(link, 'layout') &&
    link.clientHeight >= 30 &&
    link.clientHeight <= 56 &&
    link.clientWidth <= 280 &&
    getComputedStyle(link).backgroundColor.startsWith('rgb(') &&
    !link.matches('[aria-current], .active, .selected');
  const isButton = (one: Element): boolean => (one.matches(BUTTON) || isDrawnAsButton(one)) && !one.closest('th');
  // A `<label>` with no visible input counts as a field itself, since it is the only trace of a custom widget.
  const isField = (one: Element): boolean => {
    const control = one instanceof HTMLLabelElement && one.control;
    return !control || !(dom.isShown(control) || dom.isFolded(control));
  };
  return {
    landmarks: landmarks.map(({ element, kind }) => ({
      ...containerOf(element, names.ofLandmark(element, kind)),
      kind,
    })),
    forms: forms.map((form) => ({
      ...containerOf(form, names.ofForm(form)),
      hasFields: form.matches(':has(input:not([type=hidden]), select, textarea)'),
    })),
    tables: tables.map((table) => containerOf(table, names.ofTable(table))),
    headings: take(HEADING).map((heading) => ({
      ...elementOf(heading, names.firstLine(heading)),
      level: Number(heading.ariaLevel ?? heading.localName[1]) || 2,
      text: dom.textOf(heading).slice(0, MAX_TEXT),
    })),
    columns: take('thead th, tr:first-child:not(:has(td)) > th, [role=columnheader]').map((column) => {
      const cells = cellsOf(column.parentElement);
      return { ...elementOf(column, names.firstLine(column)), index: cells.indexOf(column), rowLength: cells.length };
    }),
    buttons: take(`${BUTTON}, a[href]`, isButton).map(buttonOf),
    fields: take('input:not([type=hidden], [type=submit], [type=button]), select, textarea, form label', isField).map(
      fieldOf,
    ),
    lists: lists.slice(0, MAX_OF_A_KIND).map(listOf),
  };
}
readStructure.uses = [createNames, unmarkedMenu];
