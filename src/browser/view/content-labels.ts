// Runs inside the page. Finds what names a value: its column, its term, or its place in the markup.

import type { Item } from './content-model.ts';
import type { BlockLine, Dom } from './dom.ts';

type Label = Pick<Item, 'label' | 'isLabelled'>;

export interface TableHeader {
  row: Element;
  /** The header of each column. One that spans columns is repeated. */
  names: string[];
}

export function createLabels(dom: Dom) {
  const TABLE = 'table, [role=table], [role=grid], [role=treegrid]';
  const CELL = 'td, th, [role=cell], [role=gridcell], [role=rowheader]';
  const MAX_LABEL = 60;
  const { allLines, piecesIn } = dom.text();
  const hasWord = (text: string): boolean => /\p{L}{3}|\p{Lo}/u.test(text);
  const cellsOf = (row: Element): Element[] =>
    [...row.children].flatMap((cell) => Array<Element>((cell as HTMLTableCellElement).colSpan || 1).fill(cell));
  const firstWords = (element: Element): string =>
    piecesIn(element).find(({ text }) => /\p{L}/u.test(text))?.line.text ?? dom.textOf(element);

  const headers = new Map<Element, TableHeader | undefined>();
  const headerOf = (table: Element): TableHeader | undefined => {
    if (!headers.has(table)) {
      // A row of one wide cell above the columns' names is the table's title.
      const row =
        table.querySelector(':scope > thead > tr:has(> th + th)') ??
        table.querySelector(':scope > thead > tr:has(th), :scope > thead > tr:only-child') ??
        table.querySelector(
          ':scope > tbody:first-of-type > tr:first-child:has(> th + th):not(:has(> td:not(:empty)))',
        ) ??
        table.querySelector('[role=row]:has(> [role=columnheader])');
      headers.set(table, row ? { row, names: cellsOf(row).map(firstWords) } : undefined);
    }
    return headers.get(table);
  };
  const columnOf = (element: Element): string | undefined => {
    const cell = element.closest(CELL);
    const [row, table] = [cell?.parentElement, cell?.closest(TABLE)];
    const header = table && headerOf(table);
    if (!cell || !row || !header || header.row === row || row.closest('thead')) return undefined;
    const cells = cellsOf(row);
    return cells[0] === cells.at(-1) && cells.length > 1 ? undefined : header.names[cells.indexOf(cell)];
  };

  const isTerm = (element: Element): boolean =>
    piecesIn(element).length <= 3 &&
    !element.matches(':has(input, select, textarea), h1, h2, h3, h4') &&
    !(element instanceof HTMLLabelElement && element.control) &&
    (element.matches('dt, th, label') || /[:：]$/.test(dom.textOf(element)));
  const termOf = (element: Element): string | undefined => {
    let box: Element | null = element;
    for (let depth = 0; box && depth < 3 && !isTerm(box); depth++, box = box.parentElement) {
      let before = box.previousElementSibling;
      while (before?.localName === 'dd') before = before.previousElementSibling;
      if (before && isTerm(before)) return dom.textOf(before);
      if (before && !box.parentElement?.matches('dd, td')) return undefined;
    }
    return undefined;
  };

  // Classes with digits or a state in them differ between builds and between rows.
  const isLasting = (name: string): boolean =>
    /^[a-z][a-z_-]+$/i.test(name) && !/^(odd|even|active|selected|current|first|last|(is|has)-.*)$/.test(name);
  const signatureOf = (element: Element): string => {
    const id = element.getAttribute('id') ?? '';
    const name = [...element.classList].find(isLasting);
    return isLasting(id) ? `#${id}` : element.localName + (name ? `.${name}` : '');
  };

  return {
    headerOf,
    slotOf(element: Element): string {
      const path: string[] = [];
      for (let box: Element | undefined = element; box && box !== document.body; box = dom.parentOf(box)) {
        // A row's classes often show the state of its record.
        path.unshift(box.localName === 'tr' ? 'tr' : signatureOf(box));
        if (path.length === 3 || path[0]?.startsWith('#')) break;
      }
      return path.join(' ');
    },
    ofElement(element: Element): Label | undefined {
      const label = (columnOf(element) ?? termOf(element))?.replace(/\s*[:：]$/, '');
      return label && label.length <= MAX_LABEL ? { label, isLabelled: true } : undefined;
    },
    /** For a line with no words, such as the number on a card: the words that share a small box with it. */
    ofBareValue(line: BlockLine): Label | undefined {
      if (hasWord(line.text)) return undefined;
      let box: Element | undefined = line.block;
      while (box && piecesIn(box).length <= line.pieces.length) box = dom.parentOf(box);
      const pieces = box ? piecesIn(box) : [];
      const beside = pieces.length <= 5 ? pieces.map((piece) => piece.line) : [allLines[line.index - 1]];
      const label = beside.find((other) => other && hasWord(other.text))?.text;
      return label && label.length <= MAX_LABEL ? { label } : undefined;
    },
  };
}
