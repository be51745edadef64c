// Tells an error message from a note that is only styled like one.

import { isIn } from '../../browser/view/page-model.ts';
import { SAYS_ERROR, SAYS_FORBIDDEN, SAYS_MISSING, SAYS_REFUSED } from '../../checks/looks-broken/phrases.ts';
import type { Entry } from './view.ts';
import { wordsIn } from './words.ts';

const SAYS_FAILED = new RegExp(
  [
    /\b(errors?|exception|fail(ed|ure)|unable|incorrect|wrong|denied|refused|rejected|timed out|unavailable)\b/,
    /\b(could|did|was|were) ?n[o'’]t\b|\bn[o'’]t (match|exist|found|valid|allowed|permitted)\b|n['’]t (match|exist)/,
    // "This cannot be undone" is a warning.
    /\bcan ?n?[o'’]t\b(?! be (undone|reversed|reverted|restored|recovered|changed|edited))/,
    /\bis required|\btoo (long|short|large|many)|\balready (exists|been taken|taken|in use)|\bhas expired/,
    /inv[aá]lid|fehl(er|geschlagen)|ungültig|erreur|échec|\berro(re)?\b|\bfout|mislukt|misslyck|błąd|ошибк|не удалось/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);
/** Elsewhere than in a form, a note may say these too. */
const ASKS_FOR_INPUT = /\b(must|should|enter|select|choose|provide)\b/i;

export function isErrorMessage(entry: Entry): boolean {
  const { kind, text, slot, isStyledAsError } = entry;
  if (kind !== 'text' || !isStyledAsError || isIn(entry, 'link', 'button') || wordsIn(text).length < 2) return false;
  // A class such as `danger` names a colour. In a form, `error` names a field's message, in any language.
  if (isIn(entry, 'form') && (/error|invalid/i.test(slot) || ASKS_FOR_INPUT.test(text))) return true;
  return [SAYS_FAILED, SAYS_ERROR, SAYS_REFUSED, SAYS_MISSING, SAYS_FORBIDDEN].some((says) => says.test(text));
}
