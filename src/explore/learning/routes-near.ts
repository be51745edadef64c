import { parametersOf, pathOf, segmentsOf } from '../../config/address-parts.ts';
import { hazardOf } from '../../config/hazards.ts';
import { mayStorePreference } from '../../config/plain-address.ts';
import { routeOf } from '../../config/routes.ts';
import { escapeBraces, UNIQUE } from '../../flows/files/placeholders.ts';
import { entriesOf, type Passage } from '../forms/get-through.ts';
import { mayOpenForm, mayPress, reachesOut, wordsIn } from '../forms/safety.ts';
import { entered, OWN } from '../forms/values.ts';
import { recordIdsIn } from '../naming.ts';
import type { Pressable, Screen } from '../reading/screen.ts';
import type { Subject } from './subject.ts';

/** The routes that may list what the form has saved, the likeliest first. `landing` is the page that followed it. */
export function routesNear(subject: Subject, passage: Passage, landing?: Screen): string[] {
  const { route, way, from, section, noun, context } = subject;
  const { routes, appUrl } = context.config;
  const chosen = entriesOf(passage).flatMap((entry) => (entry.field.type === 'select' && entered(entry, OWN)) || []);
  const isOfOthers = (path: string): boolean =>
    !recordIdsIn(path).every((id) => steadyIdsOf(subject).includes(id) || chosen.includes(id));
  const isList = (path: string): boolean =>
    !hazardOf(path) &&
    !reachesOut(path) &&
    !path.includes(UNIQUE) &&
    !/\b(add|new|create|edit|change|modify)\b/.test(wordsIn(path));
  const nearness = (path: string): number => {
    const words = [...segmentsOf(path), ...parametersOf(path).map(([, value]) => value)];
    const sharedStart = `${path}\0`.split('').findIndex((character, index) => character !== route[index]);
    const namesRecord = words.some((word) => word.startsWith(noun.replace(/y$/, '')));
    const namesChoice = words.some((word) => chosen.includes(word) && !/^\d+$/.test(word));
    const shared = segmentsOf(route).filter((word) => words.includes(word)).length;
    return sharedStart / 10 + shared + Number(namesRecord) + 2 * Number(namesChoice) - 10 * Number(isOfOthers(path));
  };

  const known = (routes[section] ?? []).map(({ path }) => escapeBraces(path));
  const linked = (landing?.pressables ?? []).flatMap((link) => (!link.row && safeRouteOf(appUrl, link)) || []);
  const parent = pathOf(route).replace(/(?<=\/)(add|new|create)\/?$/, '');
  // An id in a link may be that of the new record, and so another one in each replay.
  const nearest = [...known, ...linked.filter((path) => !isOfOthers(path))]
    .filter(isList)
    .sort((one, other) => nearness(other) - nearness(one) || one.length - other.length);
  const own = [parent === pathOf(route) ? undefined : parent, way[0]?.goto, nearest[0], from];
  return [
    ...new Set(
      [...own, ...nearest.slice(0, 3), known[0], ...nearest].flatMap((one) => (one && isList(one) ? one : [])),
    ),
  ];
}

/** The ids that are the same in each replay. Any other is that of a new record. */
export function steadyIdsOf({ way, route, setUp }: Subject): string[] {
  return recordIdsIn(setUp ? (way[0]?.goto ?? '') : route);
}

/** The route of a link that is safe to open. With `orForm`, also of one whose verb is likely to name a form. */
export function safeRouteOf(appUrl: string, link: Pressable, orForm = false): string | undefined {
  const { href, name: text, acts } = link;
  // Parsing encodes the braces of a placeholder.
  const route = href && routeOf(appUrl, href)?.replaceAll(encodeURIComponent(UNIQUE), UNIQUE);
  if (!route || !mayPress(link) || reachesOut(route) || mayStorePreference(route)) return undefined;
  return !hazardOf(route, { href, text, acts }) || (orForm && !acts && mayOpenForm(route, text)) ? route : undefined;
}
