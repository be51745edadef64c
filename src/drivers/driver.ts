import type { SessionStore } from '../browser/auth/session-store.ts';
import type { PageSandbox } from '../browser/gate/sandbox.ts';
import type { OpenPage } from '../checks/outline.ts';
import type { Config } from '../config/resolve.ts';
import type { Route } from '../config/schema.ts';
import type { Restart } from '../recovery/app.ts';
import type { AgentStep } from '../results/events.ts';
import type { Attachment, Job, Target, Usage } from '../results/job.ts';
import type { Outcome, SignIn } from '../results/outcome.ts';
import type { ArtifactStore } from '../state/artifacts.ts';
import type { StateFolder } from '../state/folder.ts';
import type { Children } from '../system/children.ts';
import type { Redact } from '../system/redactor.ts';

/** Makes attempts at one kind of job. It reports what happened and never retries: the scheduler decides what follows. */
export interface Driver extends AsyncDisposable {
  /** Cheap: the browser is reached on the first attempt. An executor that is still open ends with the driver. */
  open(key: SessionKey): Executor;
  /** Gets the browser ready for the first job, where that takes anything. */
  prepare?(signal: AbortSignal): Promise<Restart>;
  /** After the browser died or stopped answering. With `force`, one that still runs is restarted too. Says what it did. */
  restoreBrowser(options: { force: boolean; browser?: string }, signal: AbortSignal): Promise<string>;
  /** Whether the job has any checks; undefined until that is known. */
  hasChecksFor?(job: Job): boolean | undefined;
  /** Where an attempt costs money: what the job's page answers to a plain request, which may spare one. */
  quickStatus?(job: Job, signal: AbortSignal): Promise<number>;
}

export interface DriverContext {
  config: Config;
  state: StateFolder;
  children: Children;
  artifacts: ArtifactStore;
  sessions: SessionStore;
  sandbox: PageSandbox;
  redact: Redact;
  snapshotDir: string;
  /** Whether the outline and screenshot of a page that passes may become what later sweeps expect. */
  savesSnapshots: boolean;
  /** The direct driver shows it each route's page, once the checks are done. */
  onPage?(job: Job, page: OpenPage): Promise<void>;
}

export interface DriverDefinition {
  /** Rejects with a `SetupError` for what would stop every route. Gives a warning for what will be left out. */
  checkSetup(config: Config): Promise<string[]>;
  warnings(config: Config): string[];
  open(context: DriverContext): Driver;
}

/** Who an executor is signed in as, and on what. */
export interface SessionKey extends Target {
  section: string;
  role: string;
}

/**
 * One worker's part of a driver. Its methods end by themselves, and reject when `signal` aborts. A `SetupError` is a
 * fault that hits every job.
 */
export interface Executor extends AsyncDisposable {
  run(attempt: Attempt, signal: AbortSignal): Promise<AttemptReport>;
  /** After an attempt found the role signed out. With `anew`, the session is replaced even if the page opens with it. */
  signIn(job: Job, options: { anew: boolean }, signal: AbortSignal): Promise<SignIn>;
}

export interface Attempt {
  token: string;
  job: Job;
  /** No other attempt is in flight. Such an attempt is never `deferred`. */
  isAlone: boolean;
  onStep(step: AgentStep): void;
  /** What is left of `budget.maxCostUsd`, if that is set. */
  costLeft?: number;
}

export interface RouteAttempt extends Attempt {
  route: Route;
  url: string;
}

export interface AttemptReport {
  outcome: Outcome;
  usage?: Usage;
  /** The share of the plan's usage window that is spent, 0 to 1. */
  planUsed?: number;
  attachments?: Attachment[];
  /** For the log, such as that a result file disagrees with the evidence. */
  remarks?: string[];
}
