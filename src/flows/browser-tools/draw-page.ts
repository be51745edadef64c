// Renders a page as an indented text outline for claude, small enough to be sent after every step.
import { cut } from '../../system/text.ts';
import { UNIQUE } from '../files/placeholders.ts';
import { holdsDays, shownTextOf } from './calendar.ts';
import { descendantsOf, isOwnRow, type PageNode, ROW, textOf } from './page-tree.ts';

/** Limits on how much of a page the text outline includes. */
interface Detail {
  /** The most rows to show of each list or table. */
  rows: number;
  characters: number;
  /** Whether to include the page's header, menus and footer. */
  hasLayout: boolean;
}

const MAX_BYTES = 5400;
/** Levels of detail, highest first. The first level whose output fits in `MAX_BYTES` is used. */
const DETAILS: Detail[] = [
  { rows: 12, characters: 200, hasLayout: true },
  { rows: 5, characters: 100, hasLayout: true },
  { rows: 5, characters: 100, hasLayout: false },
  { rows: 2, characters: 60, hasLayout: false },
];
const LONG_LIST = { rows: 25, drawn: 5 };
const CONTROL =
  /^(button|link|textbox|searchbox|combobox|listbox|checkbox|radio|switch|slider|spinbutton|tab|option|menuitem\w*|treeitem|iframe)$/;
const FIELD = /^(textbox|searchbox|combobox|checkbox|radio|spinbutton)$/;
const WRAPPER = /^(generic|rowgroup|list|listitem|group|paragraph|img|separator|strong|emphasis|none|presentation)$/;
const LAYOUT = /^(banner|navigation|contentinfo|complementary)$/;

/** The line with the page's URL, which claude gets above the page's text outline. */
export function addressLine(address: string): string {
  return `Page: ${cut(address, 300)}`;
}

/** Renders the page as lines of text. With `find`, only the parts that contain that text are included. */
export function drawPage(page: PageNode, find?: string): string[] {
  const found = find ? partsWith(find.trim().toLowerCase(), page) : page;
  if (!found) return [`Nothing on the page holds ${JSON.stringify(find)}.`];
  // An open dialog is usually last in the DOM and could be truncated. So if the page is too long, show only the dialog.
  const dialog = descendantsOf(found).findLast(({ role }) => role.endsWith('dialog'));

  let lines: string[] = [];
  for (const detail of DETAILS) {
    lines = draw(found, { ...detail, hasLayout: detail.hasLayout || find !== undefined });
    if (bytesOf(lines) <= MAX_BYTES) return lines;
    if (dialog) return ['(Only the open dialog is shown.)', ...drawPage({ ...dialog, role: 'region' })];
  }
  // The middle is left out, and not the end, because a form's buttons are at its end.
  const [start, end] = [fitting(lines, MAX_BYTES * 0.7), fitting(lines.toReversed(), MAX_BYTES * 0.28).reverse()];
  return [
    ...start,
    `(${lines.length - start.length - end.length} lines are left out here. Use look with find.)`,
    ...end,
  ];
}

/** Collapses the header, menus and footer if they are the same as on the previous page, to save tokens. */
export function withoutKnownLayout(page: PageNode, before: PageNode): PageNode {
  const layoutOf = (node: PageNode): string | undefined =>
    LAYOUT.test(node.role) ? `${node.role} ${textOf(node)}` : undefined;
  const known = new Set(descendantsOf(before).flatMap((node) => layoutOf(node) ?? []));
  const fold = (node: PageNode): PageNode =>
    known.has(layoutOf(node) ?? '') && descendantsOf(node).length > 3
      ? { ...node, ref: undefined, text: '(as on the page before)', children: [] }
      : { ...node, children: node.children.map(fold) };
  return fold(page);
}

export function bytesOf(lines: string[]): number {
  return Buffer.byteLength(lines.join('\n'));
}

function draw(node: PageNode, detail: Detail): string[] {
  const { role, name, text, children } = node;
  const short = (words = ''): string => cut(words, detail.characters);
  const inner = descendantsOf(node);
  if (LAYOUT.test(role) && !detail.hasLayout && inner.length > 10) return [`- ${role} (folded; use look with find)`];

  if (role === 'combobox' && inner.some((one) => one.role === 'option' && !one.ref)) {
    const options = inner.filter((one) => one.role === 'option');
    const drawn = options.filter(({ states }, index) => index < detail.rows || states.length > 0);
    const names = drawn.map((one) => `${short(one.name)}${one.states.includes('selected') ? ' (selected)' : ''}`);
    return [lineOf(node, short(name), [...names, ...more(options.length - drawn.length)].join(' | '))];
  }
  if (holdsDays(node)) return [`- cells: ${children.filter(shownTextOf).map(dayText).join(' | ')}`];
  if (role === 'row' && !inner.some((one) => one.role === 'row')) {
    const withRef = (cell: PageNode, words: string): string =>
      cell.isClickable && words ? words + marksOf(cell) : words;
    const cells = children.map((cell) => withRef(cell, short(ownTextOf(cell)))).filter(Boolean);
    const controls = outermost(node, isControl).flatMap((control) => draw(control, detail));
    return [lineOf(node, '', cut(cells.join(' | '), 2 * detail.characters)), ...indented(controls)];
  }
  const isSentence = /^(paragraph|heading|alert|status)$/.test(role) || isControl(node);
  if (children.length === 0 || (isSentence && !inner.some((one) => CONTROL.test(one.role)))) {
    const words = text ?? children.map(textOf).join(' ');
    const isNamedByText = isControl(node) && !FIELD.test(role) && role !== 'generic' && !name;
    const isEmpty = !isControl(node) && !name && !/[\p{L}\p{N}]/u.test(words);
    if (isEmpty) return [];
    return [
      isNamedByText
        ? lineOf(node, short(words), '')
        : lineOf(node, short(name), name?.includes(words) && !FIELD.test(role) ? '' : short(words)),
    ];
  }

  const lines = drawChildren(children, detail);
  if (role === 'generic' && !name && !node.isClickable && lines.length > 1 && isOwnRow(node))
    return [lineOf({ ...node, role: 'div' }, '', ''), ...indented(lines)];
  const isWrapper = WRAPPER.test(role) && !name && !node.isClickable && (role !== 'listitem' || lines.length < 2);
  return isWrapper ? lines : [lineOf(node, short(name), ''), ...indented(lines)];
}

function drawChildren(children: PageNode[], detail: Detail): string[] {
  const labels = new Set(children.flatMap((child) => (FIELD.test(child.role) && child.name) || []));
  const rows = rowsAmong(children);
  const most = rows.length > LONG_LIST.rows ? Math.min(detail.rows, LONG_LIST.drawn) : detail.rows;
  // Folding a single row would save no line.
  const folded = new Set(
    (rows.length === most + 1 ? [] : rows.slice(most)).filter(
      (row) => !textOf(row).includes(UNIQUE) && !holdsDays(row),
    ),
  );
  const [firstFolded] = folded;
  return children.flatMap((child) => {
    if (folded.has(child)) return child === firstFolded ? `- ${more(folded.size)}` : [];
    return !isControl(child) && labels.has(child.text ?? '') ? [] : draw(child, detail);
  });
}

/** The children that are list rows: those with a row role, or else a large group with the same structure. */
function rowsAmong(children: PageNode[]): PageNode[] {
  const marked = children.filter(({ role }) => ROW.test(role));
  if (marked.length > 0) return marked;
  const shapeOf = (node: PageNode): string => [node, ...node.children].map(({ role }) => role).join();
  const [largest = []] = [...Map.groupBy(children, shapeOf).values()].sort((a, b) => b.length - a.length);
  const isForm = largest.some((row) => [row, ...descendantsOf(row)].some(({ role }) => role === 'textbox'));
  return largest.length > (isForm ? LONG_LIST.rows : 8) ? largest : [];
}

function partsWith(wanted: string, node: PageNode): PageNode | undefined {
  if (node.role === wanted) return node;
  const children = node.children.flatMap((child) => partsWith(wanted, child) ?? []);
  const isMatch = `${node.name ?? ''} ${children.length > 0 ? '' : textOf(node)}`.toLowerCase().includes(wanted);
  // A row, or a label with its field, is shown whole if any part of it matches.
  const isOnePart =
    ROW.test(node.role) || holdsDays(node) || node.role === 'combobox' || descendantsOf(node).length <= 6;
  if (isMatch || (children.length > 0 && isOnePart && descendantsOf(node).length < 60)) return node;
  return children.length > 0 ? { ...node, children } : undefined;
}

function lineOf(node: PageNode, name: string, text: string): string {
  const { role, states, isClickable } = node;
  // A field's name may be its placeholder, which claude could take for a value. So an empty required field is marked.
  const isLacking = role === 'textbox' && states.includes('required') && !text;
  const kind = role === 'generic' ? (isClickable ? 'clickable' : 'text') : role;
  const marks = marksOf(isLacking ? { ...node, states: [...states, 'empty'] } : node);
  return `- ${kind}${name && ` ${JSON.stringify(name)}`}${marks}${text && `: ${text}`}`;
}

function marksOf({ states, ref }: PageNode): string {
  return [...states, ...(ref ? [`ref=${ref}`] : [])].map((mark) => ` [${mark}]`).join('');
}

function dayText(day: PageNode): string {
  const [control = day] = outermost(day, isControl);
  return shownTextOf(day) + marksOf({ ...control, states: [...new Set([...day.states, ...control.states])] });
}

function isControl({ role, isClickable }: PageNode): boolean {
  return CONTROL.test(role) || (role === 'generic' && isClickable === true);
}

/** A table cell's text, without the labels of its buttons and links, which are listed on separate lines. */
function ownTextOf(node: PageNode): string {
  if (isControl(node)) return '';
  return node.children.length > 0 ? node.children.map(ownTextOf).filter(Boolean).join(' ') : textOf(node);
}

function outermost({ children }: PageNode, matches: (node: PageNode) => boolean): PageNode[] {
  return children.flatMap((child) => (matches(child) ? [child] : outermost(child, matches)));
}

function more(count: number): string[] {
  return count > 0 ? [`… and ${count} more`] : [];
}

function indented(lines: string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

function fitting(lines: string[], bytes: number): string[] {
  let room = bytes;
  return lines.filter((line) => {
    room -= Buffer.byteLength(line) + 1;
    return room >= 0;
  });
}
