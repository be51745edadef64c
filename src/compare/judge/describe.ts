// Words a cause as a `Difference`.

import { plural } from '../../system/text.ts';
import type { Difference } from '../difference.ts';
import { type Cause, isChangeInLayout, spotOf } from './causes.ts';
import { type Change, quote, TOPICS } from './change.ts';
import { isOtherZone, keyOf } from './keys.ts';
import { type Entry, TITLE_SLOT } from './view.ts';

const MAX_CHANGES = 8;
const MAX_OTHER_CHANGES = 200;
const MAX_MARKS = 40;

export function describe({ changes, effects }: Cause, route: string): Difference {
  const [first] = changes;
  const all = [...changes, ...effects];
  const examples = [...changes.slice(0, effects.length > 0 ? MAX_CHANGES / 2 : MAX_CHANGES), ...effects]
    .filter(({ shown }) => shown?.before || shown?.after)
    .slice(0, MAX_CHANGES);
  const others = all.filter((change) => !examples.includes(change));
  return {
    severity: first.severity,
    topic: TOPICS[first.kind],
    message:
      first.list && first.kind !== 'rows' && first.kind !== 'order'
        ? columnMessage(changes)
        : withCount(first.message, all, first),
    ...keyOf(changes, route),
    spot: spotOf(first),
    isInLayout: isChangeInLayout(first) || undefined,
    changes: examples.flatMap(({ shown }) => shown ?? []),
    otherChanges:
      others.length > MAX_OTHER_CHANGES ? undefined : others.map(({ shown, message }) => shown ?? { label: message }),
    marks: {
      base: linesOf(all.flatMap(({ before = [] }) => before)),
      head: linesOf(all.flatMap(({ after = [] }) => after)),
    },
    evidence: first.evidence,
  };
}

function withCount(message: string, all: Change[], first: Change): string {
  const others = all.filter(({ kind, severity }) => kind === first.kind && severity === first.severity).length - 1;
  return others > 0 && first.kind !== 'rows' ? `${message}, with ${plural(others, 'similar change')}` : message;
}

/** Such as `every total is lower (March: 120.00 → 100.00)`. */
function columnMessage(changes: Cause['changes']): string {
  const [{ kind, list, before, after, shown, trend, message }] = changes;
  const entry = before?.[0] ?? after?.[0];
  const [count, total] = [new Set(changes.map((change) => change.shown?.label)).size, list?.rows.length ?? 0];
  const isEvery = total > 1 && changes.length >= total;
  const rows = isEvery
    ? 'every row'
    : count === 1
      ? `the row ${quote(shown?.label ?? '')}`
      : `${count} of ${total} rows`;
  const label = entry?.isLabelled ? entry.label : undefined;
  if (kind === 'lost' && label && entry?.kind === 'text' && isEvery)
    return `the column ${quote(label)} is ${list?.head.group.columns?.includes(label) ? 'empty' : 'gone'}`;
  if (kind === 'added' && label && !list?.base.group.columns?.includes(label))
    return `the column ${quote(label)} is new`;
  if (!shown?.label) return message;
  if (!/^(number|time|value)$/.test(kind) || shown.before === undefined) return `${message}, in ${rows}`;

  const isSteady = changes.every((change) => change.trend === trend);
  const how = trend && isSteady ? trend : trend && isOtherZone(changes) ? `about ${trend}` : 'different';
  const noun = label && !(kind === 'time' && isEvery) ? nounOf(label) : kind;
  const row = shown.label === shown.before ? '' : `${shown.label}: `;
  const example = `(${row}${shown.before} → ${shown.after})`;
  if (isEvery) return `every ${noun}${label && kind === 'time' ? ` under ${quote(label)}` : ''} is ${how} ${example}`;
  return `${noun.startsWith('"') ? '' : 'the '}${noun} is ${how} in ${count === 1 ? 'one row' : `${count} of ${total} rows`} ${example}`;
}

/** A header of one plain word reads as a noun: `Total` gives `total`. */
function nounOf(label: string): string {
  return /^\p{Lu}?\p{Ll}+(?<!ed|[^u]s)$/u.test(label) ? label.toLowerCase() : quote(label);
}

function linesOf(entries: Entry[]): string[] {
  const lines = entries.flatMap(({ kind, raw, slot }) =>
    slot === TITLE_SLOT ? [] : ((kind === 'text' ? raw.text : raw.line) ?? []),
  );
  return [...new Set(lines)].slice(0, MAX_MARKS);
}
