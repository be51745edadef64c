// A page's outline lists its parts, such as headings, buttons and tables. This file finds the parts that have
// disappeared, and decides which new parts to remember.

import { z } from 'zod';
import { plainText } from '../system/plain-text.ts';
import { isSameUnmasked } from '../system/redactor.ts';

export const partSchema = z.object({
  /** Such as `navigation`, `heading`, `field` or `table`. */
  kind: z.string(),
  /** The part's label, with numbers and dates masked. Empty if it has none. */
  name: z.string(),
  /** The ids of the parts that contain this part, the outermost first. */
  within: z.array(z.string()).optional(),
  /** The path of HTML tags to the element. `place`, `position` and `handle` identify a part whose label changed. */
  place: z.string().optional(),
  /** For a button, field or column: its index among the others of its kind in the same place. */
  position: z.number().optional(),
  /** For a button or field: its `name` attribute, id, test id or URL. */
  handle: z.string().optional(),
  /** For the rows of a list: a selector that matches them, however few they are. */
  rows: z.string().optional(),
  /** For a column's values: they are text, so cells with only a dash or an icon later count as empty. */
  isText: z.boolean().optional(),
});
export type Part = z.infer<typeof partSchema>;

const DATE_WORDS =
  /\b((mon|tues|wednes|thurs|fri|satur|sun)day|today|yesterday|jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may(?= \d)|(?<=\d )may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)\b/gi;

/** Matches an untranslated key such as `orders.page-title`. File and host names end in a shorter word. */
const TRANSLATION_KEY = /^[a-z][\w-]*(\.[a-z][\w-]*)*\.[a-z][\w-]{4,}$/i;

/** Kinds of part that have siblings, so a new one in the same container is not necessarily a renamed old one. */
const SIDE_BY_SIDE = /^(button|field|column)/;

/** A part's id, such as `button "Save"`. A list's id has its row selector, since lists can share a heading. */
export function idOf({ kind, name, rows }: Part): string {
  return [kind, name && `"${name}"`, rows && `(${rows})`].filter(Boolean).join(' ');
}

/** Masks dates, times and counts in a part's label, so that the label is the same from sweep to sweep. */
export function steadyName(name: string): string {
  const steady = name
    .replace(/\s*\([^()]*\d[^()]*\)/g, '')
    .replace(DATE_WORDS, '0')
    .replace(/\b[\da-f]{7,}\b|[#$€£]?\d+(st|nd|rd|th|k)?([\s.,:/-]+\d+(st|nd|rd|th)?)*( ?[ap]m\b)?/gi, (text) =>
      /\d/.test(text) ? '#' : text,
    )
    .replace(/(# (?:[a-z]+ )?[a-z]+)s\b/gi, '$1')
    .replace(/\s+/g, ' ')
    .replace(/ #$|[\s:*▲▼↑↓]+$/, '');
  return steady.trim().slice(0, 80).toWellFormed();
}

/** The known parts that the page no longer has. A part whose label merely changed does not count. */
export function goneParts(known: Part[], current: Part[]): Part[] {
  const currentById = new Map(current.map((part) => [idOf(part), part]));
  const added = without(current, known);
  const isBetweenSameNeighbours = (part: Part, other: Part): boolean =>
    known
      .filter(({ kind, place }) => kind === part.kind && place === part.place)
      .every((neighbour) => {
        const [was, is] = [neighbour.position, currentById.get(idOf(neighbour))?.position];
        if (was === undefined || is === undefined || part.position === undefined) return true;
        return Math.sign(was - part.position) === Math.sign(is - (other.position ?? 0));
      });
  // Each new part can be the renamed version of only one known part, so remove it from `added` once it is matched.
  const takeReworded = (part: Part): Part | undefined => {
    const index = added.findIndex((other) => isReworded(part, other, isBetweenSameNeighbours));
    return index < 0 ? undefined : added.splice(index, 1)[0];
  };
  return known.filter((part) => {
    const now = currentById.get(idOf(part)) ?? takeReworded(part);
    return !now || (part.isText && !now.isText);
  });
}

/** Groups missing parts under their outermost missing container, so a lost form is reported once, not per field. */
export function losses(gone: Part[]): Map<Part, Part[]> {
  const byId = new Map(gone.map((part) => [idOf(part), part]));
  return Map.groupBy(gone, (part) => byId.get(part.within?.find((id) => byId.has(id)) ?? '') ?? part);
}

/** The updated outline: adds parts seen in two passing sweeps in a row. Drops a part only if it was renamed. */
export function learn(known: Part[], previous: Part[], current: Part[]): Part[] {
  const added = without(without(current, known), without(current, previous));
  const seenOnce = without(current, [...known, ...added]);
  const reworded = without(without(known, current), goneParts(known, without(current, seenOnce)));
  // Update each part's stored position, so that the part is still recognised if it is renamed later.
  const previousById = new Map(previous.map((part) => [idOf(part), part]));
  const unchanged = current.filter((part) => Bun.deepEquals(part, previousById.get(idOf(part))));
  const unchangedById = new Map(unchanged.map((part) => [idOf(part), part]));
  const kept = without(known, reworded).map((part) => {
    const now = unchangedById.get(idOf(part));
    return now && (now.isText || !part.isText) ? now : part;
  });
  return [...kept, ...added].sort((a, b) => (idOf(a) < idOf(b) ? -1 : 1));
}

export function without(parts: Part[], others: Part[]): Part[] {
  const ids = new Set(others.map(idOf));
  return parts.filter((part) => !ids.has(idOf(part)));
}

/** The failure key for a missing part. It omits the route, so a change to a shared layout is a single finding. */
export function keyOfLoss(part: Part): string {
  return `Gone: ${idOf(part)}`;
}

export function describeLoss(part: Part): string {
  const { kind, name, rows, within = [] } = part;
  if (kind === 'styles') return "The page's CSS styles are missing";
  if (kind === 'written text') return "The page's main text is missing";
  if (kind.endsWith(' values'))
    return `The ${idOf({ kind: kind.replace(' values', ''), name })} had values, and has none`;
  if (kind === 'table rows' || kind === 'list rows') {
    const list = idOf({ kind: kind.replace(' rows', ''), name, rows: name ? undefined : rows });
    return `The ${list} had rows, and has none`;
  }
  const around = within.findLast((id) => id !== 'main content');
  return `The ${idOf(part)} is gone${around ? ` from the ${around}` : ''}`;
}

function isReworded(part: Part, other: Part, isBetweenSameNeighbours: (part: Part, other: Part) => boolean): boolean {
  if (other.kind !== part.kind) return false;
  // The same label means the same part. Its id can still differ, if a list's markup changed or a secret was masked.
  if (isSameUnmasked(plainText(other.name), plainText(part.name))) return true;
  // A field with no label is named after its `name` attribute.
  const hasLostItsLabel = other.kind === 'field' && other.name === other.handle;
  const isUntranslated = TRANSLATION_KEY.test(other.name) && !part.name.includes('.');
  if (hasLostItsLabel || isUntranslated || !isInSamePlace(part, other)) return false;
  if (!SIDE_BY_SIDE.test(part.kind) || part.place?.endsWith('[value]')) return true;

  if (part.kind === 'button' && shareAWord(part.name, other.name)) return true;
  // An element inside a table or list row has no `position`. It is row data, so it cannot be a renamed part.
  if (other.position === undefined) return false;
  return part.handle && other.handle ? part.handle === other.handle : isBetweenSameNeighbours(part, other);
}

// A stored field or column may have no `place`. In that case, compare the form or table that contains it.
function isInSamePlace(part: Part, other: Part): boolean {
  const containerOf = ({ kind, within }: Part): string | undefined => within?.at(kind.endsWith(' values') ? -2 : -1);
  return part.place
    ? part.place === other.place
    : SIDE_BY_SIDE.test(part.kind) && containerOf(part) === containerOf(other);
}

function shareAWord(one: string, other: string): boolean {
  const words = one.toLowerCase().split(' ');
  return other
    .toLowerCase()
    .split(' ')
    .some((word) => words.includes(word));
}
