// Removes what always differs between two copies of an app: their addresses, and the tokens that each made up.

import { portOf } from '../../config/app-address.ts';
import type { Capture } from '../capture.ts';
import type { Side } from '../version.ts';

export const TOKEN = '[token]';
/** Matches the name of a field or parameter that holds a token, whatever its value looks like. */
export const TOKEN_NAME = /[cx]srf|token|nonce|sectok|sesskey|form_?key|^__[A-Z]+$/i;

/** Matches a word that is long enough to be a token. It may follow an escape such as `%2F`. */
const RUN = /(?:(?<![\w+%-])|(?<=%[\dA-F]{2}))[\w+-]{5,}/g;
const UUID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i;
const HASH = /(?<![a-z\d])(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,}(?![a-z\d])/i;
/** Matches words, perhaps joined or numbered, such as `OrderItem2` and `INV-0042`. */
const WORDS = /^(?:[A-Z]?[a-z]{2,}(?![a-z])|[A-Z]{2,}(?![A-Za-z])|\d+(?![A-Za-z\d])|[_+-])+$/;
/** Matches a key or a hash of which the page shows only the beginning. */
const MASKED_SECRET = /(?<![\w+/])[\w+/]{2,12}[*•]{4,}/g;
const LOOPBACK = /(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?::|%3A)\d+/gi;
const TIMESTAMP_IN_ADDRESS = /(?<=[=/?]|%3D|^)(?:1[5-9]|2[0-4])\d{8}(?:\d{3}|\.\d+)?(?=$|[&/#%])/g;

export type Normalize = (text: string) => string;

/** A token that both versions show is kept, so a link to the wrong one of several records still differs. */
export function normalizersOf(base: Capture, head: Capture): Record<Side, Normalize> {
  const withoutAddresses = addressRemover(base.appUrl, head.appUrl);
  const texts = { base: withoutAddresses(allTextOf(base)), head: withoutAddresses(allTextOf(head)) };
  const runs = { base: new Set(texts.base.match(RUN)), head: new Set(texts.head.match(RUN)) };
  const own = { base: runs.base.difference(runs.head), head: runs.head.difference(runs.base) };
  const inAddresses = new Set([base, head].flatMap(addressesOf).join(' ').match(RUN));
  const isRandom = (run: string): boolean => looksRandom(run) || (inAddresses.has(run) && looksLikeShortId(run));
  const lengths = new Set([...own.base, ...own.head].filter(isRandom).map(({ length }) => length));
  // By chance, a token may look less random than its counterpart. A short commit hash may have only digits.
  const mayBeRandom = (run: string): boolean =>
    (run.length >= 7 && /^[\da-f]+$/.test(run)) ||
    /\d[a-zA-Z]|[a-z][A-Z]/.test(run) ||
    (inAddresses.has(run) && /[A-Z]/.test(run));
  const isToken = (run: string): boolean => isRandom(run) || (lengths.has(run.length) && mayBeRandom(run));

  const ports = { base: barePort(base), head: barePort(head) };
  const showsPorts = ports.base.test(texts.base) && ports.head.test(texts.head) && !ports.base.test(texts.head);
  const normalizerOf = (side: Side): Normalize => {
    const tokens = new Set([...own[side]].filter(isToken));
    return (text) => {
      const plain = withoutAddresses(text)
        .replace(MASKED_SECRET, TOKEN)
        .replace(RUN, (run) => (tokens.has(run) ? TOKEN : run));
      return showsPorts ? plain.replace(ports[side], '[port]') : plain;
    };
  };
  return { base: normalizerOf('base'), head: normalizerOf('head') };
}

/** Turns the app's URLs into routes. Each version may name the other's address, if both have it in their settings. */
export function addressRemover(...appUrls: string[]): Normalize {
  const addresses = appUrls.flatMap((appUrl) => {
    const { host, port, pathname } = new URL(appUrl);
    const hosts = port ? [host, `localhost:${port}`, `127.0.0.1:${port}`] : [host];
    const urls = hosts.flatMap((one) => ['http', 'https'].map((scheme) => `${scheme}://${one}`));
    const all = [...urls.map((url) => url + pathname.replace(/\/$/, '')), ...urls, ...hosts];
    return [...all, ...all.map(encodeURIComponent)];
  });
  const longestFirst = addresses.sort((a, b) => b.length - a.length).map(RegExp.escape);
  const pattern = new RegExp(`(?:${longestFirst.join('|')})(?!\\w|\\.\\w)`, 'gi');
  return (text) => text.replace(pattern, '').replace(LOOPBACK, 'localhost');
}

/** Masks Unix times, which apps put into addresses and hidden fields to name a revision or to defeat a cache. */
export function withoutTimestamps(address: string): string {
  return address.replace(TIMESTAMP_IN_ADDRESS, TOKEN);
}

export function looksRandom(run: string): boolean {
  if (UUID.test(run) || HASH.test(run)) return true;
  const switches = run.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[a-zA-Z])/g)?.length ?? 0;
  return run.length >= 12 && switches >= Math.max(4, run.length / 6);
}

/** Such as `4VH8dQ`. */
export function looksLikeShortId(run: string): boolean {
  return /^[\w+-]{5,23}$/.test(run) && /[a-z]/.test(run) && /[A-Z]/.test(run) && !WORDS.test(run);
}

function addressesOf({ url, page }: Capture): string[] {
  const urls = [url, ...(page?.content.items ?? []).flatMap(({ address }) => address ?? [])];
  return urls.map((one) => one.replace(/%[\dA-F]{2}/g, ' '));
}

function barePort({ appUrl }: Capture): RegExp {
  return new RegExp(`(?<![\\w.,])${portOf(appUrl)}(?!\\w|[.,]\\d)`);
}

function allTextOf({ url, openedUrl, page, file, held, dialogs }: Capture): string {
  const items = (page?.content.items ?? []).flatMap(({ text, name, address, state, options = [] }) => [
    text,
    name,
    address,
    state?.value,
    ...options.map(({ value }) => value),
  ]);
  const requests = held.flatMap((request) => [request.url, request.body]);
  return [url, openedUrl, page?.title, file?.text, ...items, ...requests, ...dialogs].join('\n');
}
