import type { Browsers, Visitor } from '../browser/browsers.ts';
import type { DriverContext } from '../drivers/driver.ts';
import type { Outcome } from '../results/outcome.ts';
import type { FlowStore } from '../state/flow-store.ts';
import type { Flow } from './files/flow.ts';
import type { Inbox } from './mail/inbox.ts';
import type { FlowPolicy } from './policy.ts';

/** Everything that one attempt at a flow needs. */
export interface FlowContext extends DriverContext, Visitor {
  flow: Flow;
  policy: FlowPolicy;
  store: FlowStore;
  browsers: Browsers;
  /** Set if the config has `inbox`. */
  inbox?: Inbox;
  /** True if the role just signed in for this job. A sign-in page during the flow is then not an expired session. */
  hasFreshSession: boolean;
  signal: AbortSignal;
}

/** Thrown to end an attempt for a cause that is not the flow's fault, such as an outage or an expired session. */
export class Interruption extends Error {
  constructor(readonly outcome: Outcome) {
    super('detail' in outcome ? outcome.detail : outcome.kind);
  }
}
