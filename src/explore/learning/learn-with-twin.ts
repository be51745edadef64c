// Learns what needs a second record: that a search tells the two apart, and that a delete takes only one.
import { confirms } from '../../compare/flows/press-for-real.ts';
import type { Step } from '../../flows/files/steps.ts';
import { type Passage, stepsOf } from '../forms/get-through.ts';
import { deletes } from '../forms/safety.ts';
import { entered, MARKS, MARKUP } from '../forms/values.ts';
import type { Pressable, Screen } from '../reading/screen.ts';
import { TryOut } from '../try-out.ts';
import { inWords, Lesson } from '../writing/lesson.ts';
import { movedFigures } from './figures.ts';
import { controlsOf, type Place, type Places, rowOf, searchFor } from './places.ts';
import { brokenLesson, type Subject } from './subject.ts';

const OWN = { mark: MARKS.own, round: 0 };
const TWIN = { mark: MARKS.twin, round: 0 };
const MAX = { searches: 4, deletes: 2 };
const NO_MARKUP: Step = { expect: 'absent', target: { css: 'i[onclick="{unique}"]', in: { css: 'html' } } };

type Listed = Places & { list: Place };

export async function learnWithTwin(subject: Subject, passage: Passage, places: Listed): Promise<Lesson[]> {
  const { context, noun } = subject;
  const listWay = places.list.way.map((step) => (step.fill ? { ...step, value: '{unique}' } : step));
  const withMarkup = stepsOf(passage, TWIN, (value, { kind, field }) =>
    kind === 'phrase' && field.type === 'text' && (field.limits.maxLength ?? Infinity) > 60
      ? `${value} ${MARKUP}`
      : value,
  );
  // The app may refuse markup.
  for (const twin of [withMarkup, stepsOf(passage, TWIN)]) {
    const both = [...twin, ...stepsOf(passage, OWN)];
    await using tryOut = await TryOut.open(context, both);
    const screen = await tryOut.screenAfter([...both, ...listWay]);
    const [ownRow, twinRow] = [MARKS.own, MARKS.twin].map((mark) => screen && rowOf(screen, mark)?.target);
    if (!screen || !ownRow || !twinRow) continue;
    const start = (verb: string, title: string): Lesson =>
      new Lesson(verb, title).do(`Add a new ${noun}, and a second one.`, both);
    const seesTwin: Step = { expect: 'visible', target: twinRow };
    const lessons: Lesson[] = [];

    if (screen.hasTypedMarkup) {
      const lesson = new Lesson('markup-in', `Markup in a ${noun} is shown as text`).do(
        `Add a new ${noun} with markup in its text.`,
        twin,
      );
      lessons.push(
        Object.assign(lesson.expect('the list shows the markup as text.', [...listWay, seesTwin, NO_MARKUP]), {
          finding: 'error',
        }),
      );
    }
    const escaped = twin === withMarkup && !screen.hasTypedMarkup ? [NO_MARKUP] : [];

    const search = start('search', `A search finds the right ${noun}`);
    for (const entry of passage.pages
      .flatMap(({ entries }) => entries)
      .filter((one) => entered(one, OWN)?.includes(OWN.mark))
      .slice(0, MAX.searches)) {
      const steps = [...listWay.slice(0, 1), ...(searchFor(screen, `${entered(entry, OWN)}`) ?? [])];
      const found = screen.search && (await tryOut.screenAfter(steps));
      const row = found && rowOf(found)?.target;
      if (row && !rowOf(found, MARKS.twin))
        search
          .do(`Search for the second one's ${inWords(entry.field.label)}.`, steps)
          .expect('only that one is found.', [
            { expect: 'visible', target: row },
            { expect: 'absent', target: twinRow },
          ]);
    }
    if (search.hasExpectation) lessons.push(search);

    const known = tryOut.faults.length;
    const removal = await findRemoval(tryOut, places, listWay);
    if (removal && tryOut.faults.length > known)
      return [...lessons, brokenLesson('delete', `Delete a new ${noun}`, [...both, ...removal])];
    if (!removal) return lessons;
    const figures = await movedFigures(context, stepsOf(passage, OWN), listWay.slice(0, 1), removal);
    const lesson = start('delete', `Deleting a ${noun} removes only that one`)
      .do('Note the totals of the list.', figures?.before ?? [])
      .do('Delete the second one.', removal)
      .expect('the list has the first one, and not the second.', [
        ...listWay,
        seesTwin,
        { expect: 'absent', target: ownRow },
        ...escaped,
      ])
      .expect('the totals have moved with it.', figures?.after ?? []);
    return [...lessons, lesson];
  }
  return [];
}

/** The steps that delete the record, or that cause an error on the way. */
async function findRemoval(tryOut: TryOut, places: Listed, listWay: Step[]): Promise<Step[] | undefined> {
  for (const { way, screen } of controlsOf(places, deletes).slice(0, MAX.deletes)) {
    const steps = way.with(-1, { ...way.at(-1), dialog: 'accept' });
    const [{ writes }, known] = [tryOut, tryOut.faults.length];
    const asking = await tryOut.screenAfter(steps);
    const confirmation = asking && tryOut.writes === writes ? confirmationOn(asking, screen) : undefined;
    if (confirmation) steps.push({ click: confirmation.target });
    const after = asking && (await tryOut.screenAfter([...(confirmation ? steps.slice(-1) : []), ...listWay]));
    if (tryOut.faults.length > known || (after && !rowOf(after) && rowOf(after, MARKS.twin))) return steps;
  }
  return undefined;
}

function confirmationOn(asking: Screen, before: Screen): Pressable | undefined {
  const isNew = ({ name, hints }: Pressable): boolean =>
    !before.pressables.some((one) => one.name === name && one.hints === hints);
  // Dialogs come last in a page.
  return asking.pressables.findLast((one) => !one.isInLayout && !one.row && isNew(one) && confirms(one));
}
