import type { Reporter } from './results/events.ts';

export type { PanelRecord, ReadResult, ResetFunction, Route, SweepConfig } from './config/schema.ts';
export type {
  AgentStep,
  Base,
  Ending,
  EventOf,
  IncidentCause,
  Reporter,
  SweepEvent,
} from './results/events.ts';
export type { Failure, FailureKind, Severity } from './results/failure.ts';
export type { StepResult } from './results/flow.ts';
export type { Attachment, JobResult, PlannedJob as Job, SkipReason, Status, Usage } from './results/job.ts';
export type { Criterion, CriterionStatus, Opinion, Review, ReviewError, ReviewVerdict } from './results/review.ts';
export type {
  Changes,
  EarlierFinding,
  Finding,
  FlowResult,
  IncidentRecord,
  JobFinding,
  RouteResult,
  RunResult,
  SummaryJson as Summary,
} from './results/summary-types.ts';

/** The second argument of `runSweep`. Apart from the first two, these are the flags of the same names. */
export interface SweepOptions {
  /** Aborting it abandons the routes in flight. The promise resolves, and the next call resumes the sweep. */
  signal?: AbortSignal;
  /** They get every event, after the config's own reporters. */
  reporters?: readonly Reporter[];
  fresh?: boolean;
  bail?: boolean;
  failed?: boolean;
  grep?: string[];
  route?: string[];
  flow?: string[];
  section?: string[];
  shard?: { index: number; count: number };
  baseline?: string;
}

/** The second argument of `runCompare`. The head is the checkout, or with `baseUrl` the config's `appUrl`. */
export interface CompareOptions extends Omit<SweepOptions, 'baseline'> {
  /** A git ref. The default is `main` or `master`. */
  base?: string;
  /** The address of a base that is running already. */
  baseUrl?: string;
}
