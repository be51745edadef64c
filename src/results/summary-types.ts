import type { Base, Ending, IncidentCause, Shard } from './events.ts';
import type { FailureKind, Severity, ShownDifference } from './failure.ts';
import type { FlowFacts } from './flow.ts';
import type { Attachment, JobResult, SkipReason, Status, Target, Usage } from './job.ts';
import type { Review } from './review.ts';
import type { Subject } from './subject.ts';

/** A sweep's results, compared with its history or its baseline. Every report is made from this. */
export interface Summary extends SweepFacts {
  /** The finished jobs, in the order of the plan. */
  results: JobSummary[];
  pendingJobs: PendingJob[];
}

export interface JobSummary extends RunResult {
  subject: Subject;
  /** Missing in a summary from the history. */
  jobId?: string;
}

export interface PendingJob extends JobLabel {
  subject: Subject;
}

/** The contents of `summary.json`. Flows are not included in `results`, or in the route and test counts. */
export interface SummaryJson extends SweepFacts, SubjectCounts {
  version: number;
  /** Routes that have a result, skipped ones included. */
  routesTested: number;
  testsPassed: number;
  testsFailed: number;
  /** Routes with several jobs, of which some are pending. */
  unfinished: Record<string, { runs: RunResult[]; pending: JobLabel[] }>;
  /** Results by route, spelled as in the config. */
  results: Record<string, RouteResult>;
  /** Results by flow name, including a review's criteria. A pending flow has no entry. */
  flows: Record<string, FlowResult>;
}

export interface SubjectCounts {
  totalRoutes: number;
  routesPassed: number;
  routesFailed: number;
  routesSkipped: number;
  routesPending: number;
  totalFlows: number;
  flowsPassed: number;
  flowsFailed: number;
  flowsSkipped: number;
  flowsPending: number;
}

/** Fields shared by `Summary` and `SummaryJson`. Times are ISO strings, and route lists can also hold flow names. */
interface SweepFacts {
  /** Counts the jobs of routes and flows together. */
  jobs: JobCounts;

  sweep: string;
  /** A counter that increases with each partial run of the sweep. */
  revision: number;
  /** Set if the latest run covered only some jobs: its filter and job count. Other jobs keep their earlier results. */
  partial?: { filter: string; jobs: number };
  appName: string;
  appUrl: string;
  driver: 'claude' | 'direct';
  commit?: string;
  /** The files that differed from `commit`. Missing if that is not known, or if the sweep spans several commits. */
  uncommitted?: string[];
  shard?: Shard;
  /** Only in the summary of a comparison: the version that the app was compared with. */
  base?: Base;
  state: 'running' | 'waiting' | 'paused' | Ending;
  /** Why the sweep is waiting, or why it ended early. */
  detail?: string;
  startedAt: string;
  updatedAt: string;
  durationMs: number;
  usage: Usage;

  /** The source of the earlier results that `changes` is based on. */
  comparedWith: 'history' | 'baseline' | 'nothing';
  changes: Changes;
  findings: Finding[];
  fixedFindings: EarlierFinding[];
  /** Earlier findings that were not rechecked, because their jobs were skipped, pending, incomplete or removed. */
  uncheckedFindings: EarlierFinding[];
  /** Routes with no result, grouped by the reason. */
  pending: { why: string; routes: string[] }[];
  incidents: IncidentRecord[];
  timing?: Timing;
  matrix?: Matrix;
  /** Earlier sweeps, oldest first. */
  trend: TrendPoint[];
  /** Only in the summary of a review. */
  review?: Review;
}

interface JobCounts extends Record<Status, number> {
  total: number;
  pending: number;
  /** The number of failed jobs with a new error. `known` counts failed jobs whose errors are all dismissed. */
  newlyFailing: number;
  known: number;
}

export interface RouteResult extends Target {
  status: Status;
  passCount: number;
  failCount: number;
  reason?: SkipReason;
  errors?: string[];
  note?: string;
  httpStatus?: number;
  /** It passed only on a retry, after `firstError`; or it failed, and then passed in a second replay; or it flips between sweeps. */
  flaky?: boolean;
  firstError?: string;
  failingSince?: string;
  /** The route failed, and the user has dismissed all of its errors. */
  known?: boolean;
  section: string;
  role?: string;
  attempts: number;
  durationMs: number;
  usage?: Usage;
  attachments?: Attachment[];
  /** `incomplete` and `findings` are set only if the route has a single job. Otherwise see `runs`. */
  incomplete?: boolean;
  findings?: JobFinding[];
  /** The result of each job. Set only if the route has several jobs. */
  runs?: RunResult[];
}

/** A flow's entry in `summary.json`. If the flow has several jobs, `steps` comes from the one with the worst status. */
export interface FlowResult extends RouteResult, FlowFacts {
  repaired: boolean;
}

export interface JobLabel extends Target {
  section: string;
  role?: string;
}

export interface RunResult extends Omit<JobResult, 'pageChecks'>, JobLabel {
  findings: JobFinding[];
  /** The job failed with an error that it did not have before. */
  isNew?: boolean;
  /** The job was skipped in this sweep, but not in the previous sweep. */
  isNewlySkipped?: boolean;
  /** The job failed, and the user has dismissed all of its errors. */
  known?: boolean;
}

/** One finding on one job, and how it changed since the job last passed or failed. */
export interface JobFinding {
  id: string;
  check?: string;
  message: string;
  severity: Severity;
  /** A hash of a flow step's actual value, or of a screenshot. */
  seen?: string;
  change: 'new' | 'still' | 'fixed' | 'not-checked';
  since?: string;
  known?: Dismissal;
}

export interface Changes {
  newlyFailing: string[];
  stillFailing: string[];
  fixed: string[];
  /** Routes that are skipped or pending, or that passed without rechecking one of their earlier findings. */
  notChecked: string[];
  newlySkipped: string[];
  flaky: string[];
  slower: { route: string; durationMs: number; usualMs: number }[];
}

/** A finding from an earlier sweep, with the routes on which this sweep did not report it. */
export interface EarlierFinding {
  id: string;
  message: string;
  /** A warning fails no route, and does not count for `--fail-on new`. */
  severity: Severity;
  routes: string[];
  /** The start time of the sweep that first reported the finding. */
  since?: string;
}

/** One fault, with all the routes and flows on which it occurs. */
export interface Finding extends EarlierFinding {
  /** The check that failed: a `pageChecks` key or `extension`, or for a flow `flow` (a step), `repair` or `proof`; or `compare`. */
  check: string;
  /** The roles that saw the fault. Missing if a section with no account saw it too. */
  roles?: string[];
  /** The browsers and devices that showed the fault, where the config names any. */
  targets?: string[];
  kind: FailureKind;
  isNew: boolean;
  newOn: string[];
  /** Set if the user has dismissed the finding on all its routes. */
  known?: Dismissal;
  knownOn?: Dismissal & { routes: string[] };
  steps: string[];
  /** The command that reruns only the finding's routes. */
  command: string;
  /** The `claude-runner approve` command, if the finding is a change that the user may have intended. */
  approve?: string;
  /** The argument for `approve`: the finding's id, plus a hash of the reported screenshots if it has any. */
  approvalId?: string;
  attachments?: Attachment[];
  /** Set for `check: 'compare'`. Its `attachments` name entries of this finding's `attachments`. */
  difference?: ShownDifference;
}

export interface Dismissal {
  reason: string;
  /** The last day on which the dismissal applies, such as `2027-01-31`. */
  until?: string;
}

export interface IncidentRecord {
  cause: IncidentCause;
  detail: string;
  role?: string;
  startedAt: string;
  durationMs?: number;
  repaired?: boolean;
  resolution?: string;
}

export interface Timing {
  minMs: number;
  maxMs: number;
  meanMs: number;
  medianMs: number;
  p95Ms: number;
  slowest: { route: string; durationMs: number }[];
}

export interface Matrix {
  cells: ({ browser?: string; device?: string } & Record<Status, number>)[];
  /** Routes whose status is not the same on every browser and device. */
  differing: string[];
}

export interface TrendPoint extends Record<Status, number> {
  sweep: string;
  startedAt: string;
  /** The CLI flags that selected the jobs, if this was a partial run. */
  partial?: string;
}
