// Learns how a record is deleted: by a control of its own, or by a bulk action on the ticked rows.
import { mapTexts } from '../../flows/files/placeholders.ts';
import type { Step } from '../../flows/files/steps.ts';
import { deletes, mayPress } from '../forms/safety.ts';
import { MARKS } from '../forms/values.ts';
import type { Screen } from '../reading/screen.ts';
import type { TryOut } from '../try-out.ts';
import type { Lesson } from '../writing/lesson.ts';
import { lessonWith, NO_MARKUP, type Pair } from './pair.ts';
import type { Places } from './places.ts';
import { gone, lists, rowOf, shown } from './presence.ts';
import { pressThrough } from './press-through.ts';
import { findControls } from './record-controls.ts';
import { brokenLesson } from './subject.ts';
import { learnTotals } from './totals.ts';

const MAX_CONTROLS = 2;

/** Deletes the twin, and leaves the first record. */
export async function learnDelete(tryOut: TryOut, pair: Pair, places: Places): Promise<Lesson[]> {
  const { noun, listWay, screen, addTwin } = pair;
  const ownControls = (await findControls(tryOut, places, deletes)).map((control) => ({
    ...control,
    way: mapTexts(control.way, (text) => text.replaceAll(MARKS.own, MARKS.twin)),
  }));
  const inBulk = bulkDelete(pair, [MARKS.twin]);
  for (const { way, screen: before } of [
    ...ownControls.slice(0, MAX_CONTROLS),
    ...(inBulk ? [{ way: inBulk, screen }] : []),
  ]) {
    const { serverErrors } = tryOut;
    const removal = await pressThrough(tryOut, way, before);
    if (removal && tryOut.serverErrors.length > serverErrors.length)
      return [...learnTotals(pair), brokenLesson('delete', `Add and delete a ${noun}`, [...addTwin, ...removal])];
    const after = removal && (await tryOut.screenAfter(listWay));
    // A control outside the twin's row may have been the first record's own.
    const isInRow = way.some(({ click }) => click?.in?.has === MARKS.twin);
    if (removal && after && isInRow && lists(after, MARKS.twin) && !lists(after, MARKS.own))
      return [wrongDelete(pair, removal), ...learnTotals(pair)];
    const isGone = after && lists(after, MARKS.own) ? await gone(tryOut, MARKS.twin, rowOf(screen, MARKS.twin)) : [];
    // An app may keep the row, and mark it as deleted.
    const twinRow = rowOf(screen, MARKS.twin);
    const isMarked = after && isGone.length === 0 && (rowOf(after, MARKS.twin) ?? twinRow)?.text !== twinRow?.text;
    if (!removal || (isGone.length === 0 && !isMarked)) continue;
    const target = twinRow?.target;
    const [note, check]: [Step[], Step[]] = isMarked
      ? [[{ remember: 'row', target }], [{ expect: 'differs', of: 'row', target }]]
      : [[], isGone];

    const isEscaped = pair.hasMarkup && !screen.hasTypedMarkup;
    const lesson = lessonWith(pair, 'delete', `Deleting a ${noun} removes only that one`)
      .expect('the list has the second one.', [
        ...listWay,
        shown(MARKS.twin),
        ...(isEscaped ? [NO_MARKUP] : []),
        ...note,
      ])
      .do(
        'Delete it.',
        Bun.deepEquals(removal.slice(0, listWay.length), listWay) ? removal.slice(listWay.length) : removal,
      )
      .expect(`the list has the first one, and ${isMarked ? 'marks' : 'not'} the second.`, [
        ...listWay,
        shown(MARKS.own),
        ...check,
      ]);
    return [lesson, ...learnTotals(pair, removal, after)];
  }
  return learnTotals(pair);
}

function wrongDelete(pair: Pair, removal: Step[]): Lesson {
  const lesson = lessonWith(pair, 'lost-on-delete-of', `Deleting a ${pair.noun} keeps the others`);
  lesson.finding = 'warning';
  return lesson
    .do('Delete the second one.', removal)
    .expect('the list has the first one.', [...pair.listWay, shown(MARKS.own)]);
}

/** `tryOut` has no records yet. */
export async function learnBulkDelete(tryOut: TryOut, pair: Pair): Promise<Lesson[]> {
  const marks = [MARKS.own, MARKS.twin];
  const lesson = lessonWith(pair, 'bulk', `Deleting the ticked rows removes each ${pair.noun}`);
  const removal = await pressThrough(tryOut, [...lesson.steps, ...(bulkDelete(pair, marks) ?? [])], pair.screen);
  if (!removal || (await tryOut.firstFailing(pair.listWay))) return [];
  const areGone: Step[] = [];
  for (const mark of marks) areGone.push(...(await gone(tryOut, mark, rowOf(pair.screen, mark))));
  lesson
    .do('Tick both, and delete them.', removal.slice(lesson.steps.length))
    .expect('the list has neither.', [...pair.listWay, ...areGone]);
  return areGone.length === marks.length ? [lesson] : [];
}

/** The steps that tick the records' rows and ask to delete them. Undefined if the list has no such action. */
export function bulkDelete({ listWay, screen }: Pair, marks: string[]): Step[] | undefined {
  const boxes = marks.flatMap((mark) => rowOf(screen, mark)?.box ?? []);
  const action = bulkActionOn(screen);
  return action && boxes.length === marks.length
    ? [...listWay, ...boxes.map((check) => ({ check })), ...action]
    : undefined;
}

function bulkActionOn({ filters, pressables }: Screen): Step[] | undefined {
  for (const { target, options, hasButton } of filters) {
    const value = options.find((name) => deletes({ name, hints: '' }));
    if (value) return [{ select: target, value }, ...(hasButton ? [{ submit: target }] : [])];
  }
  const button = pressables.find(
    (one) => !one.row?.text.includes('{unique}') && one.sendsFields && deletes(one) && mayPress(one),
  );
  return button && [{ click: button.target }];
}
