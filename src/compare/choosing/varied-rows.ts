import type { Input } from '../../browser/view/inputs.ts';
import type { Quota } from './quota.ts';

/**
 * The rows of a list that are worth opening. Each shows as much as possible that the earlier ones do not: another state,
 * another count, one more badge. A record's page often takes another branch for each of those. The rows that were chosen
 * in other lists of the same template count as earlier ones.
 */
export function* mostVaried<Row extends Input>(rows: Row[], quota: Quota): Generator<Row> {
  const traits = new Map(rows.map((row) => [row, traitsOf(row)]));
  const valuesOf = (column: number): number => new Set([...traits.values()].map((all) => all[column])).size;
  const width = Math.max(0, ...[...traits.values()].map(({ length }) => length));
  // A column with few values is a state. One with many is a name or an amount, and its values are all alike.
  const weights = Array.from({ length: width }, (_, column) => valuesOf(column)).map((count) =>
    count > Math.max(2, rows.length / 2) ? 0 : 1 / count,
  );
  const template = `template ${rows[0]?.handle} ${width}`;
  const keyOf = (trait: string, column: number): string => `${template} ${column} ${trait}`;
  const gainOf = (all: string[]): number =>
    all.reduce((sum, trait, column) => sum + (quota.has(keyOf(trait, column)) ? 0 : (weights[column] ?? 0)), 0);
  // Two records are needed to learn what is data on their pages.
  const fewest = quota.take(template) ? 2 : 1;
  for (let count = 0; ; count++) {
    const [best] = [...traits].sort(([, a], [, b]) => gainOf(b) - gainOf(a));
    if (!best || (gainOf(best[1]) === 0 && count >= fewest)) return;
    const [row, all] = best;
    for (const key of all.map(keyOf)) quota.take(key);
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
