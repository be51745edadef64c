// Learns which bad inputs a form refuses.
import type { Step } from '../../flows/files/steps.ts';
import { type Passage, sameForm, sendButtonsOf, stepsOf } from '../forms/get-through.ts';
import { type Entry, expectationOf, type Variant } from '../forms/values.ts';
import { ERRORS, type Form } from '../reading/screen.ts';
import type { TryOut } from '../try-out.ts';
import { inWords, Lesson } from '../writing/lesson.ts';
import { brokenLesson } from './subject.ts';

const MAX_REFUSALS = 5;

const COMPLAINT: Step = { expect: 'visible', target: { css: ERRORS, nth: 0 } };

interface BadInput {
  entry: Entry;
  value(valid: string): string;
  /** Completes "Send the form with …". */
  words: string;
}

/**
 * Only for a form that is gone or empty once it has been accepted, since one that still has its values was then
 * refused. `taken` is a record that the try-out has made already.
 */
export async function learnRefusals(
  tryOut: TryOut,
  noun: string,
  passage: Passage,
  taken?: Variant,
): Promise<Lesson[]> {
  const entries = passage.pages.at(-1)?.entries ?? [];
  const lesson = new Lesson('refuse', `A new ${noun} with bad input is refused`, {
    answerOnly: 'The app refuses these inputs, so it stores nothing.',
  });
  const broken: Lesson[] = [];

  async function tryToSend(text: string, steps: Step[], { mark }: Variant, first: Step[] = []): Promise<void> {
    const keptIn = (form?: Form): Step[] =>
      form?.fields
        .filter(({ value, opener }) => value.includes(mark) && !opener)
        .flatMap(expectationOf)
        .slice(0, 1) ?? [];
    const before = await tryOut.screenAfter(steps.slice(0, -1));
    const filled = sameForm(before, { fields: entries.map(({ field }) => field) });
    const [button] = filled ? sendButtonsOf(filled) : [];
    if (button?.isDisabled) {
      const { css } = button.target;
      const disabled = await tryOut.firstHolding([
        { expect: 'visible', target: { ...button.target, css: `${css}:disabled` } },
      ]);
      if (disabled.length > 0 && keptIn(filled).length > 0)
        lesson.optionally(() =>
          lesson
            .do(text.replace(/^Send/, 'Fill in'), steps.slice(0, -1))
            .expect('it cannot be sent.', [...keptIn(filled), ...disabled]),
        );
    } else if (filled) {
      const { serverErrors } = tryOut;
      const after = await tryOut.screenAfter(steps.slice(-1));
      const kept = keptIn(sameForm(after, filled));
      // Some apps empty the form when they refuse. But a list may mark a record that it has accepted in red too.
      const isListed = after?.sightings.some(
        ({ text }) => text.includes(mark) && !after.errors.some((one) => one.includes(mark)),
      );
      const hasComplained =
        kept.length === 0 &&
        before?.errors.length === 0 &&
        after?.errors.length &&
        sameForm(after, filled) &&
        !isListed;
      const [what, signs] = hasComplained
        ? ['the app shows an error.', [COMPLAINT]]
        : ['the form stays, with what was typed.', kept];
      if (tryOut.serverErrors.length > serverErrors.length)
        broken.push(brokenLesson('bad-input-to', text.slice(0, -1), [...first, ...steps]));
      else lesson.optionally(() => lesson.do(`Add a new ${noun}.`, first).do(text, steps).expect(what, signs));
    }
  }

  // Each try has its own mark, since one that is accepted would make the next a duplicate.
  for (const [index, bad] of badInputsFor(entries).entries()) {
    const variant = { mark: `a${'defghijklm'[index]}{unique}`, round: 0 };
    const steps = stepsOf(passage, variant, (value, entry) => (entry === bad.entry ? bad.value(value) : value));
    if (lesson.items.length < 2 * MAX_REFUSALS) await tryToSend(`Send the form with ${bad.words}.`, steps, variant);
  }
  const again = taken && stepsOf(passage, taken);
  if (again) await tryToSend('Send the form again with the same values.', again, taken, again);
  return [...broken.slice(0, 1), ...(lesson.hasExpectation ? [lesson] : [])];
}

function badInputsFor(entries: Entry[]): BadInput[] {
  const input = (entry: Entry | undefined, words: string, value: BadInput['value']): BadInput[] =>
    entry ? [{ entry, value, words: words.replace('$', () => inWords(entry.field.label || entry.field.key)) }] : [];
  const ofKind = (...kinds: string[]): Entry[] => entries.filter(({ kind }) => kinds.includes(kind));
  const [, repeated] = entries.filter(({ field }) => field.type === 'password');
  const texts = entries.filter(({ field }) => /^(text|long)$/.test(field.type));
  const required = texts.find(({ field }) => field.isRequired) ?? texts[0];
  return [
    ...input(repeated, 'two different passwords', (valid) => `${valid}5`),
    ...input(ofKind('email')[0], 'no @ in $', (valid) => valid.replace('@', '.')),
    ...input(ofKind('whole', 'decimal')[0], 'a negative $', (valid) => `-${valid}`),
    ...input(required, 'nothing in $', () => ''),
    ...input(required, 'only a space in $', () => ' '),
    ...input(ofKind('date', 'slashed-date', 'dotted-date').at(-1), 'a $ long ago', (valid) =>
      valid.replace(/\d{4}/, '2001'),
    ),
    ...input(ofKind('whole', 'decimal')[0], 'zero in $', () => '0'),
    ...input(ofKind('digits')[0], 'too many digits in $', (valid) => valid.repeat(2)),
    ...input(
      ofKind('domain', 'url', 'word').find((entry) => texts.includes(entry)),
      'a space inside $',
      (valid) => `${valid} ?`,
    ),
  ];
}
