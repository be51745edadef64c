import { isIn, type PageModel } from '../../browser/view/page-model.ts';
import { spread } from './quota.ts';

const MAX_COLUMNS = 8;
const WORD = /[\p{L}\p{N}]{3,}|\p{N}+/gu;
/** Characters that have a meaning in an address, a pattern or a query, and so need escaping. */
const NEEDS_ESCAPING = /\S*[\p{L}\p{N}][+&%#'"_<\\]\S*/u;

/**
 * What to search a page's longest list for: a word from each column, since an app may stop searching one of them, and a
 * word with a special character. A word that few rows hold is best, as its result is easy to tell from the whole list.
 * If searches `areCheap`, there are three times as many words.
 */
export function searchWords({ lists, lines }: PageModel, areCheap: boolean): string[] {
  const [longest] = lists.toSorted(
    (a, b) => b.rowCount * Number(b.isTable || 0.2) - a.rowCount * Number(a.isTable || 0.2),
  );
  const text = lines.filter((line) => !isIn(line, 'layout', 'form', 'menuItem')).map((line) => [line.text]);
  const rows = longest && longest.rows.length > 1 ? longest.rows : text;
  const width = Math.max(0, ...rows.map(({ length }) => length));
  const columns = Array.from({ length: width }, (_, index) => rows.map((row) => row[index] ?? ''));
  const special = columns.flat().flatMap((cell) => cell.match(NEEDS_ESCAPING) ?? []);
  // The parts of a list item are like columns, but are not marked as such.
  const perColumn = (width === 1 ? 3 : 1) * (areCheap ? 3 : 1);
  const words = columns.slice(0, MAX_COLUMNS).flatMap((cells) => spread(rareWords(cells, rows.length), perColumn));
  return [...new Set([...words, ...special.slice(0, 1)])];
}

/** The column's words, those of the fewest rows first. A word of every row finds nothing in particular. */
function rareWords(cells: string[], rowCount: number): string[] {
  // A date is not searched for as it is shown.
  if (cells.some((cell) => cell.length < 40 && /\d:\d\d|\d{4}-\d\d|\d[./]\d+[./]\d|\d, \d{4}/.test(cell))) return [];
  const rowsOfWord = Map.groupBy(
    cells.flatMap((cell) => [...new Set(cell.match(WORD))]),
    (word) => word,
  );
  const costOf = ([word, { length }]: [string, string[]]): number => length + (/^\p{L}{5,}$/u.test(word) ? 0 : 0.5);
  return [...rowsOfWord]
    .filter(([, { length }]) => length < rowCount)
    .sort((a, b) => costOf(a) - costOf(b))
    .map(([word]) => word);
}
