import type {
  Artifacts,
  Ending,
  FailureKind,
  IncidentCause,
  JobResult,
  Shard,
  SkipReason,
  Status,
  Usage,
} from './events.ts';

/** `summary.json`. Its counts are of routes and checks; times of day are ISO strings. */
export interface Summary {
  version: number;
  totalRoutes: number;
  /** Routes that have a result, skipped ones included. */
  routesTested: number;
  testsPassed: number;
  testsFailed: number;
  routesPassed: number;
  routesFailed: number;
  routesSkipped: number;
  routesPending: number;

  sweep: string;
  appName: string;
  appUrl: string;
  driver: 'claude' | 'direct';
  commit?: string;
  shard?: Shard;
  state: 'running' | 'waiting' | 'paused' | Ending;
  /** Why it waits, or why it ended early. */
  detail?: string;
  startedAt: string;
  updatedAt: string;
  durationMs: number;
  usage: Usage;

  /** What `changes` are measured against. */
  comparedWith: 'history' | 'baseline' | 'nothing';
  changes: Changes;
  findings: Finding[];
  /** Routes with no result, by cause. */
  pending: { why: string; routes: string[] }[];
  incidents: IncidentRecord[];
  timing?: Timing;
  matrix?: Matrix;
  /** Earlier sweeps, oldest first. */
  trend: TrendPoint[];
  /** By the route as the config spells it. */
  results: Record<string, RouteResult>;
}

export interface RouteResult {
  status: Status;
  passCount: number;
  failCount: number;
  reason?: SkipReason;
  errors?: string[];
  kinds?: FailureKind[];
  note?: string;
  httpStatus?: number;
  /** It passed only on a later try, after `firstError`, or it flips from sweep to sweep. */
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
  artifacts?: Artifacts;
  /** Each job, where the route has several. */
  runs?: RunResult[];
}

export type RunResult = JobResult & { section: string; role?: string };

export interface Changes {
  newlyFailing: string[];
  stillFailing: string[];
  fixed: string[];
  /** Skipped or pending, whatever it was before. */
  notChecked: string[];
  newlySkipped: string[];
  flaky: string[];
  slower: { route: string; durationMs: number; usualMs: number }[];
}

/** One fault, on every route that shows it. */
export interface Finding {
  id: string;
  message: string;
  routes: string[];
  /** The roles that met it. Missing if a section with no account met it. */
  roles?: string[];
  kind: FailureKind;
  isNew: boolean;
  known?: Dismissal;
  steps: string[];
  /** Sweeps just these routes. */
  command: string;
  artifacts?: Artifacts;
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
}
