// Finds patches that hard-code what the page should compute, such as a fixed total, or a placeholder for the content.
// In both cases, the page shows a new value, and the same value is a literal in the patch.
import type { ChangedFile } from '../../git/diff.ts';
import { cut } from '../../system/text.ts';
import { type CodeEdit, countMatches, editsByPlace } from './code-edits.ts';

/** The text that a fixed page shows with the patch applied, or that a fixed flow expects. */
export interface Shown {
  /** The lines of text that are new on the page. For a flow, the text of its steps. */
  texts: string[];
  /** The page has no data rows and very little text, so it may be only a placeholder. */
  isAlmostEmpty: boolean;
}

/** Matches code that computes something: a function call, a property access, or a template expression. */
const COMPUTATION = /\w\(|[\w)\]]\??\.[a-z_]|[{%]=?\s*[a-z_$]/gi;
/** Matches a check for missing data, such as `??`. Next to one, a text like "No orders yet" is a valid fallback. */
const TEST_FOR_MISSING_DATA =
  /(?<![\w<])![\w$(]|\?\?|\|\||\.(?:length|size|count)\b|\b(?:not|unless|else|null|undefined|None|nil|len|empty|isEmpty)\b/g;

const NUMBER = /(?<![\w.#[])\d+(?:[.,]\d+)*(?!\w)/g;
const CONTEXT_LENGTH = 40;
/** Matches the operator before a number in a calculation or comparison, such as `cents / 100`. */
const BEFORE_OPERAND = /(?:[*/%]\s*|\s[-+<>]\s|[=!<>]=\s*)$/;
const AFTER_OPERAND = /^\s*[*/]/;
/** Matches the code before a number that is assigned, returned or an element's whole text, as in `total = "$12.50"`. */
const BEFORE_WHOLE_VALUE = /(?:[=:?|>]|\breturn)\s*['"`]?\p{Sc}? ?$/u;
const AFTER_WHOLE_VALUE = /^ ?\p{Sc}?['"`]?[ \t]*(?:[;,:)}<\n]|$)/u;

/** A warning for each literal in the patch that seems to replace computed content. */
export function signsOfHardCoding(files: ChangedFile[], shown: Shown[]): string[] {
  const edits = editsByPlace(files);
  const shownNumbers = new Set(shown.flatMap(({ texts }) => texts.join('\n').match(NUMBER) ?? []).flatMap(spellings));
  const isOldText = (text: string): boolean => edits.some(({ before }) => before.includes(text));

  const flags = edits.flatMap((edit) => {
    const number = newConstants(edit).find((one) => spellings(one).some((digits) => shownNumbers.has(digits)));
    if (number) return `The patch may hard-code a value that should be computed: ${number}, in ${edit.path}.`;
    const text = shown.flatMap((page) => placeholders(edit, page)).find((one) => !isOldText(one));
    if (text)
      return `The patch may show a placeholder instead of the real content: "${cut(text, 70)}", in ${edit.path}.`;
    return [];
  });
  return [...new Set(flags)];
}

/** The number literals that the edit puts in place of a computation, or adds as a complete value (`total = 42`). */
function newConstants(edit: CodeEdit): string[] {
  const [oldNumbers, newNumbers] = [numbersIn(edit.before), numbersIn(edit.after)];
  const correctsAConstant = !oldNumbers.isSubsetOf(newNumbers);
  const replacesCode = dropsComputation(edit);
  return [...edit.after.matchAll(NUMBER)].flatMap(({ 0: number, index }) => {
    const left = edit.after.slice(Math.max(0, index - CONTEXT_LENGTH), index);
    const right = edit.after.slice(index + number.length, index + number.length + CONTEXT_LENGTH);
    if (oldNumbers.has(number) || BEFORE_OPERAND.test(left) || AFTER_OPERAND.test(right)) return [];
    if (replacesCode) return number;
    // A single digit is usually a legitimate default, as in `count ?? 0`.
    const isWholeValue = number.length > 1 && BEFORE_WHOLE_VALUE.test(left) && AFTER_WHOLE_VALUE.test(right);
    return isWholeValue && !correctsAConstant ? number : [];
  });
}

/** The page's new texts that the edit hard-codes unconditionally, in place of a computation or of the whole page. */
function placeholders(edit: CodeEdit, { texts, isAlmostEmpty }: Shown): string[] {
  const isFallback = countMatches(edit.after, TEST_FOR_MISSING_DATA) > countMatches(edit.before, TEST_FOR_MISSING_DATA);
  if (isFallback || !(isAlmostEmpty || dropsComputation(edit))) return [];
  return texts.filter((text) => /\p{L}{3}/u.test(text) && edit.after.includes(text));
}

function dropsComputation({ before, after }: CodeEdit): boolean {
  return countMatches(after, COMPUTATION) < countMatches(before, COMPUTATION);
}

function numbersIn(code: string): Set<string> {
  return new Set(code.match(NUMBER));
}

/** A number's digits, with and without trailing decimal zeros, so that 12.50 matches 12,50, 12.5 and 1250 cents. */
function spellings(number: string): string[] {
  const short = number.replace(/(?<=[.,]\d)0$|[.,]00?$/, '');
  return [number, short].map((one) => one.replace(/\D/g, ''));
}
