// Tells `NaN` or `{{ name }}` where a value belongs from a sentence about them.

import type { Suspect } from '../../browser/view/values.ts';
import type { Found } from '../page-check.ts';

const NON_VALUE =
  /(?<![\w./=#@-])-?(?:NaN|undefined|null|Infinity|Invalid [Dd]ate(?:Time)?)(?![\w=(]|[.-][a-z])|\[object [A-Z]\w*\]|<nil>|<no value>|%!\w\(/g;
const PLACEHOLDER =
  /\{\{-? ?[\w.$][^{}]{0,60}\}\}|\{% ?\w[^%]{0,60}%\}|[$#%]\{[a-z_][\w.]*\}|<%[=-] ?\w[^%]{0,60}%>|%\(\w+\)[sd]|translation missing: [\w.]+|\[missing "[\w.]+" translation\]/g;
const EXPLAINS =
  /\b(use|using|write|type|insert|e\.g|such as|example|placeholder|variable|template|syntax|token|tag|pattern|format|default|return|means|replace)s?\b/i;
const REPORTS =
  /\b(fix(e[sd])?|bug|issue|shows?|(?<=.)showing|shown|displays?|prints?|reads?|says?|renders?|instead|why|when|if|is|are|was|not|handle|avoid|error)\b|#\d+|["“‘`]/i;
const MAX_FOUND = 5;

export function badValues(suspects: Suspect[]): Found[] {
  const found = suspects.flatMap((suspect): Found[] => {
    const [value, template] = [nonValueIn(suspect), placeholderIn(suspect)];
    if (!value && !template) return [];
    const { text, label } = suspect;
    const what = value
      ? `The page shows ${value} where a value belongs`
      : 'The page shows a template that was not filled in';
    const where = text === value ? label && `, under "${label}"` : `: "${text}"`;
    // The rest of a line is often data, such as a name. So only the words before the value go into the key.
    const lead = text.slice(0, text.indexOf(value ?? '')).match(/\p{L}+(?=\P{L}*$)/u)?.[0] ?? '';
    return [{ kind: 'assertion', message: what + where, key: `${what}: ${template ?? (label || lead)}` }];
  });
  return [...new Map(found.map((one) => [one.key, one])).values()].slice(0, MAX_FOUND);
}

function nonValueIn(suspect: Suspect): string | undefined {
  const { text, label, isTitle, isAlsoCode } = suspect;
  if (EXPLAINS.test(label) && (isAlsoCode || /^(default|type|example|returns?)\b/i.test(label))) return undefined;
  return [...text.matchAll(NON_VALUE)].find(({ 0: word, index }) => {
    const [before, after] = [text.slice(0, index).trim(), text.slice(index + word.length).trim()];
    const rest = text.replace(NON_VALUE, '');
    // These two are also ordinary words, and `null` is a value in its own right in many tools.
    const isWord = /^-?(null|Infinity)$/.test(word);
    if (!/\p{L}/u.test(rest))
      return (
        !isAlsoCode &&
        !(isWord && (isTitle || (!label && rest === ''))) &&
        !/["'“`]/.test(rest) &&
        (word !== 'Infinity' || rest !== '')
      );
    if (EXPLAINS.test(before) || REPORTS.test(isTitle ? rest : (before.split(/[.!·|]\s/).at(-1) ?? ''))) return false;

    const endsClause = /^($|[.,;!)|·/%€–-])/.test(after);
    const hasUnit =
      /^((new |unread |open |more )?\p{Ll}+s|[A-Z]{3}|[kKMGT]i?B|kg|km|ms|min|of|ago|left)\b/u.test(after) &&
      !/^(is|was|has|as|values|errors|checks|shows|appears)\b/.test(after);
    if (/[$€£¥]$/.test(before) || /^[%€]/.test(after)) return endsClause || !isTitle;
    if (/[:：]$/.test(before)) return endsClause || (hasUnit && !isTitle);
    if (isWord || isAlsoCode) return /^(hello|hi|welcome( back)?),?$/i.test(before) && endsClause;
    if (/\b(hello|hi|dear|welcome( back)?|good \w+|by|as)[, ]*$/i.test(before) || /\($/.test(before)) return endsClause;
    if (isTitle || wordCount(rest) > 8) return false;
    const isBesideNumber = /\d\W*(\w{2} )?$|\d (of|to)$/.test(before) || /^(of|to|\/) \d/.test(after);
    const isNeverAWord = word !== 'undefined' && word !== 'NaN';
    return (
      isBesideNumber ||
      (hasUnit && !/[.?]$/.test(text)) ||
      (isNeverAWord && endsClause) ||
      (hasUnit && /\b(have|has)$/.test(before)) ||
      (endsClause && /\b(on|at|since|updated|created|due|version|total|price)$/i.test(before))
    );
  })?.[0];
}

function placeholderIn({ text, label, isTitle, isAlsoCode }: Suspect): string | undefined {
  const rest = text.replace(PLACEHOLDER, '');
  const isTalk =
    isAlsoCode ||
    EXPLAINS.test(`${label} ${rest}`) ||
    REPORTS.test(isTitle ? rest : rest.replace(/\b(is|are|was)\b/g, ''));
  return isTalk || wordCount(rest) > (isTitle ? 3 : 8) ? undefined : text.match(PLACEHOLDER)?.[0];
}

function wordCount(text: string): number {
  return text.match(/\p{L}+/gu)?.length ?? 0;
}
