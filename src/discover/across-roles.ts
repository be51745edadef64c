// Decides which section gets a page that both a signed-in role and a signed-out visitor can open.

import type { RoleRoutes } from './discover.ts';
import { combinationOf, showsSameScreen } from './distinct-pages.ts';
import { WHY } from './reasons.ts';
import type { FoundPage } from './same-screen.ts';

/**
 * Whether a page that a role found needs no signed-in route: a signed-out visitor sees the same screen, or the config
 * already tests the page signed out.
 */
export function isLeftToVisitor(page: FoundPage, crawls: RoleRoutes[], isInConfig = false): boolean {
  const open = crawls.find(({ role }) => !role)?.pages.find(({ route }) => route === page.route);
  return open !== undefined && ((isInConfig && hasSameName(page, open)) || showsSameScreen(page, open));
}

/** Whether a page needs no signed-out route, because a signed-in role covers the same page and sees more on it. */
export function isLeftToRole(page: FoundPage, crawls: RoleRoutes[]): boolean {
  const roles = crawls.filter(({ role }) => role);
  return roles.some(({ pages, leftOut, patterns }) => {
    const own = pages.find(({ route }) => route === page.route);
    if (own) return hasSameName(page, own) && !isLeftToVisitor(own, crawls);
    if (pages.some((other) => showsSameScreen(page, other)) || combinationOf(page, pages, patterns)) return true;
    return [WHY.sameScreen, WHY.sampled, WHY.nothingNew].includes(`${leftOut.get(page.route)?.why}`);
  });
}

/** Compares titles and first headings, since one URL can show a landing page to a visitor and a dashboard to a role. */
function hasSameName({ screen, redirectsTo }: FoundPage, other: FoundPage): boolean {
  const [first, otherFirst] = [screen.headings[0], other.screen.headings[0]];
  const hasOtherHeading = first !== undefined && otherFirst !== undefined && first !== otherFirst;
  return screen.title === other.screen.title && !hasOtherHeading && redirectsTo === other.redirectsTo;
}
