import type { OwnBrowser } from '../browser/own-browser.ts';
import type { RoleTab } from '../browser/role-tab.ts';
import type { DriverContext } from '../drivers/driver.ts';
import type { Outcome } from '../results/outcome.ts';
import type { FlowStore } from '../state/flow-store.ts';
import type { Flow } from './files/flow.ts';
import type { FlowPolicy } from './policy.ts';

/** All that one attempt at a flow works with. */
export interface FlowContext extends DriverContext {
  flow: Flow;
  policy: FlowPolicy;
  store: FlowStore;
  browser: OwnBrowser;
  /** Keeps the flow's role signed in. */
  account: Pick<RoleTab, 'role' | 'ensureSignedIn'>;
  /** The same for another section, as which a `goto` opens its page. */
  accountOf(section: string): FlowContext['account'];
  device?: string;
  /** The role has signed in anew for this job. So a sign-in page in the middle of the flow is the app's own doing. */
  hasFreshSession: boolean;
  /** For a look at the app, in which nothing may be written. */
  blocksWrites?: boolean;
  signal: AbortSignal;
}

/** Ends an attempt from inside a replay, a proof or a call of claude's, for a cause that says nothing about the flow. */
export class Interruption extends Error {
  constructor(readonly outcome: Outcome) {
    super('detail' in outcome ? outcome.detail : outcome.kind);
  }
}
