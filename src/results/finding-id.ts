import { createHash } from 'node:crypto';
import type { Failure } from './failure.ts';

const LETTERS_AND_DIGITS = /(?<![a-z\d])(?=[a-z]*\d[a-z]*\d)[a-z\d]{6,}(?![a-z\d])/gi;
const WORD = '(?=[a-z]*[aeiouy])(?![a-z]*[^aeiouy\\d\\W]{4})[a-z]{3,}';
/** Such as `oauth2v1`, `base64decode` and `sha256`. A word that only ends in a number, as `order12` does, is an id. */
const NAME_WITH_DIGITS = new RegExp(
  `^(?![a-f\\d]+$)(${WORD}\\d{1,3}(v\\d\\d?|${WORD}\\d?)|(base|sha|utf|aes|u?int|float)\\d{2,3})$`,
  'i',
);
/** Such as `30.00` or `-1,300.5`, and not the date `2.1.2027`. */
const AMOUNT = /-?(?<![\d.,])\d[\d.,]{0,20}[.,]\d\d?(?![.,]?\d)/g;
const QUOTED_NUMBER = /"[^\w"]{0,5}\d+[^\w"]{0,5}"/g;

/** Stable from sweep to sweep and from machine to machine: teams commit these ids. */
export function findingId(key: string): string {
  const withoutSecrets = key.replaceAll('[secret]', '#');
  return hashOf(withoutSecrets, (text) => (NAME_WITH_DIGITS.test(text) ? text : '#'));
}

/** The finding's id, and then the ids that earlier releases gave the same fault. */
export function idsOf({
  key,
  formerKey = key,
  ids,
}: Pick<Failure, 'key' | 'formerKey' | 'ids'>): [string, ...string[]] {
  if (ids) return ids;
  const id = findingId(key);
  // The first release took every word with digits in it for an id.
  const formerIds = new Set([findingId(formerKey), hashOf(formerKey, () => '#')]);
  formerIds.delete(id);
  return [id, ...formerIds];
}

/** Adds the route to the key of a generic failure, so that an HTTP 500 on two different pages is two findings. */
export function withPlace({ isGeneric, ...failure }: Failure, route: string): Failure {
  if (!isGeneric) return failure;
  // The id masks record numbers, so /orders/1 and /orders/2 are one place. It would also drop a query, which can pick a page.
  const key = `${failure.key} on ${route.replaceAll('?', ' ')}`;
  return { ...failure, key, formerKey: failure.key, ids: undefined };
}

/**
 * A failure's `seen`, from the text that the page showed. Ids, times and counters differ between two runs with the same
 * fault, so they are left out. An amount such as 30.00 stays, and so does a number that is a whole quoted value.
 */
export function seenOf(text: string): string {
  const numbers = [...(text.match(AMOUNT) ?? []), ...(text.match(QUOTED_NUMBER) ?? [])];
  return sha256(`${findingId(text)} ${numbers}`);
}

// Masks what varies between two occurrences of one fault. Status codes stay, since 404 and 500 are two faults.
function hashOf(key: string, maskIfId: (text: string) => string): string {
  const normalized = key
    .replace(/https?:\/\/[^/\s"')]+/g, '')
    .replace(/\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b/gi, '#')
    .replace(/\b\d{4}-\d\d-\d\d([T ][\d:.]+Z?)?|\b\d\d?:\d\d(:\d\d)?( ?[ap]m)?/gi, '#')
    .replace(/\?[\w%-]+=[^\s"')]*/g, '')
    .replace(/\b\d+(\.\d+)? ?(ms|s)\b/g, '#')
    .replace(/[-.](?=[\w-]{0,7}[A-Z\d])[\w-]{8}(?=\.(m?js|css)\b)/g, '#')
    .replace(LETTERS_AND_DIGITS, maskIfId)
    .replace(/(?<!\b(?:HTTP|answered|status(?: of| code)?:?|error) #?)(?<![a-z\d])\d+(\.\d+)*/gi, '#')
    .replace(/\s+/g, ' ');
  return sha256(normalized.trim());
}

function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 8);
}

/** What `approve` takes for a finding. With the hash of its pictures, it cannot approve ones that were taken later. */
export function approvalIdOf(id: string, failures: Pick<Failure, 'seen'>[]): string {
  const pictures = failures.flatMap(({ seen }) => seen ?? []).sort();
  return pictures.length > 0 ? `${id}@${sha256(pictures.join())}` : id;
}

/** An id as a person copies it from a report, in brackets or not. */
export function asFindingId(typed: string): string {
  return typed
    .trim()
    .toLowerCase()
    .replace(/^\[|\]$/g, '');
}
