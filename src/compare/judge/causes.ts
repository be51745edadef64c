// Groups changes by their likely cause. When rows are gone, so is a part of their count and their total.

import type { Change } from './change.ts';
import { isInLayout } from './view.ts';

/** The changes of one kind in one place, and others that probably follow from them. */
export interface Cause {
  changes: [Change, ...Change[]];
  effects: Change[];
}

/** The most telling kinds come first. */
const KINDS: Change['kind'][] = ['access', 'request', 'fault', 'broken', 'rows', 'order', 'exposed', 'bad value'];
const LOST_PARTS = ['form', 'field', 'button', 'link', 'image'];

export function spotOf({ kind, place }: Change): string {
  if (kind === 'access') return 'access';
  return kind === 'order' ? `order of ${place}` : place;
}

export function isChangeInLayout({ before, after }: Change): boolean {
  const entry = before?.[0] ?? after?.[0];
  return entry !== undefined && isInLayout(entry);
}

export function byCause(changes: Change[]): Cause[] {
  const groups = Map.groupBy(changes, ({ severity, kind, place }) => `${severity} ${kind} ${place}`);
  const ranked = [...groups.values()].sort(([one], [other]) => rankOf(one) - rankOf(other)) as Cause['changes'][];
  const causes: Cause[] = [];
  for (const group of ranked) {
    const cause = causes.find(({ changes }) => explains(changes[0], group[0]) || goTogether(changes, group));
    if (cause) cause.effects = cause.effects.concat(group);
    else causes.push({ changes: group, effects: [] });
  }
  return causes;
}

function rankOf(change: Change | undefined): number {
  if (!change) return 0;
  const { kind, severity, list, before } = change;
  const rankIn = (names: string[], name = ''): number => (names.includes(name) ? names.indexOf(name) : names.length);
  const ofPart = kind === 'lost' && !list ? rankIn(LOST_PARTS, before?.[0]?.kind) : LOST_PARTS.length;
  const isMinor =
    kind === 'state' || (before?.[0] ?? change.after?.[0])?.kind !== 'text' || before?.[0]?.slot === 'title';
  return (
    (severity === 'error' ? 0 : 10_000) + rankIn(KINDS, kind) * 100 + (list ? 0 : 20) + ofPart * 2 + Number(isMinor)
  );
}

/** Whether two errors show one wrong value, two values that swapped places, or the state of the same few rows. */
function goTogether(causes: Cause['changes'], effects: Cause['changes']): boolean {
  const [[cause], [effect]] = [causes, effects];
  const isOnPage = (change: Change): boolean =>
    (change.before ?? change.after) !== undefined && !isChangeInLayout(change);
  if (effect.severity !== 'error' || !isOnPage(cause) || !isOnPage(effect)) return false;
  const valuesOf = ({ shown }: Change): Set<string | undefined> => new Set([shown?.before, shown?.after]);
  const values = valuesOf(cause);
  if (!values.has(undefined) && values.symmetricDifference(valuesOf(effect)).size === 0) return true;

  if (!cause.list || cause.list !== effect.list) return false;
  const rowsOf = (changes: Change[]): Set<string | undefined> => new Set(changes.map(({ shown }) => shown?.label));
  const rows = rowsOf(causes);
  // Two faults that each touch every row have nothing in common.
  return causes.length < cause.list.rows.length && rows.symmetricDifference(rowsOf(effects)).size === 0;
}

function explains(cause: Change, effect: Change): boolean {
  const isNewFault = cause.kind === 'fault' && cause.severity === 'error';
  if (cause.kind === 'broken' || effect.kind === 'broken') return isNewFault;
  if (cause.kind === 'request') return effect.kind === 'request' && cause.severity === effect.severity;
  const isOnPage = (effect.before ?? effect.after) !== undefined;
  // The layout is on every page, so what differs in it must not depend on what else a page shows.
  if (!isOnPage || isChangeInLayout(cause) !== isChangeInLayout(effect)) return false;
  if (cause.severity === 'warning')
    return cause.kind !== 'fault' && (cause.kind === 'added') === (effect.kind === 'added');

  const is = (...kinds: Change['kind'][]): boolean => kinds.includes(effect.kind);
  const isInSameList = cause.list !== undefined && cause.list === effect.list;
  switch (cause.kind) {
    case 'fault':
      return is('lost', 'rows', 'fault');
    case 'rows':
      return isInSameList || is('rows') || (!effect.list && !is('time', 'value', 'bad value', 'fault'));
    case 'order':
      return effect.list ? isInSameList && is('number') : is('state');
    case 'exposed':
      return is('exposed', 'added');
    case 'lost':
      if (is('lost')) return cause.list === effect.list || (!effect.list && effect.severity === 'warning');
      break;
    case 'number':
    case 'time':
    case 'bad value':
      if (is(cause.kind)) return true;
      break;
    case 'value':
      // The same value in a second place, such as a heading and the page's title.
      if (is('value') && !cause.list && !effect.list) return true;
  }
  // A cell's text, its link and the style of its row.
  return isInSameList && (cause.before?.[0]?.label === effect.before?.[0]?.label || effect.place.endsWith(': style'));
}
