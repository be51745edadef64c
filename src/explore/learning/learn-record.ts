// Learns what holds for a form that makes a record.
import { sectionsOf } from '../../config/accounts.ts';
import type { Step } from '../../flows/files/steps.ts';
import { getThrough, type Passage, stepsOf } from '../forms/get-through.ts';
import { wordsIn } from '../forms/safety.ts';
import { type Entry, entered, MARKS } from '../forms/values.ts';
import type { Field, Screen } from '../reading/screen.ts';
import { TryOut } from '../try-out.ts';
import { inWords, Lesson } from '../writing/lesson.ts';
import { movedFigures } from './figures.ts';
import { learnEdit } from './learn-edit.ts';
import { learnRefusals } from './learn-refusals.ts';
import { learnWithTwin } from './learn-with-twin.ts';
import { expectationsOn, findPlaces, type Place, type Places } from './places.ts';
import { brokenLesson, type Learned, labelsOf, type Subject } from './subject.ts';

const OWN = { mark: MARKS.own, round: 0 };

export async function learnRecord(subject: Subject): Promise<Learned> {
  const { context, way, form, route, near, noun } = subject;
  const lessons: Lesson[] = [];
  let learned: Learned = { outcome: 'only-shows', lessons };
  // A choice such as "closed" may hide the new record from its list. So the second time, only texts are entered.
  for (const wants of [
    isWorthEntering,
    (field: Field) => isWorthEntering(field) && /^(text|long|email)$/.test(field.type),
  ]) {
    const sent = await getThrough(context, { way, form, round: 0, wants });
    if (sent.kind === 'only-shows') return learned;
    const add = stepsOf(sent.passage, OWN);
    if (sent.kind === 'stuck')
      return learned.outcome === 'through' ? learned : { outcome: 'stuck', detail: sent.reason, lessons };
    if (sent.kind === 'broken') {
      lessons.splice(0, 1, brokenLesson('add', `Add the ${noun}`, add));
      learned = { outcome: 'stuck', detail: `an error: ${sent.fault}`, lessons };
      continue;
    }

    const landedOn = sent.tryOut.address;
    const places = await placesAfter(sent.tryOut, route, near);
    const { landing, list, own } = places;
    if (landing || list || own) {
      lessons.push(...(await learnSaved(subject, sent.passage, places)));
      if (!sent.keepsForm) lessons.push(...(await learnRefusals(subject, sent.passage)));
      return { outcome: 'through', lessons };
    }
    learned = { outcome: 'through', detail: 'what it saves was found on no page', lessons };
    const lost = lostRecord(subject, sent.passage, sent.screen, landedOn);
    if (lost) learned = { ...learned, lessons: [...lessons, lost] };
  }
  return learned;
}

async function placesAfter(given: TryOut, route: string, near: string[]): Promise<Places> {
  await using tryOut = given;
  return await findPlaces(tryOut, route, near);
}

async function learnSaved(subject: Subject, passage: Passage, places: Places): Promise<Lesson[]> {
  const { context, noun } = subject;
  const { landing, list, own, edit, others } = places;
  const entries = passage.pages.flatMap((page) => page.entries);
  const add = stepsOf(passage, OWN);
  const addText = `Add a new ${noun} with ${labelsOf(passage) || 'the form as it is'}.`;
  const seenAt = (place: Place | undefined): Step[] => {
    const expectations = place ? expectationsOn(place.screen, entries, OWN) : [];
    return place && expectations.length > 0 ? [...place.way, ...expectations] : [];
  };
  const shown = [
    own ? undefined : landing,
    list,
    own,
    edit?.screen === own?.screen ? undefined : edit,
    ...others.slice(0, 2),
  ];

  const figures = list && (await movedFigures(context, [], list.way.slice(0, 1), add));
  const lesson = new Lesson('add', `A new ${noun} is saved with all its values`)
    .do('Note the totals of the list.', figures?.before ?? [])
    .do(addText, add)
    .expect('each value comes back wherever it shows, also after a reload.', [
      ...shown.flatMap(seenAt),
      ...(list ? await hiddenFromOthers(subject, add, list) : []),
    ])
    .expect('the totals have moved with it.', figures?.after ?? []);

  const made = { text: `Add a new ${noun}.`, steps: add, entries };
  return [
    ...(lesson.hasExpectation ? [lesson] : []),
    ...lostValues(subject, add, entries, places),
    ...(edit ? (await learnEdit({ ...subject, way: edit.way, form: edit.form }, made)).lessons : []),
    ...(list ? await learnWithTwin(subject, passage, { ...places, list }) : []),
  ];
}

/** Expectations that the other sections which have the same list do not see the new record there. */
async function hiddenFromOthers({ context }: Subject, add: Step[], list: Place): Promise<Step[]> {
  const { config, sessions, role } = context;
  const goto = list.way[0]?.goto;
  const hasList = (section: string): boolean => config.routes[section]?.some(({ path }) => path === goto) ?? false;
  const sections = sectionsOf(config).filter((one) => sessions.roleOf(one) !== role && hasList(one));
  const steps: Step[] = [];
  if (sections.length === 0 || list.way.length > 1) return steps;
  await using tryOut = await TryOut.open(context, add);
  if (await tryOut.firstFailing(add)) return steps;
  for (const as of sections.slice(0, 2)) {
    const screen = await tryOut.screenAfter([{ goto, as }]);
    if (screen?.sightings.length === 0 && !tryOut.isRefused)
      steps.push({ goto, as }, { expect: 'absent', target: { css: 'body', has: MARKS.own, in: { css: 'html' } } });
  }
  return steps;
}

/** A value counts as lost only if the record's own form has the same field, so that it is meant to come back. */
function lostValues({ noun }: Subject, add: Step[], entries: Entry[], { edit, list, own }: Places): Lesson[] {
  const lost = entries.flatMap((entry): Step[] => {
    const value = entered(entry, OWN);
    const field = edit?.form.fields.find(({ key }) => key === entry.field.key);
    const isShown = [list, own].some((place) => place && expectationsOn(place.screen, [entry], OWN).length > 0);
    return value?.includes(OWN.mark) && field?.value === '' && !isShown
      ? [{ expect: 'value', target: field.target, value }]
      : [];
  });
  if (!edit || lost.length === 0) return [];
  const lesson = new Lesson('lost-value-in', `A new ${noun} keeps every value`).do(`Add a new ${noun}.`, add);
  lesson.finding = 'warning';
  return [lesson.expect('its form shows the values that were typed.', [...edit.way, ...lost])];
}

/** A record counts as lost only if the page that followed has a table with a column for each typed text. */
function lostRecord({ noun }: Subject, passage: Passage, { columns }: Screen, goto: string): Lesson | undefined {
  const typed = passage.pages
    .flatMap(({ entries }) => entries)
    .filter((entry) => entered(entry, OWN)?.includes(OWN.mark));
  const hasColumn = ({ field }: Entry): boolean => columns.some((name) => wordsIn(name) === wordsIn(field.label));
  if (typed.length === 0 || !typed.every(hasColumn)) return undefined;
  const lesson = new Lesson('lost', `A new ${noun} is saved`).do(`Add a new ${noun}.`, stepsOf(passage, OWN));
  lesson.finding = 'warning';
  return lesson.expect(`${inWords(goto)} lists it.`, [{ goto }, { expect: 'text', value: OWN.mark }]);
}

function isWorthEntering({ type, value, key, label }: Field): boolean {
  const isFilledTime = /date|time/.test(`${type} ${wordsIn(key)}`) && value !== '';
  // Such a box removes a part of the record, or tells people about it.
  const hasSideEffect =
    type === 'checkbox' && /\b(delete|remove|clear|send|notif\w*|mail|watch\w*)\b/.test(wordsIn(`${key} ${label}`));
  return !isFilledTime && !hasSideEffect;
}
