// The last resort for a form whose values show nowhere: a page differs afterwards, or else the form gets an answer.
// Such a flow checks little by itself, but it gives `compare` the write.
import type { Step } from '../../flows/files/steps.ts';
import { type Passage, stepsOf } from '../forms/get-through.ts';
import type { Kind, Variant } from '../forms/values.ts';
import { TryOut } from '../try-out.ts';
import { inWords, Lesson } from '../writing/lesson.ts';
import { textsAt } from './fetching.ts';
import { routesNear } from './routes-near.ts';
import { type Learned, labelsOf, type Subject } from './subject.ts';

const MAX_ROUTES = { fetched: 12, rendered: 3 };
const PAGE = { css: 'body' };

/** `passages` are the ways in which the form has been sent with no complaint. */
export async function learnEffect(
  subject: Subject,
  passages: [Passage, ...Passage[]],
  variant: Variant,
  otherwise: Learned,
): Promise<Learned> {
  const [first] = passages;
  // An app may silently drop a text that has to name another record or a person.
  const others = subject.isEdit ? [] : (['id', 'email'] as const).flatMap((kind) => withTextsOf(kind, first));
  return (
    (await byFetching(subject, [...passages, ...others], variant)) ??
    (await byRendering(subject, first, variant)) ??
    otherwise
  );
}

async function byFetching(subject: Subject, passages: Passage[], variant: Variant): Promise<Learned | undefined> {
  const own = subject.setUp ? [] : [`${subject.way[0]?.goto}`];
  const near = [...new Set([...own, ...routesNear(subject, passages[0] as Passage)])].slice(0, MAX_ROUTES.fetched);
  await subject.context.resetData?.();
  await using tryOut = await TryOut.open(subject.context, subject);
  await tryOut.firstFailing(subject.way);
  const [once, before] = [await textsAt(tryOut, near), await textsAt(tryOut, near)];
  for (const passage of passages) {
    if (await tryOut.firstFailing(stepsOf(passage, variant))) continue;
    const after = await textsAt(tryOut, near);
    const index = after.findIndex((text, at) => text !== before[at] && once[at] === before[at]);
    const route = near[index];
    if (!route) continue;
    await using reset = await tryOut.afterReset(subject.way);
    await reset.firstFailing([{ goto: route }]);
    const [now] = await textsAt(reset, [route]);
    if (now === before[index]) return { outcome: 'through', lessons: [changesPage(subject, passage, variant, route)] };
    // A page that has changed once more may only show the time.
    const detail = `resetData did not undo what it changed on ${route}. Put that back by hand`;
    return now === after[index] ? { outcome: 'kept-off', detail, lessons: [] } : undefined;
  }
  return undefined;
}

async function byRendering(subject: Subject, passage: Passage, variant: Variant): Promise<Learned | undefined> {
  const routes = routesNear(subject, passage).slice(0, MAX_ROUTES.rendered);
  await subject.context.resetData?.();
  await using tryOut = await TryOut.open(subject.context, subject);
  for (const [index, goto] of routes.entries()) await tryOut.firstFailing([{ goto }, note(`page${index}`)]);
  const steps = stepsOf(passage, variant).toSpliced(-1, 0, note('form'));
  if (await tryOut.firstFailing(steps)) return undefined;
  const answer = await tryOut.firstHolding([differs('form')]);

  for (const [index, goto] of routes.entries())
    if (!(await tryOut.firstFailing([{ goto }])) && (await tryOut.firstHolding([differs(`page${index}`)])).length > 0)
      return { outcome: 'through', lessons: [changesPage(subject, passage, variant, goto)] };
  const lesson = lessonFor(subject, 'gets an answer').do(sendingOf(passage), steps).expect('the page changes.', answer);
  lesson.answerOnly = 'No page was found that shows what it saves.';
  const detail = 'only its answer is checked, since what it saves was found on no page';
  return lesson.hasExpectation ? { outcome: 'through', detail, lessons: [lesson] } : undefined;
}

function changesPage(subject: Subject, passage: Passage, variant: Variant, goto: string): Lesson {
  return lessonFor(subject, 'takes effect')
    .do(`Note what ${inWords(goto)} shows.`, [{ goto }, note('page')])
    .do(sendingOf(passage), stepsOf(passage, variant))
    .expect('that page shows something else.', [{ goto }, differs('page')]);
}

function withTextsOf(kind: Kind, { way, pages }: Passage): Passage[] {
  const changed = pages.map((page) => ({
    ...page,
    entries: page.entries.map((entry) =>
      entry.field.type === 'text' && /^(phrase|word)$/.test(entry.kind) ? { ...entry, kind } : entry,
    ),
  }));
  return Bun.deepEquals(changed, pages) ? [] : [{ way, pages: changed }];
}

function lessonFor({ noun, isEdit }: Subject, what: string): Lesson {
  return new Lesson(isEdit ? 'change' : 'add', `The form for a ${noun} ${what}`, { fromSeed: true });
}

function sendingOf(passage: Passage): string {
  return `Send the form with ${labelsOf(passage) || 'nothing entered'}.`;
}

function note(remember: string): Step {
  return { remember, target: PAGE };
}

function differs(of: string): Step {
  return { expect: 'differs', of, target: PAGE };
}
