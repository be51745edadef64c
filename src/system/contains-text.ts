import { plainText } from './plain-text.ts';

/** What may not come before a number's first digit, because it would be part of the number: "130", "1.30", "−30". */
const STARTS_EARLIER = String.raw`\d|\d[.,\x27’]|(?:^|[^\p{L}.])\.|−\p{Sc}?`;
/** A hyphen is a minus sign in "-30" and "-$30", but not in "INV-30" or in the range "10-30". */
const MINUS = String.raw`(?:^|[^\p{L}\d])[-–]\p{Sc}?`;
/** An amount with decimals is never the end of an id, so here a hyphen after a letter is a minus sign too. */
const MINUS_BEFORE_AMOUNT = String.raw`(?:^|\D)[-–]\p{Sc}?`;
/** French, among others, groups thousands with a no-break space. An ordinary space may just separate two numbers. */
const THOUSANDS_SPACE = String.raw`\d[\xa0\u202f]`;

/** Like `includes`, but a number matches only as a whole: "30.00" is not found in "130.00", "-30.00" or "30.001". */
export function containsText(text: string, wanted: string): boolean {
  return textPattern(wanted).test(plainText(text));
}

/** The pattern behind `containsText`. */
export function textPattern(wanted: string, flags = ''): RegExp {
  const text = plainText(wanted);
  return new RegExp(numberStart(text) + asPersonReads(text) + numberEnd(text), `u${flags}`);
}

/** Matches a text that reads just like `wanted`, with nothing before or after it. */
export function wholeTextPattern(wanted: string): RegExp {
  return new RegExp(String.raw`^[\s\p{DI}]*${asPersonReads(plainText(wanted))}[\s\p{DI}]*$`, 'u');
}

/**
 * Any white space matches any other, and an accent may be a character of its own. Invisible characters, which Unicode
 * calls "default ignorable" (`DI`), may stand anywhere.
 */
function asPersonReads(text: string): string {
  const patterns = [...text].map((character) => {
    if (/\s/.test(character)) return String.raw`\s[\s\p{DI}]*`;
    const decomposed = character.normalize('NFD');
    if (decomposed !== character) return `(?:${RegExp.escape(character)}|${RegExp.escape(decomposed)})`;
    return /\w/.test(character) ? character : RegExp.escape(character);
  });
  return patterns.join(String.raw`\p{DI}*`);
}

function numberStart(text: string): string {
  if (/^\p{Sc}\s?\d/u.test(text)) return String.raw`(?<!−|(?:^|\D)[-–])`;
  if (!/^\d/.test(text)) return '';
  const minus = /^\d+[.,]\d/.test(text) ? MINUS_BEFORE_AMOUNT : MINUS;
  const thousands = /^\d{3}(?!\d)/.test(text) ? [THOUSANDS_SPACE] : [];
  return `(?<!${[STARTS_EARLIER, minus, ...thousands].join('|')})`;
}

function numberEnd(text: string): string {
  if (/\d[.,]$/.test(text)) return String.raw`(?!\d)`;
  return /\d$/.test(text) ? String.raw`(?![.,\x27’]?\d|[\xa0\u202f]\d{3}(?!\d))` : '';
}
