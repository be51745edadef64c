import type { Capture } from '../capture.ts';
import { canonical, patternOf } from './addresses.ts';
import { dataListsOf } from './data-lists.ts';
import { type List, listOf, piecesOf, textsOf } from './lists.ts';
import { addTo } from './lookups.ts';
import { addressRemover } from './normalize.ts';
import { RecordPages } from './record-pages.ts';
import { type Entry, isInLayout, type View, viewOf } from './view.ts';
import { differingParts, hasLetters, phraseOf, wordsIn } from './words.ts';

/** A column with at most this share of distinct values holds labels, such as statuses, and not names. */
const SHARE_OF_LABELS = 0.6;

/** What the base has shown so far, on any page and to any role. It helps to tell data from wording. */
export class BaseContent {
  readonly records = new RecordPages();
  /** For each path, the spots that vary by themselves, whatever the query or the action. */
  readonly noise = new Map<string, Set<string>>();
  readonly #data = new Set<string>();
  readonly #repeated = new Set<string>();
  readonly #menuLinks = new Set<string>();
  readonly #menuTexts = new Set<string>();
  readonly #placesOfRows = new Set<string>();
  /** For each phrase, the columns, selects and labels in which it was one of the values. */
  readonly #choices = new Map<string, Set<string>>();
  /** For each text, link and button, the roles that saw it: anywhere, and on each kind of page. */
  readonly #roles = new Map<string, Set<string>>();

  add(capture: Capture): void {
    if (capture.status >= 400 || capture.asksToSignIn) return;
    const view = viewOf(capture, addressRemover(capture.appUrl));
    for (const entry of view.entries) this.#addEntry(entry, view);
    const lists = dataListsOf(view, this);
    for (const list of lists) {
      this.#addColumns(list);
      for (const entry of list.rows.flatMap(textsOf)) this.#placesOfRows.add(placeOnPath(entry, view));
    }
    for (const group of view.groups) {
      const texts = listOf(group, view).rows.map(textsOf);
      if (texts.some(({ length }) => length > 1)) continue;
      for (const { text } of texts.flat()) this.#addChoice(`${patternOf(view.route)} ${group.slot}`, text);
    }
    const inRows = new Set(lists.flatMap(({ rows }) => rows.flatMap(({ entries }) => entries)));
    const outside = view.entries.filter((entry) => !entry.isHidden && !inRows.has(entry));
    for (const { place, value } of this.records.add(outside, view)) {
      this.#addData(value);
      this.#addChoice(place, value);
    }
  }

  /** Whether the text varied between the rows of a list or the pages of one kind, or was the value of a field. */
  isData(text: string): boolean {
    const phrase = phraseOf(text);
    return this.#data.has(phrase) && !this.#menuTexts.has(phrase);
  }

  /** Whether the text is a value that many records share, such as a status. The app may give it another label. */
  isRepeated(text: string): boolean {
    return this.#repeated.has(phraseOf(text));
  }

  /** Whether the two were values of one column, select or label, as "Open" and "Closed" are. */
  areAlternatives(one: string, other: string): boolean {
    const [places, others] = [this.#choices.get(phraseOf(one)), this.#choices.get(phraseOf(other))];
    return places !== undefined && others !== undefined && !places.isDisjointFrom(others);
  }

  /** Whether the entry is where this page lists records, when it has several. One record alone makes no list. */
  isInPlaceOfRow(entry: Entry, view: View): boolean {
    return this.#placesOfRows.has(placeOnPath(entry, view));
  }

  isMenuLink(address: string): boolean {
    return this.#menuLinks.has(address);
  }

  /** The other roles to which the base showed the entry on this kind of page, if it kept it from the view's role. */
  onlyShownTo(entry: Entry, { capture, route }: View): string[] {
    const name = nameOf(entry);
    const here = this.#roles.get(`${patternOf(route)} ${name}`) ?? new Set();
    const anywhere = entry.kind === 'button' ? here : this.#roles.get(name);
    return anywhere?.has(capture.role) ? [] : [...here].filter(Boolean).sort();
  }

  #addEntry(entry: Entry, { capture, route }: View): void {
    const { kind, text, address, label, state, type, options = [] } = entry;
    if (/^(text|link|button|field)$/.test(kind)) {
      for (const key of [nameOf(entry), `${patternOf(route)} ${nameOf(entry)}`]) addTo(this.#roles, key, capture.role);
    }
    if (kind === 'link' && address && isInLayout(entry)) {
      this.#menuLinks.add(address);
      if (!patternOf(address).includes(':id') && !/crumb/.test(entry.slot)) this.#menuTexts.add(phraseOf(text));
    }
    if (label && entry.isLabelled && /^(text|icon|image)$/.test(kind)) this.#addChoice(label, text);
    if (state?.value && /^(text|textarea|email|url|tel)$/.test(type ?? '')) this.#addData(phraseOf(state.value));
    for (const option of options) {
      if (option.value) this.#addChoice(`select ${entry.name}`, option.label);
    }
  }

  #addColumns({ rows, place }: List): void {
    const cells = rows.flatMap(({ entries }) =>
      entries
        .filter(({ kind }) => /^(text|icon|image)$/.test(kind))
        .flatMap((entry) =>
          piecesOf(entry).map((piece, index) => ({
            // Several lines may share a slot, as a row's "Edit" and "Delete" do.
            column: `${place} ${entry.kind} ${entry.label} ${entry.slot} ${index} ${countBefore(entries, entry)}`,
            isText: entry.kind === 'text',
            words: wordsIn(piece),
          })),
        ),
    );
    for (const [column, members] of Map.groupBy(cells, (cell) => cell.column)) {
      const values = differingParts(members.map(({ words }) => words));
      const phrases = members.map(({ words }) => words.join(' '));
      const distinct = new Set(values).size;
      const holdsLabels = distinct <= members.length * SHARE_OF_LABELS || (distinct === 2 && members.length > 2);
      const counts = Map.groupBy(phrases, (phrase) => phrase);
      for (const [index, value] of values.entries()) {
        const phrase = phrases[index] ?? '';
        const isShared = holdsLabels || (counts.get(phrase)?.length ?? 0) > 1;
        if (isShared) this.#repeated.add(value).add(phrase);
        if (distinct < 2) continue;
        if (members[0]?.isText) this.#addData(value);
        for (const choice of [value, phrase]) this.#addChoice(column, choice);
      }
    }
  }

  #addData(phrase: string): void {
    if (hasLetters(phrase)) this.#data.add(phrase);
  }

  #addChoice(place: string, text: string): void {
    if (hasLetters(text)) addTo(this.#choices, phraseOf(text), place);
  }
}

function placeOnPath({ slot, label, isLabelled }: Entry, { route }: View): string {
  return `${patternOf(route).split(' ')[0]} ${slot} ${isLabelled && label}`;
}

function nameOf({ kind, address, name, text }: Entry): string {
  if (!address) return `${kind} ${(kind === 'field' && name) || text}`;
  // A query may name a column by its position, which a new column takes over.
  return `${kind} ${canonical(address)} ${address.includes('?') ? text : ''}`;
}

/** How many of the row's earlier entries are in the same place as this one. */
function countBefore(entries: Entry[], entry: Entry): number {
  const earlier = entries.slice(0, entries.indexOf(entry));
  return earlier.filter(({ kind, slot, label }) => kind === entry.kind && slot === entry.slot && label === entry.label)
    .length;
}
