import type { SessionStore } from '../browser/auth/session-store.ts';
import type { BrowserPools } from '../browser/browser-pools.ts';
import type { PageSandbox } from '../browser/gate/sandbox.ts';
import type { OpenPage } from '../checks/outline.ts';
import type { Config } from '../config/resolve.ts';
import type { Route } from '../config/schema.ts';
import type { Restart } from '../recovery/app.ts';
import type { AgentStep } from '../results/events.ts';
import type { Attachment, Job, Usage } from '../results/job.ts';
import type { Outcome, SignIn } from '../results/outcome.ts';
import type { ArtifactStore } from '../state/artifacts.ts';
import type { StateFolder } from '../state/folder.ts';
import type { Children } from '../system/children.ts';
import type { Redact } from '../system/redactor.ts';

/**
 * Makes attempts at one kind of job. It reports what happened and never retries: the scheduler decides what follows. Its
 * methods have their own deadlines, reject when `signal` aborts, and throw a `SetupError` for what would stop every job.
 */
export interface Driver extends AsyncDisposable {
  run(attempt: Attempt, signal: AbortSignal): Promise<AttemptReport>;
  /** After an attempt found the role signed out. With `discardSession`, the session is replaced even if the page opens with it. */
  signIn(job: Job, options: { discardSession: boolean }, signal: AbortSignal): Promise<SignIn>;
  /** Starts the browser before the first job, for a driver that needs that. */
  prepare?(signal: AbortSignal): Promise<Restart>;
  /** Restarts a browser that has died, or with `force` one that still runs. Returns a sentence for the log. */
  restoreBrowser(options: { force: boolean; browser?: string }, signal: AbortSignal): Promise<string>;
  /** Whether the job has any checks; undefined until that is known. */
  hasChecksFor?(job: Job): boolean | undefined;
  /** The HTTP status of the job's page, from a plain request. It can save an attempt that would cost money. */
  quickStatus?(job: Job, signal: AbortSignal): Promise<number>;
}

export interface DriverContext {
  config: Config;
  state: StateFolder;
  children: Children;
  artifacts: ArtifactStore;
  sessions: SessionStore;
  sandbox: PageSandbox;
  /** Browsers that the app's drivers share. Without them, each driver starts its own. */
  browserPools?: BrowserPools;
  redact: Redact;
  snapshotDir: string;
  /** Whether the outline and screenshot of a page that passes may become what later sweeps expect. */
  savesSnapshots: boolean;
  /** The direct driver calls this with each route's open page, once its checks are done. */
  onPage?(job: Job, page: OpenPage): Promise<void>;
}

export interface DriverDefinition {
  /** Rejects with a `SetupError` for what would stop every route. Returns warnings about checks that will not run. */
  checkSetup(config: Config): Promise<string[]>;
  warnings(config: Config): string[];
  open(context: DriverContext): Driver;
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
  /** Lines for the log, such as that claude's result file disagrees with the page script. */
  remarks?: string[];
}
