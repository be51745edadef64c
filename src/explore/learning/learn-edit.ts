// Learns what holds for a form that changes something: a record of the flow's own, a seeded one, or settings.
import type { Step } from '../../flows/files/steps.ts';
import type { Wants } from '../forms/choices.ts';
import { entriesOf, getThrough, leaves, type Passage, sameForm, stepsOf, stepsToUndo } from '../forms/get-through.ts';
import { guardsAccess, mayEnter } from '../forms/safety.ts';
import { entered, expectationOf, kindsFor, MARKS, OWN } from '../forms/values.ts';
import type { Field, Form, Pressable } from '../reading/screen.ts';
import { TryOut } from '../try-out.ts';
import { Lesson } from '../writing/lesson.ts';
import { learnEffect } from './learn-effect.ts';
import { expectationsOn } from './shown-values.ts';
import { brokenLesson, type Learned, labelsOf, type Subject } from './subject.ts';

/** One edit that the app has accepted, and the form when it was opened again. */
interface Edit {
  passage: Passage;
  steps: Step[];
  /** The expectations that the new values have come back. */
  saved: Step[];
  form: Form;
  cancel?: Pressable;
}

const MAX_CHECKED_FIELDS = 25;

/** Edits the record that `made` has added in this try-out. */
export async function learnEdit(tryOut: TryOut, subject: Subject, made: Passage): Promise<Lesson[]> {
  const { form, way, noun } = subject;
  const add = stepsOf(made, OWN);
  const one = firstToChange(form.fields.filter(isChangeable));
  const first = one && (await edit(tryOut, subject, 1, ({ key }) => key === one.key, add));
  // One optional text is cleared, since an app may take an empty value for no change.
  const cleared = form.fields.findLast(
    (field) => field !== one && !field.isRequired && field.value.includes(MARKS.own) && kindsFor(field)[0] === 'phrase',
  );
  const wants: Wants = (field) => (field.key === cleared?.key ? 'empty' : isChangeable(field));
  const second = form.fields.filter(isChangeable).length > 1 ? await edit(tryOut, subject, 2, wants, add) : undefined;

  // Only what the flow has entered, or a choice, is the same on every day.
  const isSteady = ({ key, type }: Field): boolean =>
    /^(checkbox|radio|select)$/.test(type) || entriesOf(made).some(({ field }) => field.key === key);
  const lesson = new Lesson('edit', `A change to a new ${noun} is saved, and changes nothing else`).do(
    `Add a new ${noun}.`,
    add,
  );
  const others = first && 'saved' in first ? untouched(form, first).filter(isSteady) : [];
  return lessonsOf(lesson, way, [first, second], others.flatMap(expectationOf));
}

/** Changes existing data. It changes one field first, and the others only once a reset is seen to undo that. */
export async function learnChange(subject: Subject): Promise<Learned> {
  const { context, form, way, noun } = subject;
  const mayChange = (field: Field): boolean => isChangeable(field) && !guardsAccess(field) && !holdsCode(field);
  const one = firstToChange(form.fields.filter(mayChange));
  if (!one) return { outcome: 'kept-off', detail: 'none of its fields is safe to change', lessons: [] };

  await using tryOut = await TryOut.open(context, subject);
  const first = await edit(tryOut, subject, 1, ({ key }) => key === one.key);
  if (!('saved' in first))
    return first.unseen
      ? await learnEffect(subject, [first.unseen], { mark: MARKS.own, round: 1 }, first)
      : { ...first, lessons: first.lessons.map(fromSeed) };
  await using again = await tryOut.afterReset(way);
  const now = sameForm(await again.screenAfter([...(subject.setUp ?? []), ...way]), form);
  const changed = entriesOf(first.passage).map(({ field }) => field);
  const valueIn = (among: Form | undefined, { key }: Field): string | undefined =>
    among?.fields.find((field) => field.key === key)?.value;
  if (
    changed.some((field) => valueIn(now, field) !== field.value && valueIn(now, field) === valueIn(first.form, field))
  ) {
    await again.firstFailing(stepsToUndo(first.passage));
    return {
      outcome: 'kept-off',
      detail: 'resetData does not undo what it saves. Its old value was put back',
      lessons: [],
    };
  }

  const second = form.fields.filter(mayChange).length > 1 ? await edit(again, subject, 2, mayChange) : undefined;
  // A seed may be random, or relative to today, so its values are remembered and not written down.
  const names = untouched(form, first).flatMap(
    ({ target, type, value }) => (type !== 'password' && value && target.field) || [],
  );
  const target = { css: names.map((name) => `[name=${JSON.stringify(name)}]`).join(', ') };
  const lesson = new Lesson('change', `A change in the ${noun} form is saved, and changes nothing else`);
  if (names.length > 0) lesson.do('Note the other fields.', [...way, { remember: 'fields', target }]);
  const others: Step[] = names.length > 0 ? [{ expect: 'unchanged', of: 'fields', target }] : [];
  return { outcome: 'through', isUndone: true, lessons: lessonsOf(lesson, way, [first, second], others).map(fromSeed) };
}

/** Sends the form and opens it again. `add` are the steps that have made the record. */
async function edit(
  tryOut: TryOut,
  { way, form, noun }: Subject,
  round: number,
  wants: Wants,
  add: Step[] = [],
): Promise<Edit | (Learned & { unseen?: Passage })> {
  const variant = { mark: MARKS.own, round };
  const sent = await getThrough(tryOut, { way, form, variant, wants });
  if (sent.kind === 'only-shows') return { outcome: 'only-shows', lessons: [] };
  if (sent.kind === 'stuck') return { outcome: 'stuck', detail: sent.reason, lessons: [] };
  const { passage } = sent;
  const steps = stepsOf(passage, variant);
  if (sent.kind === 'broken')
    return {
      outcome: 'stuck',
      detail: `an error: ${sent.fault}`,
      lessons: [brokenLesson('edit', `Change the ${noun}`, [...add, ...steps])],
    };
  const screen = await tryOut.screenAfter(way);
  const again = sameForm(screen, form);
  const saved = screen && again ? expectationsOn(screen, entriesOf(passage), variant, again) : [];
  const cancel = screen?.pressables.find((one) => leaves(one) && /^cancel/i.test(one.name) && !one.sendsFields);
  return again && saved.length > 0
    ? { passage, steps, saved, form: again, cancel }
    : { outcome: 'through', detail: 'what it saves did not come back in the form', lessons: [], unseen: passage };
}

/** Adds the two edits to the lesson. `others` expect that the first has left the other fields alone. */
function lessonsOf(lesson: Lesson, way: Step[], edits: (Edit | Learned | undefined)[], others: Step[]): Lesson[] {
  const [first, second] = edits.map((one) => (one && 'saved' in one ? one : undefined));
  // After the first edit the form is open already, unless a tab of it has been opened since.
  const isOpen = first && !first.saved.some(({ click }) => click);
  const fromOpen = (steps: Step[]): Step[] => steps.slice(isOpen ? way.length : 0);
  if (first) {
    lesson.do(`Change ${labelsOf(first.passage)}, and save.`, first.steps);
    // Remembered fields may change by themselves, as one that shows the time does.
    if (others.some(({ of }) => of))
      lesson
        .expect('the form has the new value.', [...way, ...first.saved])
        .optionally(() => lesson.expect('the other fields are as they were.', [...(isOpen ? [] : way), ...others]));
    else
      lesson.expect('the form has the new value, and the other fields are as they were.', [
        ...way,
        ...others,
        ...first.saved,
      ]);
    const [entry] = entriesOf(first.passage);
    const value = entry && entered(entry, { mark: MARKS.own, round: 3 });
    const { cancel, saved } = first;
    if (cancel && value?.includes(MARKS.own))
      lesson.optionally(() =>
        lesson
          .do('Type another value, and cancel.', [
            { fill: entry?.field.target, value },
            { click: cancel.target, dialog: 'accept' },
          ])
          .expect('the form still has the saved value.', [...way, ...saved]),
      );
  }
  if (second)
    lesson.optionally(() =>
      lesson
        .do(`Change ${labelsOf(second.passage)}, and save.`, fromOpen(second.steps))
        .expect('the form has the new values.', [...way, ...second.saved]),
    );
  const broken = edits.flatMap((one) => (one && 'lessons' in one ? one.lessons : []));
  return [...broken.slice(0, 1), ...(lesson.hasExpectation ? [lesson] : [])];
}

/** The fields that show at once, and that the edit has left as they were. */
function untouched({ fields }: Form, { form, passage }: Edit): Field[] {
  const isAsBefore = ({ key, value }: Field): boolean => fields.some((old) => old.key === key && old.value === value);
  const wasEntered = ({ key }: Field): boolean => entriesOf(passage).some(({ field }) => field.key === key);
  return form.fields
    .filter((field) => isAsBefore(field) && !wasEntered(field) && !field.opener)
    .slice(0, MAX_CHECKED_FIELDS);
}

function firstToChange(fields: Field[]): Field | undefined {
  const phrases = fields.filter((field) => kindsFor(field)[0] === 'phrase');
  return (
    phrases.find(({ value }) => value) ??
    phrases[0] ??
    fields.find(({ type }) => /^(text|long|email|tel|number)$/.test(type)) ??
    fields.find(({ type, options }) => type === 'checkbox' || options.length > 1)
  );
}

function isChangeable(field: Field): boolean {
  return field.type !== 'password' && mayEnter(field) && kindsFor(field).length > 0;
}

/** A format, a pattern or a path in existing data could break the whole app, and say nothing about this form. */
function holdsCode({ type, value }: Field): boolean {
  return type === 'text' && /[%$^\\{}<>|*]|^[./]/.test(value);
}

function fromSeed(lesson: Lesson): Lesson {
  lesson.fromSeed = true;
  return lesson;
}
