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
  /** Signs the job's role in again. With `discardSession`, its session is replaced even if it still seems valid. */
  signIn(job: Job, options: { discardSession: boolean }, signal: AbortSignal): Promise<SignIn>;
  /** Starts the browser before the first job, for a driver that needs that. */
  prepare?(signal: AbortSignal): Promise<Restart>;
  /** Restarts a browser that has died, or with `force` one that still runs. Returns a sentence for the log. */
  restoreBrowser(options: { force: boolean; browser?: string }, signal: AbortSignal): Promise<string>;
  /** Whether the audit extension has checks for the job's route; undefined until that is known. */
  hasChecksFor?(job: Job): boolean | undefined;
  /** Fetches the HTTP status of the job's page without a browser, which can avoid a paid run of claude. */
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
  /** Puts the data back to its seed. A driver may call it only for a job with `fromSeed`, which runs alone. */
  resetData?(): Promise<void>;
  redact: Redact;
  snapshotDir: string;
  /** Whether a passing page's outline and screenshot may be saved as the snapshots that later sweeps compare with. */
  savesSnapshots: boolean;
  /** No report will show this sweep, so it takes no thumbnails, no traces, and a picture only of a flow's last step. */
  isUnreported?: boolean;
  /** The direct driver calls this with each route's open page, once its checks are done. */
  onPage?(job: Job, page: OpenPage): Promise<void>;
}

export interface DriverDefinition {
  /** Throws a `SetupError` if no route could run with this config. Returns warnings about checks that will not run. */
  checkSetup(config: Config): Promise<string[]>;
  warnings(config: Config): string[];
  open(context: DriverContext, routes: Config['routes']): Driver;
}

export interface Attempt {
  token: string;
  job: Job;
  /**
   * True if the scheduler has stopped all other work for this attempt, as it does after a failure. The driver must then
   * not return `deferred` or `lacksTrace`, which ask for such an attempt.
   */
  isAlone: boolean;
  onStep(step: AgentStep): void;
  /** The remaining dollars of `budget.maxCostUsd`, if that is set. */
  costLeft?: number;
}

export interface RouteAttempt extends Attempt {
  route: Route;
  url: string;
}

export interface AttemptReport {
  outcome: Outcome;
  usage?: Usage;
  /** The used fraction of the Claude subscription's usage limit, from 0 to 1. */
  planUsed?: number;
  attachments?: Attachment[];
  /** Extra lines for the log, such as a note that claude's result file disagrees with the audit panel's results. */
  remarks?: string[];
}
