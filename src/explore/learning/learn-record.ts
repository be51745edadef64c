// Learns what holds for a form that makes a record. One record is made, and then searched for, edited and so on.
import { wordsOf } from '../../config/action-words.ts';
import { UNIQUE } from '../../flows/files/placeholders.ts';
import type { Step } from '../../flows/files/steps.ts';
import type { Wants } from '../forms/choices.ts';
import {
  type Accepted,
  entriesOf,
  getThrough,
  type Passage,
  sameForm,
  sendButtonsOf,
  stepsOf,
  stepsToUndo,
} from '../forms/get-through.ts';
import { guardsAccess, mayEnter, wordsIn } from '../forms/safety.ts';
import { isChoice, kindsFor, MARKS, OWN } from '../forms/values.ts';
import { saysNew } from '../naming.ts';
import type { Field, Form, Sighting } from '../reading/screen.ts';
import { TryOut } from '../try-out.ts';
import { Lesson } from '../writing/lesson.ts';
import { doubleSubmit } from './double-submit.ts';
import { hiddenFromOthers } from './hidden-from-others.ts';
import { bulkDelete, learnBulkDelete, learnDelete } from './learn-delete.ts';
import { learnChange, learnEdit } from './learn-edit.ts';
import { learnEffect } from './learn-effect.ts';
import { learnRefusals } from './learn-refusals.ts';
import { learnSearch } from './learn-search.ts';
import { lostRecord, lostValues } from './lost-data.ts';
import { faultsOfEscaping, makePair, type Pair } from './pair.ts';
import type { Place } from './place.ts';
import { findPlaces, type Places, withTwin } from './places.ts';
import { rowOf } from './presence.ts';
import { expectationsOn, holdsMark } from './shown-values.ts';
import { brokenLesson, type Learned, labelsOf, type Subject } from './subject.ts';

export async function learnRecord(subject: Subject): Promise<Learned> {
  const { context, noun } = subject;
  let learned: Learned = { outcome: 'only-shows', lessons: [] };
  let broken: Lesson[] = [];
  const unseen: Passage[] = [];
  let tries = fewerAndFewerFields(subject);
  for (let wants = tries.shift(); wants; wants = tries.shift()) {
    await using tryOut = await TryOut.open(context, subject);
    const sent = await getThrough(tryOut, { ...subject, variant: OWN, wants, makesRecord: true });
    if (sent.kind === 'only-shows') break;
    if (sent.kind === 'stuck') {
      if (learned.outcome === 'only-shows')
        learned = { outcome: 'stuck', detail: sent.reason, lacking: sent.lacking, lessons: [] };
      // Many values have been tried by now, so only the fewest fields are still worth a try.
      tries = sent.lacking || subject.form.fields.length < 3 ? [] : tries.slice(-1);
      continue;
    }
    tries = tries.filter((next) => entersLess(next, sent.passage));
    if (sent.kind === 'broken') {
      broken = [brokenLesson('add', `Add a new ${noun}`, stepsOf(sent.passage, OWN))];
      learned = { outcome: 'stuck', detail: `an error: ${sent.fault}`, lessons: broken };
      continue;
    }

    const landedOn = tryOut.address;
    const places = await findPlaces(tryOut, subject, sent, unseen.length > 0);
    // The form has changed a record that was there already, although it opened with nothing filled in.
    if (!subject.isRepeat && holdsMark(sameForm(await tryOut.screenAfter(subject.way), subject.form))) {
      await tryOut.firstFailing(stepsToUndo(sent.passage));
      await using _reset = await tryOut.afterReset(subject.way);
      return await learnChange(subject);
    }
    if (places.landing || places.list || places.own) {
      const saved = await learnSaved(tryOut, subject, sent, places);
      return { ...saved, lessons: [...broken, ...saved.lessons] };
    }
    const lessons = [...broken, ...lostRecord(noun, sent.passage, sent.screen, landedOn)];
    learned = { outcome: 'through', detail: 'what it saves was found on no page', lessons };
    unseen.push(sent.passage);
  }
  const [first, ...rest] = unseen;
  return first && learned.lessons.length === 0 ? await learnEffect(subject, [first, ...rest], OWN, learned) : learned;
}

async function learnSaved(tryOut: TryOut, subject: Subject, sent: Accepted, found: Places): Promise<Learned> {
  const { passage } = sent;
  const { list, own } = found;
  // With one record in it, a list may look like that record's own page.
  const likelyList = list ?? (own?.route.includes(UNIQUE) ? undefined : own);
  const made = likelyList && !subject.isRepeat ? await makePair(tryOut, subject.noun, passage, likelyList) : undefined;
  const pair = made && (list || rowOf(made.screen, MARKS.own)) ? made : undefined;
  const places = pair ? await withTwin(tryOut, found, pair.screen, subject) : found;
  const lessons = await learnAdd(tryOut, subject, passage, { ...found, edit: places.edit });
  if (!subject.isRepeat) lessons.push(...(await learnLife(tryOut, subject, sent, places, pair)));

  const way = (list ?? own)?.way.slice(0, 1);
  await using afterReset = await tryOut.afterReset(subject.way);
  const left = way && (await afterReset.screenAfter(list && !subject.setUp ? list.way : way));
  // Outside the rows, a list may repeat what was searched for. Any page may repeat a name that is in its address.
  const isStill = (old: Sighting): boolean => left?.sightings.some(({ text }) => text === old.text) ?? false;
  const isLeft = list
    ? left?.sightings.some(({ row, opener }) => row || opener)
    : own?.route.includes(UNIQUE)
      ? left?.forms.some(holdsMark) || (own.screen.sightings.length > 0 && own.screen.sightings.every(isStill))
      : Boolean(left?.sightings.length);
  return {
    outcome: 'through',
    lessons,
    isUndone: left && !isLeft,
    record: { add: stepsOf(passage, OWN), page: own && { way: own.way, route: own.route } },
    otherButtons: subject.isRepeat ? [] : otherButtonsOf(sent.form),
  };
}

async function learnAdd(
  tryOut: TryOut,
  { context, noun }: Subject,
  passage: Passage,
  places: Places,
): Promise<Lesson[]> {
  const { landing, list, own, edit, others } = places;
  let open: Step[] = [];
  const seenAt = (place: Place | undefined): Step[] => {
    const form = place?.screen === edit?.screen ? edit?.form : undefined;
    const expectations = place ? expectationsOn(place.screen, entriesOf(passage), OWN, form) : [];
    if (!place || expectations.length === 0) return [];
    // The record's page is opened from its list, which may be open already.
    const isOnTheWay = open.length > 0 && Bun.deepEquals(place.way.slice(0, open.length), open);
    const steps = place.way.slice(isOnTheWay ? open.length : 0);
    open = place.way;
    return [...steps, ...expectations];
  };
  const shown = [own && edit ? undefined : landing, list, own, edit?.screen === own?.screen ? undefined : edit];
  const hidden = list ? await hiddenFromOthers(tryOut, context, list) : [];
  const lesson = new Lesson('add', `A new ${noun} is saved with all its values`).do(
    `Add a new ${noun} with ${labelsOf(passage) || 'the form as it is'}.`,
    stepsOf(passage, OWN),
  );
  const alsoAt = (some: Place[]): void => {
    open = [];
    lesson.optionally(() => lesson.expect('it shows on related pages.', some.flatMap(seenAt)));
    open = [];
  };
  // Pages that need no click come first if they can, since one trial of the proof then serves for both items.
  const early = shown[0] ? [] : others.slice(0, 2).filter(({ way }) => way.length === 1);
  alsoAt(early);
  lesson.expect(`its values come back${hidden.length > 0 ? ', but not for those who may not see it' : ''}.`, [
    ...shown.flatMap(seenAt),
    ...hidden,
  ]);
  alsoAt(others.slice(0, 2).filter((place) => !early.includes(place)));
  return lesson.hasExpectation ? [lesson] : [];
}

/** What can be done with the record once it is there. The edit comes late, since it may hide the record. */
async function learnLife(
  tryOut: TryOut,
  subject: Subject,
  { passage, keepsForm }: Accepted,
  places: Places,
  pair: Pair | undefined,
): Promise<Lesson[]> {
  const { context, noun } = subject;
  const { edit } = places;
  const lessons = lostValues(noun, passage, places);
  if (pair)
    lessons.push(
      ...faultsOfEscaping(pair),
      ...(await learnSearch(tryOut, pair)),
      ...(await learnDelete(tryOut, pair, places)),
      ...(await doubleSubmit(tryOut, pair)),
    );
  if (edit) lessons.push(...(await learnEdit(tryOut, { ...subject, way: edit.way, form: edit.form }, passage)));
  if (!keepsForm)
    lessons.push(...(await learnRefusals(tryOut, noun, passage, pair && { mark: MARKS.doubled, round: 0 })));
  if (pair && bulkDelete(pair, [MARKS.own, MARKS.twin])) {
    await using fresh = await TryOut.open(context, subject);
    lessons.push(...(await learnBulkDelete(fresh, pair)));
  }
  return lessons;
}

/** "Request" beside "Pay" does something else. "Save and continue" beside "Save" does not. */
function otherButtonsOf(form: Form): Learned['otherButtons'] {
  const verbOf = ({ name }: { name: string }): string => `${wordsOf(name).split(' ')[0]}`;
  const [, ...others] = Map.groupBy(form.isReal ? sendButtonsOf(form) : [], verbOf).values();
  return others.flatMap(([button]) => button?.target ?? []).slice(0, 2);
}

/**
 * A state such as "closed", a date or another list may hide the new record, and an app may refuse a value in words that
 * do not look like an error. So each further try enters fewer fields.
 */
function fewerAndFewerFields(subject: Subject): Wants[] {
  const isAny = (field: Field): boolean => isWorthEntering(field, subject);
  const isState = (field: Field): boolean =>
    /checkbox|date/.test(`${field.type} ${kindsFor(field)[0]}`) || /\b(status|state)\b/.test(wordsIn(field.key));
  const isPlain = (field: Field): boolean => isAny(field) && !isState(field);
  const isText = (field: Field): boolean => isPlain(field) && !isChoice(field);
  const isMain: Wants = (field, all) =>
    isText(field) && (/^(long|password)$/.test(field.type) || all.filter(isText).slice(0, 2).includes(field));
  return [isAny, isPlain, isText, isMain];
}

/** Whether `wants` leaves out one of the optional fields that have been entered. */
function entersLess(wants: Wants, { pages }: Passage): boolean {
  return pages.some(({ entries }) => {
    const fields = entries.map(({ field }) => field);
    return fields.some((field) => !field.isRequired && !wants(field, fields));
  });
}

/** A box such as "Active" stays as it is, or the new record may not show. The form may also turn out to be settings. */
function isWorthEntering(field: Field, { route, form }: Subject): boolean {
  const isSurelyNew =
    field.type === 'password' || (field.type !== 'checkbox' && saysNew(`${route} ${sendButtonsOf(form)[0]?.name}`));
  return mayEnter(field) && (isSurelyNew || !guardsAccess(field));
}
