// What the rules look up about a whole view or list. Each is computed once.

import { canonical } from './addresses.ts';
import type { List } from './lists.ts';
import type { Entry, View, Views } from './view.ts';
import { phraseOf } from './words.ts';

/** Whether the head has moved the text into a closed `<details>` or another tab. */
export function isFoldedAway({ text }: Entry, { base, head }: Views): boolean {
  const phrase = phraseOf(text);
  return summaryOf(head).folded.includes(phrase) && !summaryOf(base).folded.includes(phrase);
}

export function isInEveryRow(entry: Entry, list: List): boolean {
  return (columnsOf(list).get(columnOf(entry))?.get(entry.text)?.length ?? 0) >= list.rows.length;
}

export function columnOf({ kind, label, isLabelled, slot }: Entry): string {
  return `${kind} ${isLabelled ? label : ''} ${slot.split(' ').at(-1)}`;
}

/** For each column of a list, its entries by their text. */
export const columnsOf = remembered(({ rows }: List) => {
  const columns = Map.groupBy(
    rows.flatMap(({ entries }) => entries),
    columnOf,
  );
  return new Map([...columns].map(([column, entries]) => [column, Map.groupBy(entries, ({ text }) => text)]));
});

export const summaryOf = remembered(({ entries, foldedText }: View) => {
  const text = entries.flatMap(({ kind, text }) => (kind === 'text' || kind === 'tooltip' ? text : [])).join(' \n');
  return {
    text,
    phrase: phraseOf(text),
    folded: phraseOf(foldedText),
    slots: new Set(entries.map(({ slot }) => slot)),
    addresses: new Set(entries.flatMap(({ address }) => (address ? canonical(address) : []))),
    options: Map.groupBy(
      entries.flatMap(({ options = [] }) => options),
      ({ label }) => label,
    ),
    buttons: new Set(entries.flatMap(({ kind, text }) => (kind === 'button' && text ? text : []))),
  };
});

export function remembered<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const values = new WeakMap<Key, Value>();
  return (key) => {
    const value = values.get(key) ?? compute(key);
    values.set(key, value);
    return value;
  };
}

export function addTo(sets: Map<string, Set<string>>, key: string, member: string): void {
  sets.set(key, (sets.get(key) ?? new Set<string>()).add(member));
}
