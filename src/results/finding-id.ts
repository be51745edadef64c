import { createHash } from 'node:crypto';
import type { Failure } from './failure.ts';

const LETTERS_AND_DIGITS = /(?<![a-z\d])(?=[a-z]*\d[a-z]*\d)[a-z\d]{6,}(?![a-z\d])/gi;
const WORD = '(?=[a-z]*[aeiouy])(?![a-z]*[^aeiouy\\d\\W]{4})[a-z]{3,}';
/** Matches names that must not be masked as ids, such as `oauth2v1` and `sha256`, but not `order12`. */
const NAME_WITH_DIGITS = new RegExp(
  `^(?![a-f\\d]+$)(${WORD}\\d{1,3}(v\\d\\d?|${WORD}\\d?)|(base|sha|utf|aes|u?int|float)\\d{2,3})$`,
  'i',
);
/** Matches a decimal amount such as `30.00` or `-1,300.5`, but not the date `2.1.2027`. */
const AMOUNT = /-?(?<![\d.,])\d[\d.,]{0,20}[.,]\d\d?(?![.,]?\d)/g;
const QUOTED_NUMBER = /"[^\w"]{0,5}\d+[^\w"]{0,5}"/g;

/** Hashes a failure's key into a finding id. Users commit these ids, so they must match across sweeps and machines. */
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
  // The first release masked every word that contains digits, so compute that id too.
  const formerIds = new Set([findingId(formerKey), hashOf(formerKey, () => '#')]);
  formerIds.delete(id);
  return [id, ...formerIds];
}

/** Adds the route to the key of a generic failure, so that an HTTP 500 on two different pages is two findings. */
export function withPlace({ isGeneric, ...failure }: Failure, route: string): Failure {
  if (!isGeneric) return failure;
  // Finding ids mask numbers, so /orders/1 and /orders/2 share an id. They also drop query strings, which can select a
  // different page, so the `?` is replaced to keep the query.
  const key = `${failure.key} on ${route.replaceAll('?', ' ')}`;
  return { ...failure, key, formerKey: failure.key, ids: undefined };
}

/**
 * Hashes the text that a page showed, for a failure's `seen`. Ids, times and counters are ignored, since they vary
 * between runs. Amounts such as 30.00, and quoted numbers such as "3", do affect the hash.
 */
export function seenOf(text: string): string {
  const numbers = [...(text.match(AMOUNT) ?? []), ...(text.match(QUOTED_NUMBER) ?? [])];
  return sha256(`${findingId(text)} ${numbers}`);
}

// Hashes a key after masking hosts, ids, times and numbers. HTTP statuses stay, since 404 and 500 are different faults.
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

/** The argument for `approve`: the finding id, plus a hash of any screenshots so that newer ones are not approved. */
export function approvalIdOf(id: string, failures: Pick<Failure, 'seen'>[]): string {
  const pictures = failures.flatMap(({ seen }) => seen ?? []).sort();
  return pictures.length > 0 ? `${id}@${sha256(pictures.join())}` : id;
}

/** Normalizes a finding id that the user copied from a report: `[3FA9C2D1]` becomes `3fa9c2d1`. */
export function asFindingId(typed: string): string {
  return typed
    .trim()
    .toLowerCase()
    .replace(/^\[|\]$/g, '');
}
