// A screen that both a role and a signed-out visitor can open needs one route, not two.

import type { RoleRoutes } from './discover.ts';
import { combinationOf, showsSameScreen } from './distinct-pages.ts';
import { WHY } from './reasons.ts';
import type { FoundPage } from './same-screen.ts';

/**
 * Whether a role's page can be left to the signed-out section: a visitor sees the same screen, or the config already
 * tests it signed out.
 */
export function isLeftToVisitor(page: FoundPage, crawls: RoleRoutes[], isInConfig = false): boolean {
  const open = crawls.find(({ role }) => !role)?.pages.find(({ route }) => route === page.route);
  return open !== undefined && ((isInConfig && hasSameName(page, open)) || showsSameScreen(page, open));
}

/** Whether a signed-out page can be left to a role, which has a route for the same page and sees more on it. */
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
