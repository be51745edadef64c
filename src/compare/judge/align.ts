// Finds, for each entry of the base, the entry of the head that took its place.

import { diffArrays } from 'diff';
import { canonical } from './addresses.ts';
import { piecesOf } from './lists.ts';
import { areEquallyMany, Pairing } from './pairing.ts';
import { readValues, withoutClocks } from './values.ts';
import type { Entry } from './view.ts';
import { hasPhrase, phraseOf, wordsIn } from './words.ts';

/** Past this many moved entries, their order is not worked out, which would take too long. */
const MAX_EDITS = 500;

export interface Alignment {
  pairs: [before: Entry, after: Entry][];
  lost: Entry[];
  added: Entry[];
  /** Entries that are unchanged, but in another place. */
  moved: Entry[];
  /** Numbers the stretches between unchanged entries. An entry and its replacement are usually in the same one. */
  gaps: Map<Entry, number>;
}

export function align(base: Entry[], head: Entry[]): Alignment {
  const alignment: Alignment = { pairs: [], lost: [], added: [], moved: [], gaps: new Map() };
  // An image may become an icon.
  const familyOf = ({ kind }: Entry): string => (kind === 'icon' ? 'image' : kind);
  const [bases, heads] = [Map.groupBy(base, familyOf), Map.groupBy(head, familyOf)];
  for (const family of new Set([...bases.keys(), ...heads.keys()])) {
    const [befores = [], afters = []] = [bases.get(family), heads.get(family)];
    const pairing = new Pairing(befores, afters);
    pairInOrder(pairing);
    for (const [entry, gap] of gapsIn([befores, afters], pairing)) alignment.gaps.set(entry, gap);
    const inOrder = pairing.pairs.length;
    pairing.byKey(identityOf);
    alignment.moved = alignment.moved.concat(pairing.pairs.slice(inOrder).map(([before]) => before));
    if (family === 'text' || family === 'tooltip' || family === 'gauge') pairTexts(pairing, alignment.gaps);
    else pairControls(pairing, alignment.gaps);
    if (family === 'text') pairRenamed(pairing, gapsIn([befores, afters], pairing));
    alignment.pairs = alignment.pairs.concat(pairing.pairs);
    alignment.lost = alignment.lost.concat([...pairing.lost]);
    alignment.added = alignment.added.concat([...pairing.added]);
  }
  return alignment;
}

const identities = new WeakMap<Entry, string>();

/** What an entry is recognized by. A label is part of it, so that two values that swapped places differ. */
export function identityOf(entry: Entry): string {
  const { kind, label, name, address = '', text } = entry;
  const identity =
    identities.get(entry) ?? [kind, label, name, canonical(address), choiceOf(entry), withoutClocks(text)].join('\n');
  identities.set(entry, identity);
  return identity;
}

/** Radio buttons, checkboxes and the hidden members of a list share a name, and differ in their value. */
function choiceOf({ type = '', state }: Entry): string {
  return /^(radio|checkbox|hidden)$/.test(type) ? (state?.value ?? '') : '';
}

function pairInOrder(pairing: Pairing<Entry>): void {
  const [base, head] = [[...pairing.lost], [...pairing.added]];
  // Leaving out what only one side has keeps the diff fast when much has changed.
  const shared = new Set(base.map(identityOf)).intersection(new Set(head.map(identityOf)));
  const [befores = [], afters = []] = [base, head].map((side) => side.filter((entry) => shared.has(identityOf(entry))));
  const runs = diffArrays(befores.map(identityOf), afters.map(identityOf), { maxEditLength: MAX_EDITS }) ?? [];
  let [inBase, inHead] = [0, 0];
  for (const { added, removed, count } of runs) {
    for (let step = 0; step < count; step++) {
      const [before, after] = [added ? undefined : befores[inBase++], removed ? undefined : afters[inHead++]];
      if (before && after) pairing.pair(before, after);
    }
  }
}

/** For each entry that has no partner yet, how many before it have one. */
function gapsIn(sides: Entry[][], pairing: Pairing<Entry>): Map<Entry, number> {
  const gaps = new Map<Entry, number>();
  for (const side of sides) {
    let gap = 0;
    for (const entry of side) {
      if (pairing.lost.has(entry) || pairing.added.has(entry)) gaps.set(entry, gap);
      else gap++;
    }
  }
  return gaps;
}

/** A column may get a new heading and new labels at once. Only its neighbours then tell which it is. */
function pairRenamed(pairing: Pairing<Entry>, gaps: Map<Entry, number>): void {
  pairing.byKey((entry) => entry.isLabelled && `${gaps.get(entry)}`, areEquallyMany);
}

function pairTexts(pairing: Pairing<Entry>, gaps: Map<Entry, number>): void {
  const wordingOf = ({ text }: Entry): string => readValues(text).rest;
  pairing
    .byKey(({ label, text }) => label && `${label} ${phraseOf(text)}`)
    .byKey(({ label, slot }) => label && `${label} ${slot}`, areEquallyMany)
    .byKey(({ label }) => label, areEquallyMany)
    .byKey(({ text }) => text)
    .byKey(({ text }) => withoutClocks(text))
    .byKey((entry) => `${gaps.get(entry)} ${wordingOf(entry)}`, areEquallyMany);
  dropRegrouped(pairing, gaps);
  pairing
    .bySimilarity((entry) => wordsIn(entry.text).map((word) => `${gaps.get(entry)} ${word}`), 0.5)
    .bySimilarity((entry) => wordsIn(wordingOf(entry)), 0.7)
    .byKey((entry) => `${gaps.get(entry)} ${entry.slot} ${entry.label}`)
    .byKey((entry) => `${gaps.get(entry)} ${entry.slot}`, areEquallyMany)
    .byKey((entry) => `${gaps.get(entry)}`, areEquallyMany);
}

/** A restyled page may split a line in two, or join lines. Such lines are neither lost nor added. */
function dropRegrouped({ lost, added }: Pairing<Entry>, gaps: Map<Entry, number>): void {
  const heads = Map.groupBy(added, (entry) => gaps.get(entry));
  for (const [gap, befores] of Map.groupBy(lost, (entry) => gaps.get(entry))) {
    const afters = heads.get(gap) ?? [];
    if (befores.length === afters.length || befores.length + afters.length > 200) continue;
    const [before = '', after = ''] = [befores, afters].map((side) =>
      [phraseOf(side.map(({ text }) => text).join(' ')), phraseOf(side.flatMap(piecesOf).join(' '))].join(' '),
    );
    const isKept = (entry: Entry, other: string): boolean =>
      [entry.text, piecesOf(entry).join(' ')].some((text) => hasPhrase(other, phraseOf(text)));
    const kept = befores.filter((entry) => isKept(entry, after) || becameFields(entry, afters));
    if (kept.length === 0) continue;
    for (const entry of kept) lost.delete(entry);
    const keptText = kept.length === befores.length ? before : phraseOf(kept.map(({ text }) => text).join(' '));
    for (const entry of afters) if (isKept(entry, keptText)) added.delete(entry);
  }
}

/** Whether each part of a line is now a labelled value, as "from carol" is in "Requester: carol". */
function becameFields(line: Entry, afters: Entry[]): boolean {
  const parts = piecesOf(line).flatMap((piece) => piece.split(/ [·•|–—] |[,;] /));
  const holds = (part: string, { text, isLabelled }: Entry): boolean => {
    const ownWords = wordsIn(part).filter((word) => !wordsIn(text).includes(word));
    const mayBeLabel = isLabelled === true && ownWords.length === 1 && !/\d|^not?$/.test(ownWords.join(''));
    return hasPhrase(phraseOf(text), phraseOf(part)) || (mayBeLabel && hasPhrase(phraseOf(part), phraseOf(text)));
  };
  return parts.length > 1 && parts.every((part) => afters.some((after) => holds(part, after)));
}

function pairControls(pairing: Pairing<Entry>, gaps: Map<Entry, number>): void {
  const isAnonymous = ({ kind, name }: Entry): boolean => kind !== 'field' || !name;
  pairing
    .byKey((entry) => entry.name && `${entry.name} ${choiceOf(entry)} ${entry.text}`)
    .byKey((entry) => entry.name && `${entry.name} ${choiceOf(entry)}`)
    .byKey(({ text, address }) => address && `${canonical(address)} ${text}`)
    .byKey(({ text, label }) => text && `${label} ${withoutClocks(text)}`)
    .byKey(({ address }) => address && canonical(address))
    .byKey(({ text }) => withoutClocks(text))
    .byKey(({ name }) => name, areEquallyMany)
    .byKey((entry) => isAnonymous(entry) && `${gaps.get(entry)} ${entry.slot}`, areEquallyMany)
    .bySimilarity((entry) => (isAnonymous(entry) ? wordsIn(entry.text) : []), 0.5)
    .byKey((entry) => entry.type === 'submit' && `${gaps.get(entry)}`, areEquallyMany)
    .byKey((entry) => isAnonymous(entry) && entry.kind !== 'link' && `${gaps.get(entry)}`, areEquallyMany);
}
