import { isIn } from '../../browser/view/page-model.ts';
import type { CapturedPage } from '../capture.ts';
import { spread } from './quota.ts';

const MAX_COLUMNS = 8;
const MAX_ROWS = 50;
const WORDS = { ofMenuItem: 2, ofProse: 12 };
const WORD = /[\p{L}\p{N}]{3,}|\p{N}+/gu;
/** Characters that have a meaning in an address, a pattern or a query, and so need escaping. */
const NEEDS_ESCAPING = /\S*[\p{L}\p{N}][+&%#'"_<\\]\S*/u;
const DATE = /\d:\d\d|\b\d{4}-\d\d\b|\b\d\d?[./]\d\d?[./]\d|\b\d{4}[./]\d\d?[./]\d|\d, \d{4}/;
/** Values that people search for whole: an e-mail address, a phone number, and a code such as `INV-2041`. */
const WHOLE_VALUE =
  /[\w.+-]+@[\w-]+(\.[\w-]+)+|(?<![\w.,-])(?=[\d ()+.-]{9})[+(]?\d+([ ().-]{1,2}\d{2,}){2,}|\b[A-Z]{2,}[-/]\d[\w/-]*/;

/**
 * What to search a page's longest list for: a value from each column, since an app may stop searching one of them, a
 * word with a special character, and the end of a word in capitals. A word that few rows hold is best, as its result is easy to tell from the whole list.
 * If searches `areCheap`, there are three times as many words.
 */
export function searchWords(page: CapturedPage, areCheap: boolean): string[] {
  const rows = rowsOf(page);
  const width = Math.max(0, ...rows.map(({ length }) => length));
  const all = Array.from({ length: width }, (_, index) => rows.map((row) => row[index] ?? ''));
  const special = all.flat().flatMap((cell) => cell.match(NEEDS_ESCAPING) ?? []);
  // A date is not searched for as it is shown.
  const columns = all
    .filter((cells) => !cells.some((cell) => cell.length < 40 && DATE.test(cell)))
    .map((cells) => ({ words: rareWords(cells), values: cells.flatMap((cell) => cell.match(WHOLE_VALUE)?.[0] ?? []) }))
    .filter(({ words }) => words.length > 0)
    .slice(0, MAX_COLUMNS);
  const perColumn = Math.ceil(3 / Math.max(1, columns.length)) * (areCheap ? 3 : 1);
  const texts = columns.flatMap(({ words, values }) => {
    const whole = values.slice(-1);
    // In a column of such values, one of them stands for a word.
    return [...spread(words, perColumn - Number(values.length > rows.length / 2)), ...whole];
  });
  // One search shows whether the case of a letter counts, and whether a part of a word is enough.
  const part = texts
    .find((text) => /^\p{L}{5,}$/u.test(text))
    ?.slice(1)
    .toUpperCase();
  return [...new Set([...texts, ...special.slice(0, 1), ...(part ? [part] : [])])];
}

/** Whether the page shows records or prose, and so words that the app's search should find. */
export function showsData({ lists, lines }: CapturedPage): boolean {
  return lists.some(holdsRecords) || lines.some(isProse);
}

/** A list of single short texts is a menu, even where the markup does not say so. */
function holdsRecords({ isTable, rows }: CapturedPage['lists'][number]): boolean {
  return isTable || rows.some((row) => row.join(' ').split(' ').length > WORDS.ofMenuItem);
}

function isProse(line: CapturedPage['lines'][number]): boolean {
  return !isIn(line, 'layout', 'form') && line.text.split(' ').length >= WORDS.ofProse;
}

/** The cells of the longest list, or else the page's lines. The separate texts of a list item count as its cells. */
function rowsOf({ lists, lines, content: { groups, items } }: CapturedPage): (string | null)[][] {
  const [longest] = lists
    .filter(holdsRecords)
    .toSorted((a, b) => b.rowCount * Number(b.isTable || 0.2) - a.rowCount * Number(a.isTable || 0.2));
  if (!longest || longest.rows.length < 2)
    return (lines.some(isProse) ? lines.filter(isProse) : lines)
      .filter((line) => !isIn(line, 'layout', 'form', 'menuItem') && !DATE.test(line.text))
      .map((line) => [line.text]);
  if (longest.isTable && longest.rows.some(({ length }) => length > 1)) return longest.rows;
  const partsOf = ({ start, end }: { start: number; end: number }): string[] =>
    items.slice(start, end).flatMap(({ kind, text, pieces }) => (kind === 'text' ? (pieces ?? text) : []));
  const squeezed = (texts: (string | null)[] = []): string => texts.join('').replace(/\s/g, '');
  const group = groups.find(({ rows: [first] }) => first && squeezed(partsOf(first)) === squeezed(longest.rows[0]));
  return group?.rows.slice(0, MAX_ROWS).map(partsOf) ?? longest.rows;
}

/** The column's words, those of the fewest rows first. A word of every row finds nothing in particular. */
function rareWords(cells: string[]): string[] {
  const rowsOfWord = Map.groupBy(
    cells.flatMap((cell) => [...new Set(cell.match(WORD))]),
    (word) => word,
  );
  const costOf = ([word, { length }]: [string, string[]]): number => length + (/^\p{L}{5,}$/u.test(word) ? 0 : 0.5);
  return [...rowsOfWord]
    .filter(([, { length }]) => length < cells.length)
    .sort((a, b) => costOf(a) - costOf(b))
    .map(([word]) => word);
}
