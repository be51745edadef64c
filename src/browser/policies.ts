import type { TabOptions } from './page/tab.ts';

interface PolicyTraits extends TabOptions {
  /** The tab is cleaned and used again for a later visit, which is faster than a new browser context. */
  reusesTab?: boolean;
  /** A `WriteGuard` holds whatever could change the app's data. */
  blocksWrites?: boolean;
  /** A service worker's requests would get past a gate. */
  blocksServiceWorkers?: boolean;
  acceptsDownloads?: boolean;
}

const POLICIES = {
  route: { reusesTab: true },
  flow: { isAttended: true, acceptsDownloads: true },
  'intercepted-flow': { isAttended: true, acceptsDownloads: true, blocksServiceWorkers: true },
  look: { blocksWrites: true, blocksServiceWorkers: true },
  press: { blocksWrites: true, blocksServiceWorkers: true, reusesTab: true },
  'unguarded-look': {},
  crawl: { waitsForOtherSites: true },
  'sign-in': { isAttended: true, waitsForOtherSites: true },
} satisfies Record<string, PolicyTraits>;

/** What a visit is for, which decides what its page may do. */
export type VisitPolicy = keyof typeof POLICIES;

export function traitsOfPolicy(policy: VisitPolicy): PolicyTraits {
  return POLICIES[policy];
}
