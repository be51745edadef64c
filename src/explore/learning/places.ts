// Finds where a record shows after it has been saved, and what a flow can expect there.
import { screenOf } from '../../compare/probe.ts';
import { says, wordsOf } from '../../config/action-words.ts';
import { idsIn } from '../../config/address-parts.ts';
import type { Step } from '../../flows/files/steps.ts';
import { containsText } from '../../system/contains-text.ts';
import { numberIn } from '../../system/numbers.ts';
import { deletes, mayPress, wordsIn } from '../forms/safety.ts';
import { type Entry, entered, expectationOf, MARKS, type Variant } from '../forms/values.ts';
import type { Form, Pressable, Screen } from '../reading/screen.ts';
import type { TryOut } from '../try-out.ts';

/** A page that shows the record, and the steps that lead there. */
export interface Place {
  way: Step[];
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

const MAX = { routes: 5, edits: 3 };

/** `tryOut` has just sent the form at `route`. `near` are the routes that are likeliest to list its record. */
export async function findPlaces(tryOut: TryOut, route: string, near: string[]): Promise<Places> {
  const placeAt = async (way: Step[]): Promise<Place | undefined> => {
    const screen = await tryOut.screenAfter(way);
    return screen && !tryOut.isRefused ? { way, screen } : undefined;
  };
  const landedOn = tryOut.address.replace(/#(?![/!]).*/, '');
  // An id that the form's own address lacks is that of the new record, and differs in each replay.
  const isSteady = landedOn.startsWith('/') && idsIn(landedOn).every((id) => idsIn(route).includes(id));
  const landing = isSteady ? undefined : await placeAt([{ reload: true }]);

  const found: Place[] = [];
  for (const [index, goto] of [...new Set([...(isSteady ? [landedOn] : []), ...near])].slice(0, MAX.routes).entries()) {
    let place = await placeAt([{ goto }]);
    const search = index < 2 && found.length === 0 && place && !shows(place) && searchFor(place.screen, MARKS.own);
    if (search) place = await placeAt([{ goto }, ...search]);
    if (place && (search ? rowOf(place.screen) : shows(place))) found.push(place);
  }
  const rows = found.filter(({ screen }) => rowOf(screen));
  const list = rows.find(({ screen }) => openerOf(screen)) ?? rows[0];
  const opener = list && openerOf(list.screen);
  const opened = list && opener && (await placeAt([...list.way, { click: opener }]));
  const own = opened && shows(opened) ? opened : found.find((place) => !rows.includes(place));
  const isElsewhere = ({ way }: Place): boolean => screenOf(`${way[0]?.goto}`) !== screenOf(`${list?.way[0]?.goto}`);
  const others = found.filter((place) => place !== own && isElsewhere(place));
  return {
    landing: landing && shows(landing) ? landing : undefined,
    list,
    own,
    edit: await findEdit(list, own, placeAt),
    others,
  };
}

async function findEdit(
  list: Place | undefined,
  own: Place | undefined,
  placeAt: (way: Step[]) => Promise<Place | undefined>,
): Promise<Places['edit']> {
  const withForm = (place: Place | undefined): Places['edit'] => {
    const form = place?.screen.forms.find(holdsMark);
    return place && form && { ...place, form };
  };
  if (withForm(own)) return withForm(own);
  const edits = ({ name, hints }: Pressable): boolean =>
    /\b(edit|change|update|modify|pencil|rename)/.test(wordsIn(hints)) ||
    (says.view(wordsOf(name)) && !/^new\b/i.test(name));
  for (const { way } of controlsOf({ list, own }, (one) => edits(one) && !deletes(one)).slice(0, MAX.edits)) {
    const edit = withForm(await placeAt(way));
    if (edit) return edit;
  }
  return undefined;
}

/** The controls in the record's row and on its own pages, each with the steps that go there and press it. */
export function controlsOf(
  { list, own, edit }: Pick<Places, 'list' | 'own' | 'edit'>,
  isWanted: (pressable: Pressable) => boolean,
): { way: Step[]; screen: Screen }[] {
  return [list, own, edit?.screen === own?.screen ? undefined : edit].flatMap((place) => {
    const isOfRecord = ({ row, isInLayout }: Pressable): boolean =>
      place === list ? Boolean(row?.includes(MARKS.own)) : !isInLayout;
    const pressables =
      place?.screen.pressables.filter((one) => isOfRecord(one) && mayPress(one) && isWanted(one)) ?? [];
    // On the record's own page, a control in a row is more likely that of a part, such as a comment.
    pressables.sort((one, other) => Number(one.row !== undefined) - Number(other.row !== undefined));
    return place
      ? pressables.map(({ target }) => ({ way: [...place.way, { click: target }], screen: place.screen }))
      : [];
  });
}

export function searchFor({ search }: Screen, value: string): Step[] | undefined {
  return (
    search && [
      { fill: search.target, value },
      { press: search.target, value: 'Enter' },
    ]
  );
}

export function rowOf(
  { sightings }: Screen,
  mark = MARKS.own,
): NonNullable<Screen['sightings'][number]['row']> | undefined {
  return sightings.find(({ row }) => row?.target.has === mark)?.row;
}

/** An expectation for each entered value that the page shows. */
export function expectationsOn(screen: Screen, entries: Entry[], variant: Variant): Step[] {
  const fields = screen.forms.find(holdsMark)?.fields ?? [];
  return entries.flatMap((entry): Step[] => {
    const value = entered(entry, variant);
    if (value === undefined) return [];
    const field = fields.find((one) => one.key === entry.field.key && isSameValue(one.value, value));
    if (field) return expectationOf(field);
    if (value.includes(variant.mark)) {
      const sighting = screen.sightings.find(({ text }) => containsText(text, value));
      return sighting ? [{ expect: 'text', target: sighting.row?.target, value }] : [];
    }
    const row = /^(whole|decimal|digits)$/.test(entry.kind) ? rowOf(screen, variant.mark) : undefined;
    // A whole number could be anything in a row, such as a part of the time.
    const shown =
      row && entry.kind !== 'whole' && row.text.match(/\d[\d.,]*\d/g)?.find((word) => isSameValue(word, value));
    return shown && containsText(row.text, shown) ? [{ expect: 'text', target: row.target, value: shown }] : [];
  });
}

function holdsMark({ fields }: Form): boolean {
  return fields.some(({ value }) => value.includes(MARKS.own));
}

function shows({ screen }: Place): boolean {
  return screen.sightings.some(({ text }) => text.includes(MARKS.own)) || screen.forms.some(holdsMark);
}

function openerOf({ sightings }: Screen): Step['click'] {
  return sightings.find(({ row, opener }) => row && opener?.has === MARKS.own)?.opener;
}

/** An app may add zeros to a number, and seconds to a time. */
function isSameValue(shown: string, value: string): boolean {
  return (
    shown === value || shown === `${value}:00` || (/^[\d.]+$/.test(value) && numberIn(shown, 'en') === Number(value))
  );
}
