// Finds the further pages of a record: its form, and one that shows a value which no other does.
import { says, wordsOf } from '../../config/action-words.ts';
import { UNIQUE } from '../../flows/files/placeholders.ts';
import { sameForm } from '../forms/get-through.ts';
import { deletes, wordsIn } from '../forms/safety.ts';
import { MARKS } from '../forms/values.ts';
import { recordIdsIn } from '../naming.ts';
import type { Pressable } from '../reading/screen.ts';
import type { TryOut } from '../try-out.ts';
import { routesWith } from './fetching.ts';
import { type EditPlace, type Place, placeAt } from './place.ts';
import { controlsOn, findControls } from './record-controls.ts';
import { safeRouteOf } from './routes-near.ts';
import { holdsMark } from './shown-values.ts';
import type { Subject } from './subject.ts';

const MAX = { links: 15, edits: 3 };

export async function findEdit(
  tryOut: TryOut,
  { list, own, others = [] }: { list?: Place; own?: Place; others?: Place[] },
  subject: Subject,
): Promise<EditPlace | undefined> {
  const withForm = (place: Place | undefined): EditPlace | undefined => {
    // The record's key may be plain text there, and no field.
    const isOfRecord = place?.route.includes(MARKS.own);
    const form =
      place?.screen.forms.find(holdsMark) ?? (isOfRecord ? sameForm(place?.screen, subject.form) : undefined);
    return place && form && { ...place, form };
  };
  if (withForm(own)) return withForm(own);
  const edits = ({ name, hints }: Pressable): boolean =>
    /\b(edit|change|update|modify|pencil|rename|settings)(link|button|icon)?\b/.test(wordsIn(`${name} ${hints}`));
  const opens = ({ name }: Pressable): boolean => says.view(wordsOf(name)) && !/^new\b/i.test(name);
  const controls = [
    ...(await findControls(tryOut, { list, own }, (one) => edits(one) && !deletes(one))),
    ...controlsOn({ list, own }, (one) => opens(one) && !edits(one) && !deletes(one)),
  ];
  for (const { way } of controls.slice(0, MAX.edits)) {
    const edit = withForm(await placeAt(tryOut, way));
    if (edit) return edit;
  }
  return (
    withForm(own && (await findBehindLink(tryOut, own, ` value="${MARKS.own}`, subject))) ??
    others.map(withForm).find(Boolean)
  );
}

/** The page with this HTML, among those of the same record to which its own page links. */
export async function findBehindLink(
  tryOut: TryOut,
  own: Place,
  html: string,
  { context }: Subject,
): Promise<Place | undefined> {
  const ids = recordIdsIn(own.route);
  const links = own.screen.pressables.flatMap((link) => {
    const route = safeRouteOf(context.config.appUrl, link, true);
    const isOfRecord = route && (route.includes(UNIQUE) || recordIdsIn(route).some((id) => ids.includes(id)));
    return isOfRecord ? { route, target: link.target } : [];
  });
  const routes = [...new Set(links.map(({ route }) => route))].slice(0, MAX.links);
  const [found] = await routesWith(tryOut, html, routes, 1);
  const click = links.find(({ route }) => route === found)?.target;
  return click && placeAt(tryOut, [...own.way, { click }]);
}
