// A page's outline is the list of its parts. This file works out which parts are gone, and which are worth remembering.

import { z } from 'zod';
import { plainText } from '../system/plain-text.ts';
import { isSameUnmasked } from '../system/redactor.ts';

export const partSchema = z.object({
  /** Such as `navigation`, `heading`, `field` or `table`. */
  kind: z.string(),
  /** With numbers and dates masked. Empty where a part has no name. */
  name: z.string(),
  /** The ids of the parts around it, the outermost first. */
  within: z.array(z.string()).optional(),
  /** The tags that lead to it. `place`, `position` and `handle` recognise a part that has been reworded. */
  place: z.string().optional(),
  /** For a button, field or column: its index among the others of its kind in the same place. */
  position: z.number().optional(),
  /** For a button or field: its `name` attribute, id, test id or address. */
  handle: z.string().optional(),
  /** For the rows of a list: a selector that matches them, however few they are. */
  rows: z.string().optional(),
  /** For the values of a column: they are text, so a dash or an icon is no value. */
  isText: z.boolean().optional(),
});
export type Part = z.infer<typeof partSchema>;

const DATE_WORDS =
  /\b((mon|tues|wednes|thurs|fri|satur|sun)day|today|yesterday|jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may(?= \d)|(?<=\d )may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)\b/gi;

/** Such as `orders.page-title`. The name of a file or a host ends in a shorter word. */
const TRANSLATION_KEY = /^[a-z][\w-]*(\.[a-z][\w-]*)*\.[a-z][\w-]{4,}$/i;

/** These stand side by side, so a new one in the same place need not replace the old one. */
const SIDE_BY_SIDE = /^(button|field|column)/;

/** Several lists may stand under one heading, so their markup tells them apart. */
export function idOf({ kind, name, rows }: Part): string {
  return [kind, name && `"${name}"`, rows && `(${rows})`].filter(Boolean).join(' ');
}

/** A name without what changes by itself: dates, times and counts. */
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

/** The known parts that the page no longer has. A part that has only been reworded is not gone. */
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
  // Each added part can stand for only one of the known parts.
  const takeReworded = (part: Part): Part | undefined => {
    const index = added.findIndex((other) => isReworded(part, other, isBetweenSameNeighbours));
    return index < 0 ? undefined : added.splice(index, 1)[0];
  };
  return known.filter((part) => {
    const now = currentById.get(idOf(part)) ?? takeReworded(part);
    return !now || (part.isText && !now.isText);
  });
}

/** Groups the gone parts under the outermost one. So a lost form is one loss, and not one for each field. */
export function losses(gone: Part[]): Map<Part, Part[]> {
  const byId = new Map(gone.map((part) => [idOf(part), part]));
  return Map.groupBy(gone, (part) => byId.get(part.within?.find((id) => byId.has(id)) ?? '') ?? part);
}

/** Adds the parts that two passing sweeps in a row have seen. A known part is only dropped for its new wording. */
export function learn(known: Part[], previous: Part[], current: Part[]): Part[] {
  const added = without(without(current, known), without(current, previous));
  const seenOnce = without(current, [...known, ...added]);
  const reworded = without(without(known, current), goneParts(known, without(current, seenOnce)));
  // Where a part stands is kept up to date, so that it is still recognised if it is reworded later.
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

/** The key names no route, so that one change to the shared layout is one finding. */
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
  // A list whose markup has changed keeps its name, and so does a part whose name holds a secret.
  if (isSameUnmasked(plainText(other.name), plainText(part.name))) return true;
  // A field with no label is named after its `name` attribute.
  const hasLostItsLabel = other.kind === 'field' && other.name === other.handle;
  const isUntranslated = TRANSLATION_KEY.test(other.name) && !part.name.includes('.');
  if (hasLostItsLabel || isUntranslated || !isInSamePlace(part, other)) return false;
  if (!SIDE_BY_SIDE.test(part.kind) || part.place?.endsWith('[value]')) return true;

  if (part.kind === 'button' && shareAWord(part.name, other.name)) return true;
  // What stands in a row has no position, and is data.
  if (other.position === undefined) return false;
  return part.handle && other.handle ? part.handle === other.handle : isBetweenSameNeighbours(part, other);
}

// A stored field or column may have no `place`. Then its form or table has to be the same.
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
