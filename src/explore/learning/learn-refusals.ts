// Learns which bad inputs a form refuses.
import type { Step } from '../../flows/files/steps.ts';
import { type Passage, sameForm, stepsOf } from '../forms/get-through.ts';
import { type Entry, expectationOf, MARKS } from '../forms/values.ts';
import { TryOut } from '../try-out.ts';
import { inWords, Lesson } from '../writing/lesson.ts';
import { brokenLesson, type Subject } from './subject.ts';

const OWN = { mark: MARKS.own, round: 0 };
const MAX_REFUSALS = 4;

interface BadInput {
  entry: Entry;
  value(valid: string): string;
  /** Completes "Send the form with …". */
  words: string;
}

/** Only for a form that is gone or empty once it has been accepted. One that still has its values was then refused. */
export async function learnRefusals({ context, noun }: Subject, passage: Passage): Promise<Lesson[]> {
  const entries = passage.pages.at(-1)?.entries ?? [];
  const lesson = new Lesson('refuse', `A new ${noun} with bad input is refused`);
  lesson.answerOnly = 'The app refuses these inputs, so it stores nothing.';
  const broken: Lesson[] = [];
  for (const bad of badInputsFor(entries).slice(0, MAX_REFUSALS)) {
    const steps = stepsOf(passage, OWN, (value, entry) => (entry === bad.entry ? bad.value(value) : value));
    await using tryOut = await TryOut.open(context, steps);
    const filled = sameForm(await tryOut.screenAfter(steps.slice(0, -1)), {
      fields: entries.map(({ field }) => field),
    });
    if (!filled || filled.buttons[0]?.isDisabled) continue;
    const known = tryOut.faults.length;
    const form = sameForm(await tryOut.screenAfter(steps.slice(-1)), filled);
    if (tryOut.faults.length > known)
      broken.push(brokenLesson('bad-input-to', `Send the form with ${bad.words}`, steps));
    const kept = form?.fields.find(({ value }) => value.includes(OWN.mark));
    const isRefused = kept && tryOut.faults.length === known && form?.fields.some(({ error }) => error);
    const expectations: Step[] = isRefused ? expectationOf(kept) : [];
    if (isRefused)
      lesson.do(`Send the form with ${bad.words}.`, steps).expect('the form stays, with what was typed.', expectations);
  }
  return [...broken.slice(0, 1), ...(lesson.hasExpectation ? [lesson] : [])];
}

function badInputsFor(entries: Entry[]): BadInput[] {
  const input = (entry: Entry | undefined, words: string, value: BadInput['value']): BadInput[] =>
    entry ? [{ entry, value, words: words.replace('$', () => inWords(entry.field.label || entry.field.key)) }] : [];
  const first = (...kinds: string[]): Entry | undefined => entries.find(({ kind }) => kinds.includes(kind));
  const [, repeated] = entries.filter(({ field }) => field.type === 'password');
  const required = entries.find(({ field }) => field.isRequired && /^(text|long)$/.test(field.type));
  return [
    ...input(repeated, 'two different passwords', (valid) => `${valid}5`),
    ...input(first('email'), 'no @ in $', (valid) => valid.replace('@', '.')),
    ...input(first('whole', 'decimal'), 'a negative $', (valid) => `-${valid}`),
    ...input(required, 'only a space in $', () => ' '),
    ...input(first('digits'), 'too many digits in $', (valid) => valid.repeat(2)),
  ];
}
