// A seed makes several records in one second. Sorted by time, they tie in one copy of the app and not in the other.

import { parametersOf } from '../../config/address-parts.ts';
import type { Row } from './lists.ts';
import type { ListMatch } from './match.ts';
import { minutesBetween, type Time } from './times.ts';
import { readValues } from './values.ts';

/** In a longer list, ties move only a small share of the pairs of rows. */
const FEW_ROWS = 5;
const SHARE_OF_TIES = 0.4;
const MAX_ROWS = 200;
const SECONDS = /:\d\d:(\d\d)/;
const ORDER_PARAMETER = /^(sort|order|o$|dir)/i;
const BY_TIME = /updat|creat|modif|date|time|new|old|recent|latest/i;

/** Whether the times at which each copy was seeded explain the head's order. `order` has each row's position on the head. */
export function mayBeTies({ rows }: ListMatch, order: number[], route: string): boolean {
  const asked = parametersOf(route).filter(([name, value]) => value && ORDER_PARAMETER.test(name));
  const asksForOtherOrder = asked.length > 0 && !asked.some(([, value]) => BY_TIME.test(value));
  if (asksForOtherOrder || rows.length > MAX_ROWS) return false;
  const times = rows.map(({ before, after }) => ({ base: timeOf(before), head: timeOf(after) }));
  // Copies with the very same times have the same ties.
  if (times.every(({ base, head }) => base?.text === head?.text)) return false;

  // Work that a seed leaves to the background ends in any order. Each version then sorts its own times in the same way.
  const onHead = times.map(({ head }, index) => ({ head, at: order[index] ?? 0 })).sort((a, b) => a.at - b.at);
  const direction = directionOf(times.map(({ base }) => base));
  if (direction !== undefined && direction === directionOf(onHead.map(({ head }) => head))) return true;

  const swaps = times.flatMap((one, index) =>
    times.flatMap((other, later) => (later > index && (order[later] ?? 0) < (order[index] ?? 0) ? { one, other } : [])),
  );
  const share = swaps.length / ((rows.length * (rows.length - 1)) / 2);
  const isReversed = share === 1 && rows.length > 2;
  if (isReversed || (rows.length > FEW_ROWS && share > SHARE_OF_TIES)) return false;
  const tie = (one?: Time, other?: Time): boolean => one !== undefined && one.text === other?.text;
  return swaps.every(({ one, other }) => tie(one.base, other.base) || tie(one.head, other.head));
}

/** 1 if the times rise, and -1 if they fall. Undefined if they do both or neither, or if one has no seconds. */
function directionOf(times: (Time | undefined)[]): number | undefined {
  const signs = times.slice(1).map((later, index) => {
    const earlier = times[index];
    const minutes = earlier && later && minutesBetween(earlier, later);
    return Math.sign((minutes ?? Number.NaN) * 60 + secondsOf(later) - secondsOf(earlier));
  });
  const [only, ...others] = new Set(signs.filter((sign) => sign !== 0));
  return others.length === 0 && !Number.isNaN(only) ? only : undefined;
}

function secondsOf(time: Time | undefined): number {
  return Number(SECONDS.exec(time?.text ?? '')?.[1]);
}

/** The row's first exact time, or else its first age. */
function timeOf({ entries }: Row): Time | undefined {
  const times = entries
    .flatMap(({ kind, text }) => (kind === 'text' || kind === 'tooltip' ? readValues(text).values : []))
    .filter((value) => value.kind === 'age' || value.kind === 'moment');
  const exact = times.filter((time) => time.kind === 'moment' && time.clock !== undefined);
  return exact.find(({ text }) => SECONDS.test(text)) ?? exact[0] ?? times.find(({ kind }) => kind === 'age');
}
