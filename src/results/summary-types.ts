import type { Ending, IncidentCause, Shard } from './events.ts';
import type { FailureKind, Severity } from './failure.ts';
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

/** `summary.json`. `results` and the counts of routes and tests leave flows out. */
export interface SummaryJson extends SweepFacts, SubjectCounts {
  version: number;
  /** Routes that have a result, skipped ones included. */
  routesTested: number;
  testsPassed: number;
  testsFailed: number;
  /** Routes with several jobs, of which some are pending. */
  unfinished: Record<string, { runs: RunResult[]; pending: JobLabel[] }>;
  /** By the route as the config spells it. */
  results: Record<string, RouteResult>;
  /** By name, with the criteria of a review. A pending flow has no entry. */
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

/** Times of day are ISO strings. Each list of routes, as in `changes` or a finding, also holds the names of flows. */
interface SweepFacts {
  /** Counts the jobs of routes and flows together. */
  jobs: JobCounts;

  sweep: string;
  /** Goes up with each partial run of the sweep. */
  revision: number;
  /** The latest run was partial, with this many jobs. The others keep their earlier results. */
  partial?: { filter: string; jobs: number };
  appName: string;
  appUrl: string;
  driver: 'claude' | 'direct';
  commit?: string;
  /** The files that differed from `commit`. Missing if that is not known, or if the sweep spans several commits. */
  uncommitted?: string[];
  shard?: Shard;
  state: 'running' | 'waiting' | 'paused' | Ending;
  /** Why the sweep is waiting, or why it ended early. */
  detail?: string;
  startedAt: string;
  updatedAt: string;
  durationMs: number;
  usage: Usage;

  /** What `changes` are measured against. */
  comparedWith: 'history' | 'baseline' | 'nothing';
  changes: Changes;
  findings: Finding[];
  fixedFindings: EarlierFinding[];
  /** Findings that were open before, on jobs that were skipped, pending, cut short or no longer planned. */
  uncheckedFindings: EarlierFinding[];
  /** Routes with no result, by cause. */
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
  /** These two count failed jobs. */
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
  /** It passed only on a retry, after `firstError`, or it passes in some sweeps and fails in others. */
  flaky?: boolean;
  firstError?: string;
  failingSince?: string;
  /** Every failure of it has been dismissed. */
  known?: boolean;
  section: string;
  role?: string;
  attempts: number;
  durationMs: number;
  usage?: Usage;
  attachments?: Attachment[];
  /** These two are only here where the route has one job. */
  incomplete?: boolean;
  findings?: JobFinding[];
  /** Each job, where the route has several. */
  runs?: RunResult[];
}

/** Where the flow has several jobs, `steps` are those of the job that did worst. */
export interface FlowResult extends RouteResult, FlowFacts {
  repaired: boolean;
}

export interface JobLabel extends Target {
  section: string;
  role?: string;
}

export interface RunResult extends Omit<JobResult, 'pageChecks'>, JobLabel {
  findings: JobFinding[];
  /** It failed, with an error that it did not have before. */
  isNew?: boolean;
  /** It was skipped, and was not skipped in the sweep before. */
  isNewlySkipped?: boolean;
  /** It failed, and every error of it has been dismissed. */
  known?: boolean;
}

/** What became of one finding on one job, since that job's last verdict. */
export interface JobFinding {
  id: string;
  check?: string;
  message: string;
  severity: Severity;
  /** A hash of what the page showed, for a flow's step or a screenshot. */
  seen?: string;
  change: 'new' | 'still' | 'fixed' | 'not-checked';
  since?: string;
  known?: Dismissal;
}

export interface Changes {
  newlyFailing: string[];
  stillFailing: string[];
  fixed: string[];
  /** Skipped or pending; or passed, though not on the job that failed before. */
  notChecked: string[];
  newlySkipped: string[];
  flaky: string[];
  slower: { route: string; durationMs: number; usualMs: number }[];
}

/** A fault that was open before, and the routes where it does not show now. */
export interface EarlierFinding {
  id: string;
  message: string;
  /** A warning fails no route, and does not count for `--fail-on new`. */
  severity: Severity;
  routes: string[];
  /** The start of the sweep that first showed it. */
  since?: string;
}

/** One fault, on every route that shows it. */
export interface Finding extends EarlierFinding {
  /** A key of `pageChecks`, or `extension`. For a flow also `flow` (a step), `repair` or `proof`. */
  check: string;
  /** The roles that saw the fault. Missing if a section with no account saw it too. */
  roles?: string[];
  /** The browsers and devices that showed the fault, where the config names any. */
  targets?: string[];
  kind: FailureKind;
  isNew: boolean;
  newOn: string[];
  /** It is dismissed on all its routes. */
  known?: Dismissal;
  knownOn?: Dismissal & { routes: string[] };
  steps: string[];
  /** The command that sweeps just these routes. */
  command: string;
  /** The command that accepts it, where it is a change that may be intended. */
  approve?: string;
  /** What `approve` takes for it: its id, and for a screenshot also a hash of the pictures that were shown. */
  approvalId?: string;
  attachments?: Attachment[];
}

export interface Dismissal {
  reason: string;
  /** The last day on which it holds, as `2027-01-31`. */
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
  /** Routes whose verdict is not the same on every browser and device. */
  differing: string[];
}

export interface TrendPoint extends Record<Status, number> {
  sweep: string;
  startedAt: string;
  /** The flags of a partial run. */
  partial?: string;
}
