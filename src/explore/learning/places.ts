// Finds where a record shows after it has been saved.
import { screenOf } from '../../compare/probe.ts';
import { looksLikeAction } from '../../config/hazards.ts';
import type { Step } from '../../flows/files/steps.ts';
import { type Accepted, entriesOf } from '../forms/get-through.ts';
import { type Entry, entered, MARKS, OWN } from '../forms/values.ts';
import { recordIdsIn } from '../naming.ts';
import type { Screen, Sighting } from '../reading/screen.ts';
import type { TryOut } from '../try-out.ts';
import { routesWith } from './fetching.ts';
import { type EditPlace, type Place, placeAt } from './place.ts';
import { lists, rowOf } from './presence.ts';
import { findBehindLink, findEdit } from './record-pages.ts';
import { routesNear, steadyIdsOf } from './routes-near.ts';
import { expectationsOn, holdsMark } from './shown-values.ts';
import type { Subject } from './subject.ts';

export interface Places {
  /** The page that followed the form, after a reload. Its way works only right after the form has been sent. */
  landing?: Place;
  list?: Place;
  own?: Place;
  edit?: EditPlace;
  /** Other pages that show the record. */
  others: Place[];
}

/** More routes are tried for as long as no list with controls for the record has been found. */
const MAX = { routes: 4, routesWithoutList: 10, fetched: 40 };

/** `tryOut` has just sent the form, and is on the page that followed. With `isQuick`, fewer routes are rendered. */
export async function findPlaces(
  tryOut: TryOut,
  subject: Subject,
  { passage, screen }: Accepted,
  isQuick: boolean,
): Promise<Places> {
  const landedOn = tryOut.address.replace(/#(?![/!]).*/, '');
  const isSteady = landedOn.startsWith('/') && recordIdsIn(landedOn).every((id) => steadyIdsOf(subject).includes(id));
  const landing = isSteady ? undefined : await placeAt(tryOut, [{ reload: true }]);

  const found: Place[] = [];
  const controlsIn = ({ screen }: Place): number =>
    screen.pressables.filter(({ row, name }) => (row?.text ?? name).includes(MARKS.own)).length;
  const near = routesNear(subject, passage, screen);
  // A query may leave a filter in the session, which is not worth the risk if the list is known.
  const fetched = near.filter((route) => !(isSteady && rowOf(screen, MARKS.own) && route.includes('?')));
  const mentioning = await routesWith(tryOut, MARKS.own, fetched.slice(0, MAX.fetched), MAX.routes);
  const routes = [...new Set([...(isSteady ? [landedOn] : []), ...mentioning, ...near])];
  const ways: Step[][] = routes
    .slice(0, isQuick ? mentioning.length + 3 : MAX.routesWithoutList)
    .map((goto) => [{ goto }]);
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
  const isOther = (place: Place): boolean => place.route !== list?.route || !Bun.deepEquals(place.screen, list.screen);
  const own = opened && shows(opened) && isOther(opened) ? opened : found.find((place) => !rows.includes(place));
  const isElsewhere = ({ way }: Place): boolean => screenOf(`${way[0]?.goto}`) !== screenOf(`${list?.way[0]?.goto}`);
  const others = found.filter((place) => place !== own && isElsewhere(place));
  const edit = await findEdit(tryOut, { list, own, others }, subject);
  const isShown = (entry: Entry): boolean =>
    [list, own, edit].some((place) => place && expectationsOn(place.screen, [entry], OWN).length > 0);
  const unseen = entriesOf(passage).find((entry) => entered(entry, OWN)?.includes(MARKS.own) && !isShown(entry));
  // It may show on a further page, as a comment on an edit does in the record's history.
  const behindLink = own && unseen && (await findBehindLink(tryOut, own, `${entered(unseen, OWN)}`, subject));
  return {
    landing: landing && shows(landing) ? landing : undefined,
    list,
    own,
    edit,
    others: behindLink ? [behindLink, ...others] : others,
  };
}

/** A row with no markup of its own is known only beside another. So the list is read again once it has the twin. */
export async function withTwin(tryOut: TryOut, places: Places, screen: Screen, subject: Subject): Promise<Places> {
  const before = places.list ?? places.own;
  if (!before || rowOf(before.screen, MARKS.own)) return places;
  const list = { ...before, screen };
  const edit = places.edit ?? (await findEdit(tryOut, { list }, subject));
  return { ...places, list, own: places.list && places.own, edit };
}

export function searchFor({ search }: Screen, value: string): Step[] | undefined {
  return (
    search && [
      { fill: search.target, value },
      { press: search.target, value: 'Enter' },
    ]
  );
}

function shows({ screen }: Place): boolean {
  return lists(screen, MARKS.own) || screen.forms.some(holdsMark);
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
