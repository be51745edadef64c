import { isIn } from '../../browser/view/page-model.ts';
import { patternOf, recordOf } from './addresses.ts';
import { piecesOf } from './lists.ts';
import { addTo } from './lookups.ts';
import type { Entry, View } from './view.ts';
import { differingParts, wordsIn } from './words.ts';

/** What the base showed on the pages of single records. What differs between `/orders/1` and `/orders/2` is data. */
export class RecordPages {
  /** For each kind of page, and for each entry on such pages, the records that showed it. */
  readonly #records = new Map<string, Set<string>>();
  /** For each place on a kind of page, what the first such page showed there. */
  readonly #firstSeen = new Map<string, { record: string; words: string[] }>();

  /** Takes a page's entries outside its lists. Returns the words in which it differs from another record's page. */
  add(entries: Entry[], view: View): { place: string; value: string }[] {
    if (!patternOf(view.route).includes(':id')) return [];
    const record = recordOf(view.route);
    for (const key of [kindOf(view), ...entries.map((entry) => keyOf(entry, view))]) addTo(this.#records, key, record);

    const texts = entries.filter(({ kind }) => kind === 'text');
    return [...Map.groupBy(texts, ({ slot, label }) => `${slot} ${label}`)].flatMap(([slot, members]) =>
      members.flatMap(piecesOf).flatMap((piece, index, { length }) => {
        const place = `${kindOf(view)} ${slot} ${index} of ${length}`;
        const words = wordsIn(piece);
        const first = this.#firstSeen.get(place) ?? { record, words };
        this.#firstSeen.set(place, first);
        const values = first.record === record ? [] : differingParts([first.words, words]);
        // A name often follows the record's number.
        return values.map((value) => ({ place, value: value.replace(/^[\d ]+/, '') }));
      }),
    );
  }

  /** Whether some pages of the view's kind showed the entry, and others did not. */
  varies(entry: Entry, view: View): boolean {
    const [all = 0, showing = 0] = [kindOf(view), keyOf(entry, view)].map((key) => this.#records.get(key)?.size);
    return showing > 0 && showing < all && !isIn(entry, 'layout', 'transient');
  }

  /** Whether the base showed the entry for other records, and never for this one. */
  isOfOthers(entry: Entry, view: View): boolean {
    return this.varies(entry, view) && !this.#records.get(keyOf(entry, view))?.has(recordOf(view.route));
  }
}

function kindOf({ capture, route }: View): string {
  return `${capture.role} ${patternOf(route)}`;
}

function keyOf({ kind, slot, label, text }: Entry, view: View): string {
  return [kindOf(view), kind, slot, label, text].join('\n');
}
