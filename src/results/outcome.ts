// The result that a driver returns for one attempt at a job. Expected problems are returned as values; only bugs throw.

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
  /** The server or API root that handles the request. Requests with the same `api` fail together in an outage. */
  api: string;
  /** The URL without its query string. */
  endpoint: string;
}

export interface FailedRequest extends AppRequest {
  /** Identifies the request: equal only for the same method, URL and body. */
  signature: string;
  /** The HTTP status, or 0 if there was no response. */
  status: number;
  retryAfterMs?: number;
}

/** The page's requests to the app, used to tell an outage from a failure. Recorded whichever checks are enabled. */
export interface Traffic {
  working: AppRequest[];
  failed: FailedRequest[];
}

export const NO_TRAFFIC: Traffic = { working: [], failed: [] };

export type Outcome =
  /** The checks finished, or were interrupted after one of them had already failed. */
  | {
      kind: 'checked';
      checks: Checks;
      traffic?: Traffic;
      lacksPanel?: boolean;
      /** A flow was replayed without a trace and pictures of its steps. A replay that runs alone has them. */
      lacksTrace?: boolean;
      /** The browser froze for seconds, so a timeout may not be the page's fault. */
      wasStalled?: boolean;
    }
  | { kind: 'skipped'; reason: SkipReason; detail: string; mayBeOutage?: boolean }
  | { kind: 'signed-out'; landedOn: string }
  /** Something disturbed the attempt, so its result is unreliable. A retry may give a real result. */
  | { kind: 'inconclusive'; detail: string }
  /** The flow must wait for claude, which handles one job at a time. `firstError` is the failure to repair. */
  | { kind: 'deferred'; firstError?: string }
  /** A problem outside the page. With `mayBeThePage`, the page could be the cause, as when a dialog blocks its tab. */
  | { kind: 'incident'; cause: IncidentCause; detail: string; resetsAt?: number; mayBeThePage?: boolean }
  /** The job's role cannot be tested, and retrying will not help. */
  | { kind: 'locked-out'; detail: string }
  /** No job can run until the user fixes the problem in `detail`. */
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

/** The failed requests of a failed attempt. Empty for other attempts, since only a failure can be due to an outage. */
export function failedRequestsOf(outcome: Outcome): FailedRequest[] {
  return outcome.kind === 'checked' && outcome.checks.failCount > 0 ? (outcome.traffic?.failed ?? []) : [];
}

/** Converts a sign-in that failed because the app or the browser is down into an incident. Otherwise undefined. */
export function signInOutage(signIn: SignIn | undefined): Outcome | undefined {
  if (signIn?.kind !== 'failed' || !(signIn.isOutage || signIn.isBrowserDown)) return undefined;
  return { kind: 'incident', cause: signIn.isBrowserDown ? 'browser-down' : 'backend-down', detail: signIn.detail };
}

export function fatal(detail: string): Outcome {
  return { kind: 'fatal', detail };
}
