import type { Part } from '../../results/outline.ts';
import type { Dom, Line } from './dom.ts';
import { findLists } from './lists.ts';

// Runs inside the page. `unsteady` parts count as present but are not learnt, as what stands in a row is data. `knownRows` are the selectors of
// lists that the page had, which may be down to one row by now.
export function readParts(dom: Dom, knownRows: string[]): { parts: Part[]; unsteady: Part[]; filledRows: string[] } {
  const MAX_PARTS = 400;
  // A row of links that is not marked as navigation.
  const MENU = `:is([class*=menu i], [class*=nav i], [class*=tabs i], [class*=breadcrumb i]):not(nav *, [role=navigation] *):has(
    > a[href] ~ a[href], > li + li > a[href], > details a[href])`;
  const CONTAINERS: Record<string, string> = {
    'main, [role=main]': 'main content',
    ':is(nav, [role=navigation]):has(a, button, [role=link], [role^=menuitem])': 'navigation',
    [MENU]: 'navigation',
    'header:not(main *, article *, section *), [role=banner]': 'header',
    'footer:not(main *, article *, section *), [role=contentinfo]': 'footer',
    'aside, [role=complementary]': 'sidebar',
    'form:has(input:not([type=hidden]), select, textarea)': 'form',
    'table:has(th, thead), [role=table], [role=grid]': 'table',
  };
  const LEAVES: Record<string, string> = {
    'h1, h2, h3, h4, [role=heading]': 'heading',
    'thead th, tr:first-child:not(:has(td)) > th, [role=columnheader]': 'column',
    'button, [role=button], [role=tab], input:is([type=submit], [type=button]), a:is(.btn, .button)': 'button',
    'input:not([type=hidden], [type=submit], [type=button]), select, textarea': 'field',
    // A field that a script draws is known by its label.
    'form label': 'field',
  };
  // These come and go by themselves.
  const PASSING = `dialog, [role$=dialog], [role=alert], [role=status], [role=tooltip], [class*=toast], [class*=cookie i], [id*=cookie i],
    [class*=consent i], [id*=consent i], :is([class*=pagina i], [aria-label*=pagina i]):not(table, :has(table)), .pager,
    .flash, .messagelist, .alert`;

  const isLeftOut = (element: Element): boolean =>
    dom.around(element, PASSING) !== undefined || dom.isInWriting(element);
  const unfolded = withFolded(dom);
  const { lists, isInRow } = findLists(unfolded, (one) => isLeftOut(one) || one.matches(MENU));
  const isSteady = (element: Element): boolean => !isInRow(element) && dom.isShown(element);
  const filledRows = knownRows.filter((selector) => unfolded.shown(selector).some((row) => row.textContent.trim()));

  const headings = dom
    .shown('h1, h2, h3, h4, [role=heading]')
    .filter((one) => !isInRow(one) && !dom.isInLayout(one) && !isLeftOut(one));
  const isForScreenReaders = (one: Element): boolean => one.clientHeight === 1 || getComputedStyle(one).clip !== 'auto';
  const headingBefore = (element: Element): string => {
    const heading = headings.findLast(
      (one) =>
        one.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING &&
        !isForScreenReaders(one) &&
        (one.closest('aside, search, details, fieldset')?.contains(element) ?? true),
    );
    return heading ? ownText(heading) : '';
  };
  // A heading may hold buttons and counters.
  const ownText = (element: Element): string => {
    const lines = dom.lines().filter(({ holders }) => holders.some((holder) => element.contains(holder)));
    return (lines.find(({ text }) => /\p{L}/u.test(text)) ?? lines[0])?.text ?? dom.nameOf(element);
  };
  // Where tables share a heading, the later ones are told apart by their first column.
  const tableName = (table: Element): string => {
    const heading = headingBefore(table);
    const isFirst = dom.shown('table:has(th)').find((one) => headingBefore(one) === heading) === table;
    const column = [...table.querySelectorAll('th')].map(({ textContent }) => textContent.trim()).find(Boolean);
    return (isFirst && heading) || [heading, column].filter(Boolean).join(': ');
  };
  const nameOf = (element: Element, kind: string): string => {
    if (kind === 'button' || kind === 'field') return dom.nameOf(element);
    const label = dom.labelOf(element);
    if (kind === 'heading' || kind === 'column') return ownText(element);
    if (kind === 'table') return label || element.querySelector('caption')?.textContent || tableName(element);
    if (kind === 'list') return label || headingBefore(element);
    if (kind === 'navigation') return label || ownText(element);
    const submit = kind === 'form' && element.querySelector('[type=submit], button:not([type])');
    const field = kind === 'form' && element.querySelector('input:not([type=hidden]), select, textarea');
    return kind === 'main content' ? '' : label || (submit && dom.nameOf(submit)) || (field && dom.nameOf(field)) || '';
  };
  const placeOf = (element: Element): string => {
    const { parentElement: parent, localName } = element;
    return parent && parent !== document.body && !parent.matches('main, nav, header, footer, form')
      ? `${placeOf(parent)} ${localName}`
      : `${parent?.localName} ${localName}`;
  };
  // A tag is lower than this, and a card is higher. The current page's link in a menu may be painted too.
  const looksLikeButton = (link: Element): boolean =>
    link.clientHeight >= 30 &&
    link.clientHeight <= 56 &&
    link.clientWidth <= 280 &&
    getComputedStyle(link).backgroundColor.startsWith('rgb(') &&
    !link.matches('[aria-current], .active, .selected') &&
    !dom.isInLayout(link);
  // A column or a select is learnt to have values only where that is plain, and has lost them only where none is left.
  const fillingOf = (element: Element): 'full' | 'some' | undefined => {
    if (element instanceof HTMLSelectElement) {
      const count = [...element.options].filter(({ value }) => value).length;
      return count > 1 ? 'full' : count > 0 ? 'some' : undefined;
    }
    if (!(element instanceof HTMLTableCellElement)) return undefined;
    const rows = [...(element.closest('table')?.tBodies[0]?.rows ?? [])].slice(0, 50);
    const cells = rows
      .flatMap(
        ({ cells }) => (cells.length === element.parentElement?.children.length && cells[element.cellIndex]) || [],
      )
      .filter((cell) => cell !== element);
    const filled = cells.filter((cell) => cell.textContent.trim() || cell.querySelector(':not(a, span, div, p)'));
    if (cells.length < 2) return 'some';
    return filled.length === cells.length ? 'full' : filled.length > 0 ? 'some' : undefined;
  };

  const found: Part[] = [];
  const unsteady: Part[] = [];
  const containers = new Map<Element, string>();
  const controls: { element: Element; part: Part }[] = [];
  const containersOf = (element: Element): string[] =>
    [...containers].filter(([one]) => one.contains(element)).map(([, id]) => id);
  const add = (element: Element, kind: string, name: string, more: Partial<Part> = {}): void => {
    const part = { kind, name, within: containersOf(element), ...more };
    (isSteady(element) ? found : unsteady).push(part);
    if (/^(button|field)$/.test(kind) && isSteady(element) && !dom.isInLayout(element))
      controls.push({ element, part });
  };
  const kinds = Object.entries({ ...CONTAINERS, ...LEAVES });
  for (const element of unfolded.shown(`${kinds.map(([selector]) => selector)}, a[href]`).slice(0, 5000)) {
    const [selector = '', kind = 'button'] = kinds.find(([one]) => element.matches(one)) ?? [];
    if (!selector && !looksLikeButton(element)) continue;
    if (element instanceof HTMLLabelElement && element.control && unfolded.isShown(element.control)) continue;
    if (isLeftOut(element) || (isSteady(element) ? found : unsteady).length >= MAX_PARTS) continue;
    const name = nameOf(element, kind);
    if ((!name && !(selector in CONTAINERS)) || (kind === 'button' && element.closest('th'))) continue;
    const showsValue = element.matches('[aria-haspopup], [aria-expanded], [aria-pressed], [class*=dropdown]');
    const hasFixedName = kind === 'field' || kind === 'column';
    add(element, kind, name, hasFixedName ? {} : { place: placeOf(element) + (showsValue ? '[value]' : '') });
    if (selector in CONTAINERS) containers.set(element, `${kind}\n${name}`);
    const filling = isInRow(element) ? undefined : fillingOf(element);
    const within = [...containersOf(element), `${kind}\n${name}`];
    if (filling)
      (filling === 'full' && isSteady(element) ? found : unsteady).push({ kind: `${kind} values`, name, within });
  }
  // Controls of one name in several sections are also known by their headings. One that is left alone still counts.
  for (const sameName of Map.groupBy(controls, ({ part }) => `${part.kind} ${part.name}`).values()) {
    const sections = sameName.map(({ element }) => headingBefore(element));
    for (const [index, { element, part }] of sameName.entries()) {
      const name = [sections[index], part.name].filter(Boolean).join(': ');
      if (new Set(sections).size > 1) found.push({ ...part, name, place: part.place ?? placeOf(element) });
      else unsteady.push({ kind: part.kind, name });
    }
  }
  for (const { parent, table, rows } of lists) {
    const name = nameOf(table ?? parent, table ? 'table' : 'list');
    add(parent, table ? 'table rows' : 'list rows', name, { place: placeOf(parent), rows });
  }
  const isWritten = ({ block }: Line): boolean =>
    dom.around(block, '[class*=markdown], .markup, .prose, .rst-content') !== undefined &&
    !isInRow(block) &&
    !dom.isInLayout(block) &&
    !dom.around(block, `${PASSING}, form`);
  if (dom.lines().some(isWritten)) found.push({ kind: 'written text', name: '' });
  if (document.styleSheets.length > 0 && !dom.isUnstyled()) found.push({ kind: 'styles', name: '' });
  return { parts: found, unsteady, filledRows };
}
readParts.uses = [findLists, withFolded];

/** The page as if each `<details>` in view were open. What is only folded away is not gone. */
function withFolded(dom: Dom): Dom {
  const isFolded = (element: Element): boolean => {
    const details = element.parentElement?.closest('details:not([open])');
    return Boolean(details && !dom.isShown(element) && (dom.isShown(details) || isFolded(details)));
  };
  return {
    ...dom,
    isShown: (element) => dom.isShown(element) || isFolded(element),
    shown: (selector) => [
      ...dom.shown(selector),
      ...[...document.querySelectorAll(`details:not([open]) :is(${selector})`)].filter(isFolded),
    ],
  };
}
