// Chooses which of a page's links to follow. A wrong second page, order or filter shows nowhere else.

import { isId, pagesOrSorts, parametersOf, pathOf } from '../../config/address-parts.ts';
import { HAZARD, hazardOf, type Link } from '../../config/hazards.ts';
import { mayStorePreference, tidied, withoutViewOptions } from '../../config/plain-address.ts';
import { routeOf } from '../../config/routes.ts';
import type { Capture } from '../capture.ts';
import { screenOf } from '../probe.ts';
import { spread } from './quota.ts';

export interface Candidate {
  path: string;
  /** Links of the same kind test the same code, so only a few of them are followed in a whole comparison. */
  kind: string;
  /** How many links of this kind are worth following. */
  most: number;
  /** Following it may store something. */
  mayWrite: boolean;
}

const TEXT_FILE = /\.(csv|json|xml|txt|rss|atom|ics|diff|patch)($|\?)/i;

/** The route that a link leads to, if it is in the app and safe to open. */
export function safeRouteOf(link: Link, appUrl: string): string | undefined {
  const route = routeOf(appUrl, link.href);
  if (!route || link.sendsOtherMethod || mayStorePreference(route)) return undefined;
  const hazard = hazardOf(route, link);
  return !hazard || (hazard === HAZARD.file && TEXT_FILE.test(route)) ? tidied(route) : undefined;
}

/** The route of a link that is left out only because the app may store its option, such as `show_closed`. */
function routeWithOption(link: Link, appUrl: string): string | undefined {
  const route = routeOf(appUrl, link.href);
  const isSafe = route && !hazardOf(route) && safeRouteOf({ ...link, href: withoutViewOptions(link.href) }, appUrl);
  return isSafe ? tidied(route) : undefined;
}

/**
 * The base's links that the head has too. The others are judged as lost or changed: their address may be gone on purpose,
 * or belong to another link now, as when sort links name columns by their position.
 */
export function sharedLinks(base: Capture, head: Capture | undefined): Link[] {
  const onHead = (head?.page?.links ?? []).map(({ href, text }) => ({
    text,
    route: routeOf(head?.appUrl ?? '', href),
  }));
  const [byText, routes] = [Map.groupBy(onHead, ({ text }) => text), new Set(onHead.map(({ route }) => route))];
  return (base.page?.links ?? []).filter(({ href, text }) => {
    const route = routeOf(base.appUrl, href);
    return byText.get(text)?.some((link) => link.route === route) ?? routes.has(route);
  });
}

/**
 * The links worth following from the page at `from`, best first. Pagers, sorts, filters, records and others take turns.
 * If the page's own sorts and filters `areCheap` to compare, more of each kind are given. If the data
 * `isReset` afterwards, links that may store an option are given too.
 */
export function linksToFollow(
  links: Link[],
  from: string,
  appUrl: string,
  { areCheap = false, isReset = false },
): Candidate[] {
  const own = new Set(parametersOf(from).map(String));
  const candidates = links.flatMap((link) => {
    const safe = safeRouteOf(link, appUrl);
    const path = safe ?? (isReset ? routeWithOption(link, appUrl) : undefined);
    if (!path || path === from) return [];
    const added = parametersOf(path).filter((parameter) => !own.has(`${parameter}`));
    const names = [...new Set(added.map(([name]) => name))].sort();
    const kind = `${screenOf(path)} ${names}`.trim();
    const one = { path, kind, mayWrite: !safe };
    const sorts = names.some(pagesOrSorts);
    const isSamePath = pathOf(path) === pathOf(from) && screenOf(path) === screenOf(from);
    // A list may have two addresses, as `/tasks/` and `/tasks/list.php`.
    const isSameList = isSamePath || (!link.rowLink && (link.isTab || sorts) && pathOf(path).startsWith(pathOf(from)));
    const opensRow = link.isRowTitle || (!link.twin && link.rowLink !== undefined && link.href.endsWith(link.rowLink));
    if (link.isPager) return { ...one, kind: `${screenOf(path)} pager`, most: 2, rank: 0 };
    if (opensRow && !isSameList) return { ...one, kind: `${screenOf(from)} row`, most: areCheap ? 12 : 4, rank: 3 };
    if (!isSameList) return { ...one, most: 1, rank: link.isInMenu || !safe ? 5 : 4 };
    const byRecord = added.some(([, value]) => isId(value) && !link.isTab);
    const most = (sorts || link.isTab ? 4 : byRecord ? 1 : 2) * (areCheap ? 3 : 1);
    return { ...one, most, rank: sorts ? 1 : 2 };
  });
  const distinct = [...new Map(candidates.toReversed().map((one) => [one.path, one])).values()].reverse();
  const groups = [...Map.groupBy(distinct, ({ kind }) => kind).values()];
  // The first link of each kind goes before the second of any.
  const turns = groups.flatMap((group) =>
    spread(group, group[0]?.most ?? 1).map((one, turn) => ({ ...one, order: one.rank + 2.5 * turn })),
  );
  return turns.sort((a, b) => a.order - b.order);
}
