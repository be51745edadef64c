// Runs inside the page. Reads its `Content`: `readPageModel(tab, { content: readContent })`.

import { plainText } from '../../system/plain-text.ts';
import { findRows } from './content-groups.ts';
import { createItemReader } from './content-items.ts';
import { createLabels } from './content-labels.ts';
import type { Content, Group, GroupRow, Item } from './content-model.ts';
import type { BlockLine, Dom } from './dom.ts';
import { isStyledAsError } from './text.ts';

export function readContent(dom: Dom): Content {
  const MAX_FOLDED_TEXT = 200_000;
  const MAX_ELEMENTS_OF_ROW = 300;
  const { allLines, piecesIn } = dom.text();
  const labels = createLabels(dom);
  const itemsOf = createItemReader(dom);
  const items: Item[] = [];
  const groups: Group[] = [];
  const ranges = new Map<Element, GroupRow>();

  const markerOf = ({ block }: BlockLine): Item['marker'] => {
    const item = block.closest('li');
    const style = item && getComputedStyle(item);
    if (style?.display !== 'list-item' || style.listStyleType === 'none') return undefined;
    return /^(decimal|lower-|upper-)/.test(style.listStyleType) ? 'number' : 'bullet';
  };
  const lineItem = (line: BlockLine): Item => {
    const pieces = line.pieces.map(({ text }) => plainText(text));
    const holder = line.pieces[0]?.holder ?? line.block;
    const regions = dom
      .regionsOf(holder)
      .filter((region) => line.pieces.every((piece) => dom.isIn(piece.holder, region)));
    return {
      kind: 'text',
      text: line.text,
      regions,
      slot: labels.slotOf(line.block),
      pieces: pieces.length > 1 ? pieces : undefined,
      isStyledAsError: isStyledAsError(holder) || undefined,
      marker: markerOf(line),
      ...(labels.ofElement(line.block) ?? labels.ofBareValue(line)),
    };
  };
  let nextLine = 0;
  const addLinesBefore = (end: number): void => {
    for (; nextLine < end; nextLine++) {
      const line = allLines[nextLine];
      if (line && !dom.isIn(line.block, 'field')) items.push(lineItem(line));
    }
  };

  const classesOf = (row: Element): string[] => {
    const inner = row.querySelectorAll('[class]');
    const elements = inner.length > MAX_ELEMENTS_OF_ROW ? [row] : [row, ...inner];
    return [...new Set(elements.flatMap(({ classList }) => [...classList]))];
  };
  const addGroup = (parent: Element): void => {
    const found = findRows(parent, dom, labels.headerOf);
    if (!found) return;
    const rows = found.rows.flatMap(([first, last = first]) => {
      const [start = 0, end = 0] = [ranges.get(first)?.start, ranges.get(last)?.end];
      return end > start ? { start, end, classes: classesOf(first) } : [];
    });
    groups.push({ slot: labels.slotOf(parent), rowTag: found.rowTag, columns: found.columns, rows });
  };

  const childrenOf = (element: Element): Iterable<Element> => {
    if (/^(svg|select|script|style|template|noscript|nextjs-portal)$/.test(element.localName)) return [];
    const assigned = element instanceof HTMLSlotElement ? element.assignedElements() : [];
    return assigned.length > 0 ? assigned : (element.shadowRoot ?? element).children;
  };
  const walk = (element: Element): void => {
    const pieces = piecesIn(element);
    if (pieces[0]) addLinesBefore(pieces[0].line.index);
    const start = items.length;
    for (const item of itemsOf(element)) {
      const line = (pieces[0] ?? (element.parentElement && piecesIn(element.parentElement)[0]))?.line.text;
      const place = { regions: dom.regionsOf(element), slot: labels.slotOf(element), line };
      items.push({ ...place, ...labels.ofElement(element), ...item });
    }
    for (const child of childrenOf(element)) walk(child);
    addLinesBefore((pieces.at(-1)?.line.index ?? -1) + 1);
    ranges.set(element, { start, end: items.length });
    if (dom.isShown(element)) addGroup(element);
  };

  if (document.body) walk(document.body);
  addLinesBefore(allLines.length);
  const folded = dom.all('details:not([open]), [role=tabpanel], .tab-pane, .collapse');
  const hidden = folded.filter((box) => !dom.showsContent(box)).map(({ textContent }) => textContent);
  return { items, groups, foldedText: plainText(hidden.join(' ').slice(0, MAX_FOLDED_TEXT)) };
}
readContent.uses = [createLabels, createItemReader, findRows, isStyledAsError];
