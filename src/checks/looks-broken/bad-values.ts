// Finds `NaN` or `{{ name }}` in the place of a value, and leaves out sentences that only mention them.

import type { PageModel } from '../../browser/view/page-model.ts';
import type { Found } from '../page-check.ts';
import { type Suspect, suspectsIn } from './suspects.ts';

const NON_VALUE =
  /(?<![\w./=#@-])-?(?:NaN|undefined|null|Infinity|Invalid [Dd]ate(?:Time)?)(?![\w=(]|[.-][a-z])|\[object [A-Z]\w*\]|<nil>|<no value>/g;
/** Matches a raw object or a zero date, as printed by Python, Ruby, Java, .NET, PHP, Go or JavaScript. */
const DUMP =
  /<(?:bound method|function|QuerySet|[\w.]+ object at) .{0,120}>|#<[A-Z][\w:]+[: ].{0,120}>|\b(?:[a-z]+\.){2,}[A-Z][\w$]+@[\da-f]{6,8}\b|\bSystem\.[\w.]+(?:`\d|\[\])|Resource id #\d+|\b0xc000[\da-f]{6}\b|%!\w?\([^()]{1,80}\)|\[native code\]|\b0001-01-01[ T]00:00|\bNaN(?:[-/:.]NaN)+|\bNaN(?:ms|[smhd])\b|\b(?:undefined){2,}|\bNone None\b|[$€£]None\b/;
const PLACEHOLDER =
  /\{\{-? ?[\w.$][^{}]{0,60}\}\}|\{% ?\w[^%]{0,60}%\}|[$#%]\{[a-z_][\w.]*\}|<%[=-] ?\w[^%]{0,60}%>|%(?:\(\w+\)|\[\d\]|\d\$)[sdv]|(?<=\p{L}[,:]? )(?:%[sd]|\{(?:\d|[a-z]\w{2,})\})(?=$|[ .,!?])|^(?:%d|\{(?:\d|count)\})(?= \p{L})|\{\w+, (?:plural|select),|translation missing: [\w.]+|\[missing "[\w.]+" translation\]/gu;
/** Words typical of a manual or help text, where `null` or `{{ name }}` is probably mentioned on purpose. */
const EXPLAINS =
  /\b(use|using|write|type|insert|e\.g|such as|example|placeholder|variable|template|syntax|token|tag|pattern|format|default|return|means|replace|available|supported)s?\b/i;
/** Words typical of a bug report's title, such as "Total shows NaN". `TALKS_ABOUT_IT` is for text outside titles. */
const REPORTS =
  /\b(fix(e[sd])?|bug|issue|shows?|(?<=.)showing|shown|displays?|prints?|reads?|says?|renders?|instead|why|when|if|is|are|was|not|handle|avoid|error)\b|#\d+|["“‘`]/i;
const TALKS_ABOUT_IT =
  /\b(fix(e[sd])?|bug|issue|shows?|(?<=.)showing|shown|displays?|prints?|reads|says|render(s|ed)?|instead|literal(ly)?|replaced|filled|why)\b|#\d+$/i;
/** Many tools show `null` or `Infinity` on purpose. */
const ALSO_A_WORD = /^-?(null|Infinity)$/;
const UNIT = /^((new |unread |open |more )?\p{L}\p{Ll}+s|[A-Z]{3}|[kKMGT]i?B|kg|km|ms|min|of|ago|left)\b/u;
const NO_UNIT = /^(was|has|values|errors|checks|variables|references|shows|appears)\b/i;
const GREETING = /\b(hello|hi|dear|welcome( back)?|good \w+),?$/i;
const LEADS_TO_A_VALUE = /\b(on|at|since|updated|created|due|version|total|price)$/i;
/** Text with more words than this is treated as prose that only mentions the suspect value. */
const MAX_WORDS = { aroundValue: 8, aroundPlaceholder: 20, inTitle: 3 };
const MAX_FOUND = 5;

export function badValues(model: PageModel): Found[] {
  const found = suspectsIn(model).flatMap((suspect): Found[] => {
    const [value, template] = [dumpIn(suspect) ?? nonValueIn(suspect), placeholderIn(suspect)];
    if (!value && !template) return [];
    const { text, label } = suspect;
    const what = value
      ? `The page shows ${value} where a value belongs`
      : 'The page shows a template that was not filled in';
    const where = text === value ? label && `, under "${label}"` : `: "${text}"`;
    // The rest of a line is often data, such as a name. So only the words before the value go into the key.
    const lead = text.slice(0, text.indexOf(value ?? '')).match(/\p{L}+(?=\P{L}*$)/u)?.[0] ?? '';
    return [{ kind: 'assertion', message: what + where, quote: text, key: `${what}: ${template ?? (label || lead)}` }];
  });
  return [...new Map(found.map((one) => [one.key, one])).values()].slice(0, MAX_FOUND);
}

function dumpIn({ text, isTitle, isAlsoCode }: Suspect): string | undefined {
  const rest = text.replace(DUMP, '');
  const isTalk = isAlsoCode || EXPLAINS.test(rest) || (isTitle ? REPORTS : TALKS_ABOUT_IT).test(rest);
  return isTalk ? undefined : DUMP.exec(text)?.[0];
}

function nonValueIn(suspect: Suspect): string | undefined {
  const { text, label, isAlsoCode } = suspect;
  if (EXPLAINS.test(label) && (isAlsoCode || /^(default|type|example|returns?)\b/i.test(label))) return undefined;
  const isAlone = !/\p{L}/u.test(text.replace(NON_VALUE, ''));
  const isMisplaced = ({ 0: word, index }: RegExpExecArray): boolean =>
    isAlone
      ? isWrongAlone(word, suspect)
      : isWrongBetween(text.slice(0, index).trim(), word, text.slice(index + word.length).trim(), suspect);
  return [...text.matchAll(NON_VALUE)].find(isMisplaced)?.[0];
}

function isWrongAlone(word: string, { text, label, isTitle, isAlsoCode }: Suspect): boolean {
  if (isAlsoCode || /["'“`]/.test(text)) return false;
  if (!ALSO_A_WORD.test(word)) return true;
  return !isTitle && (text !== word || (word === 'null' && label !== ''));
}

function isWrongBetween(before: string, word: string, after: string, suspect: Suspect): boolean {
  const { isTitle, isHeading = false, isAlsoCode } = suspect;
  const sentence = isTitle ? `${before} ${after}` : (before.split(/[.!·|]\s/).at(-1) ?? '');
  if (EXPLAINS.test(before) || REPORTS.test(sentence)) return false;

  const endsClause = /^($|[.,;!)|·/%€–-])/.test(after);
  const hasUnit = UNIT.test(after) && !NO_UNIT.test(after);
  if (/[$€£¥]$/.test(before) || /^[%€]/.test(after)) return endsClause || !isTitle;
  if (/[:：]$/.test(before)) return endsClause || (hasUnit && !isTitle);
  if (GREETING.test(before)) return endsClause;
  if (ALSO_A_WORD.test(word) || isAlsoCode) return false;
  if (/\b(by|as)$|\($/i.test(before)) return endsClause;
  // A capitalized unit after the value, as in "undefined Orders", means that a count is missing.
  if (before === '' && hasUnit && /^\p{Lu}\p{L}+$/u.test(after)) return true;
  if (isTitle || wordCount(`${before} ${after}`) > MAX_WORDS.aroundValue) return false;

  const isBesideNumber = /\d\W*(\w{2} )?$|\d (of|to)$/.test(before) || /^(of|to|\/) \d/.test(after);
  const isCount = hasUnit && (!/[.?]$/.test(after) || /\b(have|has)$/.test(before));
  const endsWithValue =
    endsClause &&
    (!/^(undefined|NaN)$/.test(word) || LEADS_TO_A_VALUE.test(before) || (isHeading && !/ing\b/.test(before)));
  return isBesideNumber || isCount || endsWithValue;
}

function placeholderIn({ text, label, isTitle, isAlsoCode, isAboutTemplates }: Suspect): string | undefined {
  const rest = text.replace(PLACEHOLDER, '');
  const isTalk =
    isAlsoCode ||
    isAboutTemplates ||
    EXPLAINS.test(`${label} ${rest}`) ||
    (isTitle ? REPORTS : TALKS_ABOUT_IT).test(rest);
  const isProse = wordCount(rest) > (isTitle ? MAX_WORDS.inTitle : MAX_WORDS.aroundPlaceholder);
  return isTalk || isProse ? undefined : text.match(PLACEHOLDER)?.[0];
}

function wordCount(text: string): number {
  return text.match(/\p{L}+/gu)?.length ?? 0;
}
