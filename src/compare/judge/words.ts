// Treats texts as sequences of words, whatever their case and punctuation.

const WORD = /\p{Ideographic}|[-−]?\d+(?:[.,]\d+)*(?![\p{L}\d])|[\p{L}\p{M}\d]+/gu;
const MAX_PHRASE = 6;

export function wordsIn(text: string): string[] {
  return text.toLowerCase().match(WORD) ?? [];
}

/** The text's words, with single spaces between them. */
export function phraseOf(text: string): string {
  return wordsIn(text).join(' ');
}

export function hasPhrase(phrase: string, part: string): boolean {
  return ` ${phrase} `.includes(` ${part} `);
}

export function hasLetters(text: string): boolean {
  return /\p{L}/u.test(text);
}

/** Every run of a few words. */
export function phrasesIn(words: string[]): string[] {
  return words.flatMap((_, start) =>
    words.slice(start, start + MAX_PHRASE).map((_, length) => words.slice(start, start + length + 1).join(' ')),
  );
}

/** What is left of each list of words without the beginning and the end that all of them share. */
export function differingParts(lists: string[][]): string[] {
  const [first = []] = lists;
  const shortest = lists.reduce((least, { length }) => Math.min(least, length), first.length);
  let [start, end] = [0, 0];
  while (start < shortest && lists.every((words) => words[start] === first[start])) start++;
  while (start + end < shortest && lists.every((words) => words.at(-1 - end) === first.at(-1 - end))) end++;
  return lists.map((words) => words.slice(start, words.length - end).join(' '));
}

/** The share of their members that two sets have in common, from 0 to 1. */
export function overlap<Member>(one: Set<Member>, other: Set<Member>): number {
  let shared = 0;
  for (const member of one) if (other.has(member)) shared++;
  return (2 * shared) / (one.size + other.size || 1);
}
