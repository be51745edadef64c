import type { Part } from '../../results/outline.ts';
import type { Dom } from './dom.ts';

// Runs inside the page. What stands in a row is data, and is listed apart. `knownRows` are the selectors of
// lists that the page had, which may be down to one row by now.
export function readParts(dom: Dom, knownRows: string[]): { parts: Part[]; inRows: Part[]; filledRows: string[] } {
  const MAX_PARTS = 400;
  const CONTAINERS: Record<string, string> = {
    'main, [role=main]': 'main content',
    'nav, [role=navigation]': 'navigation',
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
  };
  // These come and go by themselves.
  const PASSING = `dialog, [role$=dialog], [role=alert], [role=status], [role=tooltip], [class*=toast], [class*=cookie i], [id*=cookie i],
    [class*=consent i], [id*=consent i], [class*=pagina i], [aria-label*=pagina i], .pager, .flash, .messagelist, .alert`;

  const signatureOf = ({ localName, classList }: Element): string => {
    const name = [...classList].find(
      (one) => /^[a-z][\w-]*$/i.test(one) && !/^(odd|even|active|selected|row\d|is-.*)$/.test(one),
    );
    return localName + (name ? `.${name}` : '');
  };
  const isLeftOut = (element: Element): boolean =>
    dom.around(element, PASSING) !== undefined || dom.isInWriting(element);
  const shapeOf = (element: Element): string => [element, ...element.children].map(signatureOf).slice(0, 2).join(' ');
  // Siblings of one shape are rows, unless they are the fields of a form or the sections of the page.
  const rowsOf = (parent: Element): Element[] => {
    const children = [...parent.children];
    if (parent.matches('tbody'))
      return children.filter(
        (row) => row.querySelector('td:not([colspan])') || (row.children.length > 1 && row.querySelector('td')),
      );
    if (parent.matches('ul, ol, [role=list], [role=feed], [role=rowgroup]'))
      return children.filter((row) => !row.querySelector('[role=columnheader]'));
    const [largest = []] = [...Map.groupBy(children, shapeOf).values()].sort((a, b) => b.length - a.length);
    const [first] = largest;
    const isNamed =
      first &&
      (first.matches('article, [role=row]') ||
        /item|row|card|entry|post|result|tile/i.test(first.getAttribute('class') ?? ''));
    const isRepeated = largest.length >= (isNamed ? 2 : 3) && largest.length >= children.length * 0.6;
    const isRecord = (row: Element): boolean =>
      row.matches('div[class], article, a[class]') &&
      row.children.length > 0 &&
      !row.querySelector('form, table, label, select, textarea, input[type=text]') &&
      row.textContent.length < 1500;
    return isRepeated && largest.every(isRecord) ? largest : [];
  };
  const lists = new Map<Element, Element[]>();
  const allRows = new Set<Element>();
  const isInRow = (element: Element | null): boolean =>
    element !== null && (allRows.has(element) || isInRow(element.parentElement));
  for (const parent of dom.shown(
    'tbody, ul, ol, [role=list], [role=feed], [role=rowgroup], :is(main, div, section):has(> :nth-child(2))',
  )) {
    if (
      dom.isInLayout(parent) ||
      isInRow(parent) ||
      isLeftOut(parent) ||
      parent.matches('[role=tablist], [role^=menu], [role=toolbar]')
    )
      continue;
    const rows = rowsOf(parent).filter((row) => dom.isShown(row) && row.textContent.trim());
    if (rows.length > 0) lists.set(parent, rows);
    for (const row of rows) allRows.add(row);
  }
  const filledRows = knownRows.filter((selector) => dom.shown(selector).some((row) => row.textContent.trim()));

  const headings = dom
    .shown('h1, h2, h3, h4, [role=heading]')
    .filter((one) => !isInRow(one) && !dom.isInLayout(one) && !isLeftOut(one));
  // One that is only for screen readers is a pixel high.
  const headingBefore = (element: Element): string => {
    const heading = headings.findLast(
      (one) => one.clientHeight !== 1 && one.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING,
    );
    return heading ? ownText(heading) : '';
  };
  // A heading may hold buttons and counters.
  const ownText = (element: Element): string => {
    const holders = dom.lines().filter(({ holders }) => holders.some((holder) => element.contains(holder)));
    return holders[0]?.text ?? dom.nameOf(element);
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

  const found: Part[] = [];
  const inRows: Part[] = [];
  const containers = new Map<Element, string>();
  const add = (element: Element, kind: string, name: string, more: Partial<Part> = {}): void => {
    const within = [...containers].filter(([one]) => one.contains(element)).map(([, id]) => id);
    (isInRow(element) ? inRows : found).push({ kind, name, within, ...more });
  };
  const kinds = Object.entries({ ...CONTAINERS, ...LEAVES });
  for (const element of dom.shown(`${kinds.map(([selector]) => selector)}, a[href]`).slice(0, 5000)) {
    const [selector = '', kind = 'button'] = kinds.find(([one]) => element.matches(one)) ?? [];
    if (!selector && !looksLikeButton(element)) continue;
    if (isLeftOut(element) || (isInRow(element) ? inRows : found).length >= MAX_PARTS) continue;
    const name = nameOf(element, kind);
    if ((!name && !(selector in CONTAINERS)) || (kind === 'button' && element.closest('th'))) continue;
    const showsValue = element.matches('[aria-haspopup], [aria-expanded], [aria-pressed], [class*=dropdown]');
    const hasFixedName = kind === 'field' || kind === 'column';
    add(element, kind, name, hasFixedName ? {} : { place: placeOf(element) + (showsValue ? '[value]' : '') });
    if (selector in CONTAINERS) containers.set(element, `${kind}\n${name}`);
  }
  for (const [parent, [row = parent]] of lists) {
    const table = parent.closest('table, [role=table], [role=grid]');
    const rows = table || row.matches('li') ? undefined : `${signatureOf(parent)} > ${signatureOf(row)}`;
    const name = nameOf(table ?? parent, table ? 'table' : 'list');
    add(parent, table ? 'table rows' : 'list rows', name, { place: placeOf(parent), rows });
  }
  if (document.styleSheets.length > 0 && !dom.isUnstyled()) found.push({ kind: 'styles', name: '' });
  return { parts: found, inRows, filledRows };
}
