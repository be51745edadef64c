// Finds where a record shows after it has been saved, and what a flow can expect there.
import { screenOf } from '../../compare/probe.ts';
import { says, wordsOf } from '../../config/action-words.ts';
import { looksLikeAction } from '../../config/hazards.ts';
import type { Step } from '../../flows/files/steps.ts';
import { containsText } from '../../system/contains-text.ts';
import { numberIn } from '../../system/numbers.ts';
import { type Accepted, entriesOf, sameForm } from '../forms/get-through.ts';
import { deletes, wordsIn } from '../forms/safety.ts';
import { type Entry, entered, expectationOf, inTabs, MARKS, OWN, type Variant } from '../forms/values.ts';
import { recordIdsIn } from '../naming.ts';
import type { Form, Pressable, Screen, Sighting } from '../reading/screen.ts';
import type { TryOut } from '../try-out.ts';
import { rowOf } from './presence.ts';
import { findControls } from './record-controls.ts';
import { routesNear, steadyIdsOf } from './routes-near.ts';
import type { Subject } from './subject.ts';

/** A page that shows the record, and the steps that lead there. */
export interface Place {
  way: Step[];
  route: string;
  screen: Screen;
}

export interface Places {
  /** The page that followed the form, after a reload. Its way works only right after the form has been sent. */
  landing?: Place;
  list?: Place;
  own?: Place;
  edit?: Place & { form: Form };
  /** Other pages that show the record. */
  others: Place[];
}

/** More routes are tried for as long as no list with controls for the record has been found. */
const MAX = { routes: 4, routesWithoutList: 10, fetched: 40, edits: 3 };

/** `tryOut` has just sent the form, and is on the page that followed. */
export async function findPlaces(tryOut: TryOut, subject: Subject, { passage, screen }: Accepted): Promise<Places> {
  const landedOn = tryOut.address.replace(/#(?![/!]).*/, '');
  const isSteady = landedOn.startsWith('/') && recordIdsIn(landedOn).every((id) => steadyIdsOf(subject).includes(id));
  const landing = isSteady ? undefined : await placeAt(tryOut, [{ reload: true }]);

  const found: Place[] = [];
  const controlsIn = ({ screen }: Place): number =>
    screen.pressables.filter(({ row, name }) => (row?.text ?? name).includes(MARKS.own)).length;
  const near = routesNear(subject, passage, screen);
  const mentioning = await tryOut.routesWithMark(near.slice(0, MAX.fetched), MARKS.own, MAX.routes);
  const routes = [...new Set([...(isSteady ? [landedOn] : []), ...mentioning, ...near])];
  const ways: Step[][] = routes.slice(0, MAX.routesWithoutList).map((goto) => [{ goto }]);
  // The page of a record that was made for this form has no steady address.
  if (subject.setUp && landing) ways.unshift(subject.way);
  for (const [index, way] of ways.entries()) {
    if (index >= (mentioning.length > 0 ? mentioning.length + 1 : MAX.routes) && found.some(controlsIn)) break;
    let place = await placeAt(tryOut, way);
    const search = index < 2 && found.length === 0 && place && !shows(place) && searchFor(place.screen, MARKS.own);
    if (search) place = await placeAt(tryOut, [...way, ...search]);
    if (place && (search ? rowOf(place.screen, MARKS.own) : shows(place))) found.push(place);
  }
  const texts = entriesOf(passage).flatMap((entry) => entered(entry, OWN) ?? []);
  // A log of recent actions has a row for the record too, but not its controls.
  const rows = found.filter(({ screen }) => rowOf(screen, MARKS.own) || openerOf(screen, texts));
  const rankOf = (place: Place): number => Math.min(controlsIn(place), 2);
  const [list] = rows.toSorted((one, other) => rankOf(other) - rankOf(one));
  const opener = list && openerOf(list.screen, texts);
  const opened = list && opener && (await placeAt(tryOut, [...list.way, { click: opener }]));
  const own = opened && shows(opened) ? opened : found.find((place) => !rows.includes(place));
  const isElsewhere = ({ way }: Place): boolean => screenOf(`${way[0]?.goto}`) !== screenOf(`${list?.way[0]?.goto}`);
  const others = found.filter((place) => place !== own && isElsewhere(place));
  return {
    landing: landing && shows(landing) ? landing : undefined,
    list,
    own,
    edit: await findEdit(tryOut, { list, own }, subject.form),
    others,
  };
}

async function placeAt(tryOut: TryOut, way: Step[]): Promise<Place | undefined> {
  const screen = await tryOut.screenAfter(way);
  return screen && !tryOut.isRefused ? { way, route: tryOut.address, screen } : undefined;
}

async function findEdit(
  tryOut: TryOut,
  { list, own }: Pick<Places, 'list' | 'own'>,
  addForm: Form,
): Promise<Places['edit']> {
  const withForm = (place: Place | undefined): Places['edit'] => {
    // The record's key may be plain text there, and no field.
    const isOfRecord = place?.route.includes(MARKS.own);
    const form = place?.screen.forms.find(holdsMark) ?? (isOfRecord ? sameForm(place?.screen, addForm) : undefined);
    return place && form && { ...place, form };
  };
  if (withForm(own)) return withForm(own);
  const edits = ({ name, hints }: Pressable): boolean =>
    /\b(edit|change|update|modify|pencil|rename)(link|button|icon)?\b/.test(wordsIn(hints)) ||
    (says.view(wordsOf(name)) && !/^new\b/i.test(name));
  const controls = await findControls(tryOut, { list, own }, (one) => edits(one) && !deletes(one));
  for (const { way } of controls.slice(0, MAX.edits)) {
    const edit = withForm(await placeAt(tryOut, way));
    if (edit) return edit;
  }
  return undefined;
}

export function searchFor({ search }: Screen, value: string): Step[] | undefined {
  return (
    search && [
      { fill: search.target, value },
      { press: search.target, value: 'Enter' },
    ]
  );
}

/** An expectation for each entered value that the page shows, in its text or in `form`. */
export function expectationsOn(
  screen: Screen,
  entries: Entry[],
  variant: Variant,
  form = screen.forms.find(holdsMark),
): Step[] {
  const seen = entries.flatMap((entry) => {
    const value = entered(entry, variant);
    if (value === undefined) return [];
    const field = form?.fields.find((one) => one.key === entry.field.key && isSameValue(one.value, value));
    const steps = field ? expectationOf(field) : textOn(screen, entry, value, variant);
    return { field: field ?? { ...entry.field, opener: undefined }, steps };
  });
  seen.sort((one, other) => Number(one.field.opener !== undefined) - Number(other.field.opener !== undefined));
  return inTabs(seen, ({ steps }) => steps);
}

function textOn(screen: Screen, { kind }: Entry, value: string, { mark }: Variant): Step[] {
  if (value.includes(mark))
    return screen.sightings.some(({ text }) => containsText(text, value)) ? [{ expect: 'text', value }] : [];
  // A whole number could be anything in a row, such as a part of the time.
  const row = /^(decimal|digits)$/.test(kind) ? rowOf(screen, mark) : undefined;
  const shown = row?.text.match(/\d[\d.,]*\d/g)?.find((word) => isSameValue(word, value));
  return row && shown && containsText(row.text, shown) ? [{ expect: 'text', value: shown }] : [];
}

export function holdsMark(form: Form | undefined): boolean {
  return form?.fields.some(({ value, options }) => value.includes(MARKS.own) && options.length === 0) ?? false;
}

function shows({ screen }: Place): boolean {
  return screen.sightings.some(({ text }) => text.includes(MARKS.own)) || screen.forms.some(holdsMark);
}

/** The link of the record's first text, since that of a tag leads elsewhere. One that acts on the record is no use. */
function openerOf({ sightings }: Screen, texts: string[]): Step['click'] {
  const own = sightings.filter(({ opener, href = '/' }) => opener?.has === MARKS.own && !looksLikeAction(href));
  const rankOf = ({ row, text }: Sighting): number => {
    const position = texts.findIndex((one) => one.includes(MARKS.own) && text.includes(one));
    return (position < 0 ? texts.length : position) + (row ? 0 : 0.5);
  };
  return own.toSorted((one, other) => rankOf(one) - rankOf(other))[0]?.opener;
}

/** An app may change the case of a text, and add zeros to a number and seconds to a time. */
function isSameValue(shown: string, value: string): boolean {
  return (
    shown.trim().toLowerCase() === value.toLowerCase() ||
    shown === `${value}:00` ||
    (/^[\d.]+$/.test(value) && numberIn(shown, 'en') === Number(value))
  );
}
