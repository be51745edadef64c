// A seed makes several records in one second. Sorted by time, they tie in one copy of the app and not in the other.

import { parametersOf } from '../../config/address-parts.ts';
import type { Row } from './lists.ts';
import type { ListMatch } from './match.ts';
import { readValues } from './values.ts';

/** In a longer list, ties move only a small share of the pairs of rows. */
const FEW_ROWS = 5;
const SHARE_OF_TIES = 0.4;
const MAX_ROWS = 200;

/** Whether ties explain the head's order. `order` has each row's position on the head. */
export function mayBeTies({ rows }: ListMatch, order: number[], route: string): boolean {
  const asksForOrder = parametersOf(route).some(([name]) => /^(sort|order|o$|dir)/i.test(name));
  if (asksForOrder || rows.length > MAX_ROWS) return false;
  const times = rows.map(({ before, after }) => ({ base: timesOf(before), head: timesOf(after) }));
  // Copies with the very same times have the same ties.
  if (times.every(({ base, head }) => base === head)) return false;

  const swaps = times.flatMap((one, index) =>
    times.flatMap((other, later) => (later > index && (order[later] ?? 0) < (order[index] ?? 0) ? { one, other } : [])),
  );
  const share = swaps.length / ((rows.length * (rows.length - 1)) / 2);
  const isReversed = share === 1 && rows.length > 2;
  if (isReversed || (rows.length > FEW_ROWS && share > SHARE_OF_TIES)) return false;
  return swaps.every(
    ({ one, other }) => (one.base && one.base === other.base) || (one.head && one.head === other.head),
  );
}

/** The row's first exact time, or else its first age. */
function timesOf({ entries }: Row): string {
  const values = entries.flatMap(({ kind, text }) =>
    kind === 'text' || kind === 'tooltip' ? readValues(text).values : [],
  );
  const exact = values.filter((value) => value.kind === 'moment' && value.clock !== undefined);
  const finest = exact.find(({ text }) => /:\d\d:\d\d/.test(text)) ?? exact[0];
  return (finest ?? values.find(({ kind }) => kind === 'age'))?.text ?? '';
}
