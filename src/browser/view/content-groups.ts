// Runs inside the page. Finds an element's rows. Unlike `findLists`, it takes menus, sections and nested lists too,
// because a comparison tells data from the rest by what the rows hold.

import type { TableHeader } from './content-labels.ts';
import type { Dom } from './dom.ts';

interface Rows {
  rowTag: string;
  columns?: string[];
  /** The first and the last element of each row. They differ only in a description list. */
  rows: [first: Element, last?: Element][];
}

export function findRows(
  parent: Element,
  dom: Dom,
  headerOf: (table: Element) => TableHeader | undefined,
): Rows | undefined {
  const TABLE = 'table, [role=table], [role=grid], [role=treegrid]';
  // A virtual list may have the role of a grid, although its rows have no role.
  const hasRows = (): boolean => parent.localName === 'table' || parent.querySelector('tr, [role=row]') !== null;
  if (parent.matches(TABLE) && hasRows()) {
    const header = headerOf(parent);
    // A row of one wide cell is a subheading, or says that there are no rows.
    const isRecord = (row: Element): boolean =>
      row !== header?.row &&
      row.closest(TABLE) === parent &&
      !row.matches('thead > *, tfoot > *, :has(> [colspan]:only-child)') &&
      dom.isShown(row);
    const rows = [...parent.querySelectorAll('tr, [role=row]')].filter(isRecord);
    return { rowTag: 'tr', columns: header?.names, rows: rows.map((row) => [row]) };
  }
  const isList = parent.matches('ul, ol, [role=list]');
  const isPartOfTable = parent.matches('thead, tbody, tfoot, tr, [role=row], [role=rowgroup]:has([role=row])');
  if ((!isList && parent.children.length < 2) || isPartOfTable) return undefined;

  const children = [...parent.children].filter(dom.isShown);
  if (parent.localName === 'dl' && children[0]?.localName === 'dt') {
    const rows: Rows['rows'] = [];
    for (const child of children) {
      const row = rows.at(-1);
      if (row && child.localName !== 'dt') row[1] = child;
      else rows.push([child]);
    }
    return { rowTag: 'dt', rows };
  }

  // Any element may be a `div`, so those are alike only if they share a class.
  const kindsOf = ({ localName, classList }: Element): string[] =>
    localName === 'div' && classList.length > 0 && !isList ? [...classList].map((name) => `.${name}`) : [localName];
  const beginsLine = (child: Element): boolean => {
    const [piece] = dom.text().piecesIn(child);
    return piece !== undefined && piece.line.pieces[0] === piece && child.contains(piece.line.block);
  };
  const members = children.filter(beginsLine).flatMap((child) => kindsOf(child).map((kind) => ({ kind, child })));
  const [largest = []] = [...Map.groupBy(members, ({ kind }) => kind).values()].sort((a, b) => b.length - a.length);
  if (!isList && largest.length < 2) return undefined;
  return { rowTag: largest[0]?.child.localName ?? 'li', rows: largest.map(({ child }) => [child]) };
}
