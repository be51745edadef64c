import type { Route } from '../config/schema.ts';
import type { AgentStep, Artifacts, IncidentCause, Job, SkipReason, Usage } from './events.ts';

/** Gets a browser through attempts. It reports what happened and never retries: the loop decides. */
export interface Driver extends AsyncDisposable {
  /** Cheap: the browser is reached on the first attempt. */
  open(seat: Seat): Session;
  /** Whether the panel has an option for the job's route; undefined until its role has seen them all. */
  hasChecksFor(job: Job): boolean | undefined;
  /** Lets go of the browser, so that the next attempt gets a new one. */
  reset(): Promise<void>;
}

/** Who a session is signed in as, and on what. */
export interface Seat {
  section: string;
  role: string;
  browser?: string;
  device?: string;
}

/** Its methods end by themselves, and reject when `signal` aborts. A `SetupError` is a fault that hits every route. */
export interface Session extends AsyncDisposable {
  audit(attempt: Attempt, signal: AbortSignal): Promise<Observation>;
  /** Called after an attempt at `url` was signed out. */
  signIn(url: string, signal: AbortSignal): Promise<SignIn>;
}

export interface Attempt {
  sweep: string;
  token: string;
  job: Job;
  route: Route;
  url: string;
  onStep(step: AgentStep): void;
}

export interface Observation {
  outcome: Outcome;
  usage?: Usage;
  /** The share of the plan's usage window that is spent, 0 to 1. */
  planUsed?: number;
  artifacts?: Artifacts;
  /** Worth a line in the log, such as a result file that disagrees with the evidence. */
  remarks?: string[];
}

export interface Checks {
  passCount: number;
  failCount: number;
  errors: string[];
  httpStatus?: number;
  note?: string;
}

/** What a failure may really be, and has to be ruled out before it counts. */
export type Suspicion = 'outage' | 'sign-out';

export type Outcome =
  /** The checks ran to their end, or one had failed before they were cut short. */
  | { kind: 'audited'; checks: Checks; suspicion?: Suspicion; lacksPanel?: boolean }
  | { kind: 'unaudited'; reason: SkipReason; detail: string }
  | { kind: 'signed-out'; landedOn: string }
  /** The attempt proves nothing, and the driver has changed its ways so that the next one can. */
  | { kind: 'inconclusive'; detail: string }
  /** With `mayBeThePage`, a page that blocks its tab would look the same. */
  | { kind: 'incident'; cause: IncidentCause; detail: string; resetsAt?: number; mayBeThePage?: boolean }
  /** This role cannot be swept, however often it is tried. */
  | { kind: 'locked-out'; detail: string }
  /** No route can be swept until the user acts. */
  | { kind: 'fatal'; detail: string };

export type SignIn =
  | { kind: 'signed-in' }
  /** It may work next time. */
  | { kind: 'failed'; detail: string }
  /** The app turned the credentials down. Another try could lock the account. */
  | { kind: 'refused'; detail: string }
  /** The role lives on a session that only a person can renew. */
  | { kind: 'unable'; detail: string }
  /** The section has no account, so there is nothing to sign in as. */
  | { kind: 'anonymous' };
