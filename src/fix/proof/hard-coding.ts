// Finds patches that write what the page should compute: a hard-coded total, or a placeholder in place of the content.
// The sign is the same for both: the page shows something new, and that very value stands in the patch as a constant.
import type { ChangedFile } from '../../git/diff.ts';
import { cut } from '../../system/text.ts';
import { type CodeEdit, countMatches, editsByPlace } from './code-edits.ts';

/** What one of the item's pages shows with the patch, or what one of its flows expects. */
export interface Shown {
  /** The lines that the page did not have before the patch, or the flow's steps. */
  texts: string[];
  /** The page failed before, and now holds no more than a few short lines. */
  isAlmostEmpty: boolean;
}

/** A call, a property access, or a value in a template. */
const COMPUTATION = /\w\(|[\w)\]]\??\.[a-z_]|[{%]=?\s*[a-z_$]/gi;
/** With one of these, a fixed text is a fallback for missing data, such as "No orders yet". */
const TEST_FOR_MISSING_DATA =
  /(?<![\w<])![\w$(]|\?\?|\|\||\.(?:length|size|count)\b|\b(?:not|unless|else|null|undefined|None|nil|len|empty|isEmpty)\b/g;

const NUMBER = /(?<![\w.#[])\d+(?:[.,]\d+)*(?!\w)/g;
const CONTEXT_LENGTH = 40;
/** A number in a calculation or a comparison, such as `cents / 100`, is no value for the page. */
const BEFORE_OPERAND = /(?:[*/%]\s*|\s[-+<>]\s|[=!<>]=\s*)$/;
const AFTER_OPERAND = /^\s*[*/]/;
/** An assigned or returned value, or all the text of an element. It may be in quotes and have a currency sign. */
const BEFORE_WHOLE_VALUE = /(?:[=:?|>]|\breturn)\s*['"`]?\p{Sc}? ?$/u;
const AFTER_WHOLE_VALUE = /^ ?\p{Sc}?['"`]?[ \t]*(?:[;,:)}<\n]|$)/u;

/** A flag for each constant of the patch that seems to stand in for real content. */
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

/** The numbers that the edit puts in place of a computation, or adds as a whole value. */
function newConstants(edit: CodeEdit): string[] {
  const [oldNumbers, newNumbers] = [numbersIn(edit.before), numbersIn(edit.after)];
  const correctsAConstant = !oldNumbers.isSubsetOf(newNumbers);
  const replacesCode = dropsComputation(edit);
  return [...edit.after.matchAll(NUMBER)].flatMap(({ 0: number, index }) => {
    const left = edit.after.slice(Math.max(0, index - CONTEXT_LENGTH), index);
    const right = edit.after.slice(index + number.length, index + number.length + CONTEXT_LENGTH);
    if (oldNumbers.has(number) || BEFORE_OPERAND.test(left) || AFTER_OPERAND.test(right)) return [];
    if (replacesCode) return number;
    // A single digit is usually an honest default, as in `count ?? 0`.
    const isWholeValue = number.length > 1 && BEFORE_WHOLE_VALUE.test(left) && AFTER_WHOLE_VALUE.test(right);
    return isWholeValue && !correctsAConstant ? number : [];
  });
}

/** The page's new texts that the edit writes whatever the data is, in place of a computation or of the whole page. */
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

/** The digits of a number, with and without the zeros that end its fraction. So 12.50 matches 12,50, 12.5 and 1250 cents. */
function spellings(number: string): string[] {
  const short = number.replace(/(?<=[.,]\d)0$|[.,]00?$/, '');
  return [number, short].map((one) => one.replace(/\D/g, ''));
}
