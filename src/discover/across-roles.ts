// A screen that both a role and a signed-out visitor can open needs one route, not two.

import { combinationOf } from './combinations.ts';
import type { FoundPage } from './crawl.ts';
import type { RoleRoutes } from './discover.ts';
import { showsSameScreen } from './distinct-pages.ts';
import { WHY } from './reasons.ts';

/** Whether a role's page needs no account: it shows a visitor as much, or the config sweeps it that way already. */
export function isLeftToVisitor(page: FoundPage, crawls: RoleRoutes[], isInConfig = false): boolean {
  const open = crawls.find(({ role }) => !role)?.pages.find(({ route }) => route === page.route);
  return open !== undefined && ((isInConfig && hasSameName(page, open)) || showsSameScreen(page, open));
}

/** Whether a role has a route for a visitor's page, and sees more there. */
export function isLeftToRole(page: FoundPage, crawls: RoleRoutes[]): boolean {
  const roles = crawls.filter(({ role }) => role);
  return roles.some(({ pages, leftOut, patterns }) => {
    const own = pages.find(({ route }) => route === page.route);
    if (own) return hasSameName(page, own) && !isLeftToVisitor(own, crawls);
    if (pages.some((other) => showsSameScreen(page, other)) || combinationOf(page, pages, patterns)) return true;
    return [WHY.sameScreen, WHY.sampled, WHY.nothingNew].includes(`${leftOut.get(page.route)?.why}`);
  });
}

/** At `/`, a visitor may get a landing page and a role its dashboard. */
function hasSameName({ screen, redirectsTo }: FoundPage, other: FoundPage): boolean {
  const [first, otherFirst] = [screen.headings[0], other.screen.headings[0]];
  const hasOtherHeading = first !== undefined && otherFirst !== undefined && first !== otherFirst;
  return screen.title === other.screen.title && !hasOtherHeading && redirectsTo === other.redirectsTo;
}
