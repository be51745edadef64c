// Names a cause alike on every page that shows it. A finding's id is made from that name.

import { patternOf } from './addresses.ts';
import { isChangeInLayout } from './causes.ts';
import { type Change, TOPICS } from './change.ts';
import type { List } from './lists.ts';
import { phraseOf } from './words.ts';

/** The most hours by which a time zone is off UTC. */
const WIDEST_OFFSET = 14;

/** The key of changes of one kind in one place, on the page at `route`. */
export function keyOf(changes: [Change, ...Change[]], route: string): { key: string; isGeneric?: boolean } {
  const [first] = changes;
  const { kind, place, field, cause, list, before, after } = first;
  if (isOtherZone(changes)) return { key: 'time zone' };
  if (cause) return { key: cause };
  const key = `${kind}: ${place}`;
  if (isChangeInLayout(first)) return { key };
  // A list, a record's page and its form show the same fields. The total of an invoice is not that of an order.
  const records = field && (list ? recordsListedIn(list.base) : recordsAt(route));
  if (field && records) return { key: `${TOPICS[kind]}: "${phraseOf(field)}" of ${records}` };
  // A place such as `text div p` could be on any page.
  const isVague = (before ?? after) !== undefined && /^(text|tooltip|list)( [a-z\d]+)*$/.test(place);
  return { key, isGeneric: first.isGeneric || isVague || undefined };
}

/** Whether all the times moved by one offset, give or take an hour of daylight saving time. */
export function isOtherZone(changes: Change[]): boolean {
  const hours = changes.map(({ shift = 0 }) => Math.round(shift / 30) / 2);
  const [least, most] = [Math.min(...hours), Math.max(...hours)];
  return least * most > 0 && most - least <= 1 && Math.max(-least, most) <= WIDEST_OFFSET;
}

/** The kind of record that a route names: `/invoices/7/edit` gives `invoices/:id`. */
function recordsAt(route: string): string | undefined {
  const [path = ''] = patternOf(route).split(' ');
  return path.match(/[^/]*\/:id/g)?.at(-1);
}

/** The first kind of record of which each row links to one of its own. */
function recordsListedIn({ rows }: List): string | undefined {
  const links = rows.map(({ entries }) => entries.flatMap(({ kind, address }) => (kind === 'link' && address) || []));
  const isOwn = (records?: string): boolean => {
    const addresses = links.flatMap((ofRow) => ofRow.find((address) => recordsAt(address) === records) ?? []);
    return records !== undefined && new Set(addresses).size === rows.length;
  };
  return links[0]?.map(recordsAt).find(isOwn);
}
