// Reads numbers as pages write them, such as "1.234,50 €" and "($1,234.50)".

/** Regex for the digits of one number. A normal space groups thousands only before a decimal comma. */
export const DIGITS = /(?:\d{1,3}(?:(?:['’\xa0\u202f]\d{3})+(?!\d)|(?: \d{3})+(?=,\d\d(?!\d)))|\d+)(?:[.,]\d+)*/u;

/** A symbol, a code or an abbreviation before an amount: "$", "R$", "CHF" or "kr.". */
const CURRENCY = String.raw`(?:\p{L}{0,3}\p{Sc}|\p{L}{1,3}\.?)\s?`;
/** A minus sign before the digits. With a space after it, a dash in the middle of a text only separates: "Total - $5". */
const LEADING_MINUS = new RegExp(String.raw`(?:(?:^|:\s?)[-−–]\s|[^\p{L}][-–]|^[-–]|−)(?:${CURRENCY})?$`, 'u');
const COMPACT = /^(?:[kKMB]|bn|\s(?:[kKM]|Tsd|Mio|Mrd|thousand|million|billion))(?!\p{L})|^[+万萬億亿만억]/u;

/** The ways to read `digits`, as plain decimals: "1,200" is "1200" or "1.200". There is none for "1.2.3". */
export function decimalsOf(digits: string): { withPoint?: string; withComma?: string } {
  const text = digits.replace(/[^\d.,]/g, '');
  const hasPoint = /^(\d+|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d+)?$/.test(text);
  const hasComma = /^(\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?$/.test(text);
  return {
    withPoint: hasPoint ? text.replaceAll(',', '') : undefined,
    withComma: hasComma ? text.replaceAll('.', '').replace(',', '.') : undefined,
  };
}

/**
 * The one number in a text, or else a phrase that says why there is none. `language` decides where both readings are
 * possible: "1.234" is over a thousand in German.
 */
export function numberIn(given: string, language: string): number | string {
  const text = withLatinDigits(given)
    .replace(/[\u2010-\u2012\ufe63\uff0d]/g, '-')
    .replace(/(?<![\p{L}\d.])\.(?=\d)/gu, '0.');
  const [match, ...others] = text.matchAll(new RegExp(DIGITS, 'gu'));
  if (!match) return 'has no number';
  if (others.length > 0) return `has ${others.length + 1} numbers`;
  const [before, after] = [text.slice(0, match.index), text.slice(match.index + match[0].length)];
  if (COMPACT.test(after)) return 'has only a rounded number';

  const { withPoint, withComma } = decimalsOf(match[0]);
  const decimal = hasDecimalComma(language) ? (withComma ?? withPoint) : (withPoint ?? withComma);
  if (!decimal) return 'has no number';
  const isAmount = decimal.includes('.') || /\p{Sc}/u.test(text);
  // "INV-30" and "Inbox (3)" are not negative, but "CHF-30.00" and "($3)" are.
  const isNegativeAmount =
    isAmount && (/\p{L}-$/u.test(before) || isInBrackets(before, after) || /^[-−](\s|$)/.test(after));
  return LEADING_MINUS.test(before) || isNegativeAmount ? -Number(decimal) : Number(decimal);
}

/** Accounts write a negative amount in brackets. "($5 left)" is a remark. */
function isInBrackets(before: string, after: string): boolean {
  const closing = /^\s?(?:\p{L}{0,3}\p{Sc}\p{L}{0,3}|\p{L}{1,3}\.?|%)?\)/u;
  return new RegExp(String.raw`\((?:${CURRENCY})?$`, 'u').test(before) && closing.test(after);
}

function hasDecimalComma(language: string): boolean {
  const [primary = ''] = /^[a-z]{2,3}(?:[-_][a-z]{2}\b)?/i.exec(language) ?? [];
  return new Intl.NumberFormat([primary.replace('_', '-') || 'en', 'en']).format(1.5).includes(',');
}

/** Unicode keeps each script's digits in a run from 0 to 9. */
function withLatinDigits(text: string): string {
  const latin = (digit: string): string => {
    const code = digit.codePointAt(0) ?? 0;
    let zero = code;
    while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero--;
    return `${(code - zero) % 10}`;
  };
  return text
    .replace(/\p{Nd}/gu, latin)
    .replaceAll('٫', '.')
    .replaceAll('٬', ',');
}
