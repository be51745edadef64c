// Learns what holds for a form that changes something: a record of the flow's own, a seeded one, or settings.
import { idsIn } from '../../config/address-parts.ts';
import type { Step } from '../../flows/files/steps.ts';
import { getThrough, leaves, type Passage, sameForm, stepsOf } from '../forms/get-through.ts';
import { guardsAccess, wordsIn } from '../forms/safety.ts';
import { type Entry, entered, expectationOf, kindsFor, MARKS } from '../forms/values.ts';
import type { Field, Form, Pressable } from '../reading/screen.ts';
import { Lesson } from '../writing/lesson.ts';
import { expectationsOn } from './places.ts';
import { brokenLesson, type Learned, labelsOf, type Subject } from './subject.ts';

/** The steps that make the record which is then edited. */
interface Made {
  text: string;
  steps: Step[];
  entries: Entry[];
}

/** One edit that the app has accepted, and the form when it was opened again. */
interface Edit {
  passage: Passage;
  steps: Step[];
  /** The expectations that the new values have come back. */
  saved: Step[];
  form: Form;
  cancel?: Pressable;
}

/** Without `made`, the form is that of existing data. */
export async function learnEdit(subject: Subject, made?: Made): Promise<Learned> {
  const { context, way, form, route, noun, reset } = subject;
  const setUp = made?.steps ?? [];
  const isSetting = !made && idsIn(route).length === 0;
  const mayChange = (field: Field): boolean =>
    field.type !== 'password' &&
    !/\b(delete|remove|clear|send|notif\w*)\b/.test(wordsIn(`${field.key} ${field.label}`)) &&
    !(/date|time/.test(`${field.type} ${wordsIn(field.key)}`) && field.value !== '') &&
    (made ? true : !guardsAccess(field) && (!isSetting || isPlainText(field)));
  const one =
    form.fields.filter(mayChange).find((field) => kindsFor(field)[0] === 'phrase' && field.value !== '') ??
    form.fields.filter(mayChange).find((field) => /^(text|long|email|tel)$/.test(field.type));

  const lessons: Lesson[] = [];
  if (!form.fields.some(mayChange))
    return { outcome: 'kept-off', detail: 'none of its fields is safe to change', lessons };
  let detail = 'a form that sends nothing';
  let isThrough = false;
  const edit = async (before: Step[], round: number, wants: (field: Field) => boolean): Promise<Edit | undefined> => {
    if (!made) await reset();
    const variant = { mark: MARKS.own, round };
    const sent = await getThrough(context, { way: [...setUp, ...before, ...way], form, round, wants });
    if (sent.kind === 'stuck') detail = sent.reason;
    if (sent.kind === 'broken') {
      detail = `an error: ${sent.fault}`;
      lessons.splice(
        0,
        1,
        Object.assign(brokenLesson('edit', `Change the ${noun}`, stepsOf(sent.passage, variant)), {
          fromSeed: made ? undefined : true,
        }),
      );
    }
    if (sent.kind !== 'accepted') return undefined;
    await using tryOut = sent.tryOut;
    isThrough = true;
    const screen = await tryOut.screenAfter(way);
    const again = sameForm(screen, form);
    const entries = sent.passage.pages.flatMap((page) => page.entries);
    const saved = screen ? expectationsOn(screen, entries, variant) : [];
    detail = 'what it saves did not come back in the form';
    const cancel = screen?.pressables.find((one) => leaves(one) && /^cancel/i.test(one.name) && !one.sendsFields);
    const passage = { ...sent.passage, way };
    return again && saved.length > 0
      ? { passage, steps: stepsOf(passage, variant), saved, form: again, cancel }
      : undefined;
  };

  const first = one && (await edit([], 1, ({ key }) => key === one.key));
  const others = form.fields.filter((field) => mayChange(field) && field.key !== one?.key);
  const second = others.length > 0 ? await edit(first?.steps ?? [], 2, mayChange) : undefined;
  const lesson = new Lesson(
    made ? 'edit' : 'change',
    `A change to ${made ? 'a new' : 'the'} ${noun} is saved, and changes nothing else`,
  );
  if (made) lesson.do(made.text, made.steps);
  else lesson.fromSeed = true;

  if (first) {
    const changed = first.passage.pages.flatMap(({ entries }) => entries.map(({ field }) => field.key));
    const stayed = first.form.fields.filter(
      ({ key, value }) => !changed.includes(key) && form.fields.some((old) => old.key === key && old.value === value),
    );
    const { before, after } = made ? ownValues(stayed, made) : seededValues(stayed, way);
    lesson
      .do('Note the other fields.', before)
      .do(`Change ${labelsOf(first.passage)}, and save.`, first.steps)
      .expect('the form has the new value, and the other fields are as they were.', [...way, ...first.saved, ...after]);
    cancelEdit(lesson, way, first);
  }
  if (second)
    lesson
      .do(`Change ${labelsOf(second.passage)}, and save.`, second.steps)
      .expect('the form has all the new values.', [...way, ...second.saved]);
  if (lesson.hasExpectation) return { outcome: 'through', lessons: [...lessons, lesson] };
  return { outcome: isThrough ? 'through' : 'stuck', detail, lessons };
}

/** Only what the flow has entered, or a choice, is the same on every day. */
function ownValues(fields: Field[], { entries }: Made): { before: Step[]; after: Step[] } {
  const isSteady = ({ key, type }: Field): boolean =>
    /^(checkbox|radio|select)$/.test(type) || entries.some(({ field }) => field.key === key);
  return { before: [], after: fields.filter(isSteady).slice(0, 25).flatMap(expectationOf) };
}

/** A seed may be random, or relative to today, so its values are remembered and not written down. */
function seededValues(fields: Field[], way: Step[]): { before: Step[]; after: Step[] } {
  const names = fields
    .filter(({ type, value }) => type !== 'password' && value !== '')
    .flatMap(({ target }) => target.field ?? []);
  if (names.length === 0) return { before: [], after: [] };
  const target = {
    css: names
      .slice(0, 25)
      .map((name) => `[name=${JSON.stringify(name)}]`)
      .join(', '),
  };
  return { before: [...way, { remember: 'fields', target }], after: [{ expect: 'unchanged', of: 'fields', target }] };
}

/** Adds items that type into the open form and cancel. The proof drops them if the value does not stay. */
function cancelEdit(lesson: Lesson, way: Step[], { passage, saved, cancel }: Edit): void {
  const [entry] = passage.pages[0]?.entries ?? [];
  const value = entry && entered(entry, { mark: MARKS.own, round: 3 });
  if (!cancel || !value?.includes(MARKS.own)) return;
  lesson
    .do('Type another value, and cancel.', [
      { fill: entry?.field.target, value },
      { click: cancel.target, dialog: 'accept' },
    ])
    .expect('the form still has the saved value.', [...way, ...saved]);
}

/** A setting that holds a format, a list or a code could break the whole app. */
function isPlainText({ type, value }: Field): boolean {
  return (
    /^(email|tel)$/.test(type) ||
    (/^(text|long)$/.test(type) && /^(\p{Lu}[\p{L}\s.,'’-]*|[\d -]{9,}|\S+@\S+)?$/u.test(value))
  );
}
