import type { TabOptions } from './page/tab.ts';

interface PolicyTraits extends TabOptions {
  /** The tab is cleaned and used again for a later visit, which is faster than a new browser context. */
  reusesTab?: boolean;
  /** A reused tab may serve another role next, which then finds the first role's images and scripts in the cache. */
  sharesTabAmongRoles?: boolean;
  /** A `WriteGuard` holds back every request that could change the app's data. */
  blocksWrites?: boolean;
  /** Service workers are blocked, because their requests would bypass request interception. */
  blocksServiceWorkers?: boolean;
  acceptsDownloads?: boolean;
}

const POLICIES = {
  route: { reusesTab: true },
  flow: { isAttended: true, acceptsDownloads: true, reusesTab: true },
  'intercepted-flow': { isAttended: true, acceptsDownloads: true, blocksServiceWorkers: true, reusesTab: true },
  look: { blocksWrites: true, blocksServiceWorkers: true },
  press: { blocksWrites: true, blocksServiceWorkers: true, reusesTab: true },
  probe: { blocksWrites: true, blocksServiceWorkers: true, reusesTab: true, sharesTabAmongRoles: true },
  'unguarded-look': {},
  crawl: { waitsForOtherSites: true },
  'sign-in': { isAttended: true, waitsForOtherSites: true },
} satisfies Record<string, PolicyTraits>;

/** The purpose of a page visit, such as `route` or `sign-in`. It decides what the page is allowed to do. */
export type VisitPolicy = keyof typeof POLICIES;

export function traitsOfPolicy(policy: VisitPolicy): PolicyTraits {
  return POLICIES[policy];
}
