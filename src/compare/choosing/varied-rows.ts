import type { Input } from '../../browser/view/inputs.ts';

const FEWEST = 2;

/**
 * The rows of a list that are worth opening. Each shows as much as possible that the earlier ones do not: another state, another
 * count, one more badge. A record's page often takes another branch for each of those.
 */
export function* mostVaried<Row extends Input>(rows: Row[]): Generator<Row> {
  const traits = new Map(rows.map((row) => [row, traitsOf(row)]));
  const valuesOf = (column: number): number => new Set([...traits.values()].map((all) => all[column])).size;
  const width = Math.max(0, ...[...traits.values()].map(({ length }) => length));
  // A column with few values is a state. One with many is a name or an amount, and its values are all alike.
  const weights = Array.from({ length: width }, (_, column) => valuesOf(column)).map((count) =>
    count > Math.max(2, rows.length / 2) ? 0 : 1 / count ** 2,
  );
  const shown = new Set<string>();
  const gainOf = (all: string[]): number =>
    all.reduce((sum, trait, column) => sum + (shown.has(`${column} ${trait}`) ? 0 : (weights[column] ?? 0)), 0);
  while (true) {
    const [best] = [...traits].sort(([, a], [, b]) => gainOf(b) - gainOf(a));
    if (!best || (gainOf(best[1]) === 0 && rows.length - traits.size >= FEWEST)) return;
    const [row, all] = best;
    for (const [column, trait] of all.entries()) shown.add(`${column} ${trait}`);
    traits.delete(row);
    yield row;
  }
}

function traitsOf({ row }: Input): string[] {
  const { size = 0, parts = [] } = row ?? {};
  // Only a small count or the form of a number matters: its sign, its unit, and whether it has thousands.
  const traitOf = (part: string): string => (/^[0-3]$/.test(part) ? part : part.replace(/\d+/g, '9'));
  return [`${size}`, `${parts.some((part) => /[<&"']/.test(part))}`, ...parts.map(traitOf)];
}
