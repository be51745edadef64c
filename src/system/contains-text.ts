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
  return textPattern(wanted).test(text);
}

/** The pattern behind `containsText`. Any white space in `wanted` matches any other. */
export function textPattern(wanted: string, flags = ''): RegExp {
  const text = wanted.trim();
  const words = text.split(/\s+/).map(RegExp.escape).join(String.raw`\s+`);
  return new RegExp(numberStart(text) + words + numberEnd(text), `u${flags}`);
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
