import { plainText } from './plain-text.ts';

/** Regex for a prefix that makes a match part of another number: "30" must not match in "130", "1.30" or "−30". */
const STARTS_EARLIER = String.raw`\d|\d[.,\x27’]|(?:^|[^\p{L}.])\.|−\p{Sc}?`;
/** A hyphen is a minus sign in "-30" and "-$30", but not in "INV-30" or in the range "10-30". */
const MINUS = String.raw`(?:^|[^\p{L}\d])[-–]\p{Sc}?`;
/** Regex for a minus sign before a decimal amount. The hyphen is a minus in "Total-30.00", but not in "INV-30". */
const MINUS_BEFORE_AMOUNT = String.raw`(?:^|\D)[-–]\p{Sc}?`;
/** Regex for a digit and a no-break space, which groups thousands in French. A normal space separates numbers. */
const THOUSANDS_SPACE = String.raw`\d[\xa0\u202f]`;

/** Like `includes`, but a number matches only as a whole: "30.00" is not found in "130.00", "-30.00" or "30.001". */
export function containsText(text: string, wanted: string): boolean {
  return textPattern(wanted).test(plainText(text));
}

/** Builds the regular expression that `containsText` uses to find `wanted`. */
export function textPattern(wanted: string, flags = ''): RegExp {
  const text = plainText(wanted);
  return new RegExp(numberStart(text) + asPersonReads(text) + numberEnd(text), `u${flags}`);
}

/** Builds a regex that matches only a whole text that is one of `wanted`, ignoring spacing and invisible characters. */
export function wholeTextPattern(...wanted: string[]): RegExp {
  const any = wanted.map((text) => asPersonReads(plainText(text))).join('|');
  return new RegExp(String.raw`^[\s\p{DI}]*(?:${any})[\s\p{DI}]*$`, 'u');
}

/**
 * Regex source that matches `text` as it looks on screen: any white space matches any other, accents may be separate
 * characters, and invisible characters (Unicode's "default ignorable", `DI`) may appear anywhere.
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
