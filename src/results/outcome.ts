// What a driver reports about one attempt. Expected trouble is a value here; only bugs throw.

import type { IncidentCause } from './events.ts';
import type { Failure } from './failure.ts';
import type { FlowFacts } from './flow.ts';
import type { SkipReason } from './job.ts';

/** A result keeps this many messages in `errors`. */
export const MAX_ERRORS = 20;

export interface Checks extends FlowFacts {
  passCount: number;
  failCount: number;
  /** Errors and warnings. */
  failures: Failure[];
  /** Some checks did not run, as on an error page. */
  incomplete?: boolean;
  /** The keys of the page checks that ran. */
  pageChecks?: string[];
  httpStatus?: number;
  note?: string;
}

/** A request to the app, including the one for the page itself. */
export interface AppRequest {
  /** Requests with the same `api` go down together. */
  api: string;
  /** The address without its query. */
  endpoint: string;
}

export interface FailedRequest extends AppRequest {
  /** Equal only for the same method, address and body. */
  signature: string;
  /** 0 if it got no answer. */
  status: number;
  retryAfterMs?: number;
}

/** The page's requests to the app, recorded whichever checks are on. They distinguish an outage from a failure. */
export interface Traffic {
  working: AppRequest[];
  failed: FailedRequest[];
}

export const NO_TRAFFIC: Traffic = { working: [], failed: [] };

export type Outcome =
  /** The checks ran to their end, or one had failed before they were cut short. */
  | {
      kind: 'checked';
      checks: Checks;
      traffic?: Traffic;
      lacksPanel?: boolean;
      /** The browser froze for seconds, so a timeout may not be the page's fault. */
      wasStalled?: boolean;
    }
  | { kind: 'skipped'; reason: SkipReason; detail: string; mayBeOutage?: boolean }
  | { kind: 'signed-out'; landedOn: string }
  /** Something disturbed the attempt, so it says nothing about the page. Another attempt may. */
  | { kind: 'inconclusive'; detail: string }
  /** The flow needs claude, which works on one job at a time. `firstError` is the failure to repair. */
  | { kind: 'deferred'; firstError?: string }
  /** `mayBeThePage`: the cause could also be this one page, as when it blocks its tab with a dialog. */
  | { kind: 'incident'; cause: IncidentCause; detail: string; resetsAt?: number; mayBeThePage?: boolean }
  /** This role cannot be swept, however often it is tried. */
  | { kind: 'locked-out'; detail: string }
  /** No route can be swept until the user acts. */
  | { kind: 'fatal'; detail: string };

export type OutcomeOf<Kind extends Outcome['kind']> = Extract<Outcome, { kind: Kind }>;

export type SignIn =
  | { kind: 'signed-in' }
  /** Signing in may work next time. With `isOutage`, the sign-in page itself is down. */
  | { kind: 'failed'; detail: string; isOutage?: boolean; isBrowserDown?: boolean }
  /** The app rejected the credentials. Another attempt could lock the account. */
  | { kind: 'refused'; detail: string }
  /** Only a person can renew this role's session. */
  | { kind: 'unable'; detail: string }
  /** The section has no account, so there is nothing to sign in as. */
  | { kind: 'anonymous' };

export function isPass(outcome: Outcome): boolean {
  return outcome.kind === 'checked' && outcome.checks.failCount === 0 && outcome.checks.passCount > 0;
}

export function skipped(reason: SkipReason, detail: string): OutcomeOf<'skipped'> {
  return { kind: 'skipped', reason, detail };
}

/** The requests that failed in an attempt that failed. Any other attempt cannot be an outage. */
export function failedRequestsOf(outcome: Outcome): FailedRequest[] {
  return outcome.kind === 'checked' && outcome.checks.failCount > 0 ? (outcome.traffic?.failed ?? []) : [];
}

/** The incident behind a sign-in that failed because the app or the browser is down, if that is why. */
export function signInOutage(signIn: SignIn | undefined): Outcome | undefined {
  if (signIn?.kind !== 'failed' || !(signIn.isOutage || signIn.isBrowserDown)) return undefined;
  return { kind: 'incident', cause: signIn.isBrowserDown ? 'browser-down' : 'backend-down', detail: signIn.detail };
}

export function fatal(detail: string): Outcome {
  return { kind: 'fatal', detail };
}
