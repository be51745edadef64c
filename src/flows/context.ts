import type { Browsers, Visitor } from '../browser/browsers.ts';
import type { DriverContext } from '../drivers/driver.ts';
import type { Outcome } from '../results/outcome.ts';
import type { FlowStore } from '../state/flow-store.ts';
import type { Flow } from './files/flow.ts';
import type { FlowPolicy } from './policy.ts';

/** All that one attempt at a flow works with. */
export interface FlowContext extends DriverContext, Visitor {
  flow: Flow;
  policy: FlowPolicy;
  store: FlowStore;
  browsers: Browsers;
  /** The role has just signed in for this job. So a sign-in page in the middle of the flow is the app's own doing. */
  hasFreshSession: boolean;
  signal: AbortSignal;
}

/** Ends an attempt from inside a replay, a proof or a call of claude's, for a cause that says nothing about the flow. */
export class Interruption extends Error {
  constructor(readonly outcome: Outcome) {
    super('detail' in outcome ? outcome.detail : outcome.kind);
  }
}
