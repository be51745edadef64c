// Helpers that compare the text of two pages.

import { purposeOf } from '../config/address-parts.ts';
import { steadyName } from '../results/outline.ts';

export function isAmong(texts: string[], known: string[]): boolean {
  return texts.every((text) => known.includes(text));
}

export function shareAmong(texts: string[], known: string[]): number {
  return texts.length === 0 ? 1 : new Set(texts).intersection(new Set(known)).size / new Set(texts).size;
}

/** Replaces whole words with `*`. A screen's text has its numbers masked, so `v1.2` also matches `v#`. */
export function withoutWords(text: string, words: string[]): string {
  const spellings = words.flatMap((word) => [word, steadyName(word)]).filter((word) => word !== '' && word !== '#');
  if (spellings.length === 0) return text;
  return text.replace(new RegExp(`(?<!\\w)(${spellings.map(RegExp.escape).join('|')})(?!\\w)`, 'gi'), '*');
}

/** Replaces the words of query parameter values in a text with `*`. `id=team:plan` also masks "team/plan.txt". */
export function withoutValues(text: string, parameters: [name: string, value: string][]): string {
  const values = parameters.filter(([name]) => purposeOf(name) !== 'screen').map(([, value]) => value);
  return withoutWords(text, values.join(' ').match(/\p{L}{2,}/gu) ?? []).replace(/\*(\W{0,3}\*)+/g, '*');
}
