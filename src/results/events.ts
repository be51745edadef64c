import { z } from 'zod';

export const FORMAT_VERSION = 1;

const statusSchema = z.enum(['passed', 'failed', 'skipped']);
const skipReason = z.enum([
  'crashed',
  'unverified',
  'timeout',
  'navigated',
  'redirected',
  'signed-out',
  'no-panel',
  'no-checks',
  'not-a-page',
]);
const incidentCause = z.enum([
  'app-down',
  'backend-down',
  'browser-down',
  'extension-unreachable',
  'signed-out',
  'usage-limit',
  'api-trouble',
  'crashes',
  'machine-slept',
]);
const failureKind = z.enum(['network', 'timeout', 'element', 'assertion', 'script']);
export const endingSchema = z.enum(['finished', 'bailed', 'stopped', 'halted', 'interrupted']);

const usage = z.object({ costUsd: z.number(), turns: z.number(), inputTokens: z.number(), outputTokens: z.number() });

const job = z.object({
  id: z.string(),
  route: z.string(),
  section: z.string(),
  /** Empty where the section has no account. */
  role: z.string(),
  browser: z.string().optional(),
  device: z.string().optional(),
});

/** Files that back a result, relative to the state folder. */
const artifacts = z.object({
  screenshot: z.string().optional(),
  /** Plain text: the page's console and network faults. */
  evidence: z.string().optional(),
  /** One `AgentStep` a line. */
  transcript: z.string().optional(),
});

const jobResult = z.object({
  status: statusSchema,
  passCount: z.number(),
  failCount: z.number(),
  errors: z.array(z.string()),
  reason: skipReason.optional(),
  note: z.string().optional(),
  httpStatus: z.number().optional(),
  /** It failed on the page checks, and the audit panel did not appear. */
  lacksPanel: z.boolean().optional(),
  /** The kinds of failure among `errors`. */
  kinds: z.array(failureKind).optional(),
  /** It passed on a later try, after `firstError`. */
  flaky: z.boolean().optional(),
  firstError: z.string().optional(),
  attempts: z.number(),
  /** Of the attempt that gave the verdict. */
  durationMs: z.number(),
  finishedAt: z.number(),
  /** Where it ran. Under the `parallel` strategy the job itself names neither. */
  browser: z.string().optional(),
  device: z.string().optional(),
  /** Summed over the attempts. */
  usage: usage.optional(),
  artifacts: artifacts.optional(),
});

/** As much of a route's result in an earlier summary as a comparison needs. */
export const pastResultSchema = z.object({
  status: statusSchema,
  errors: z.array(z.string()).optional(),
  durationMs: z.number().optional(),
  failingSince: z.string().optional(),
  runs: z
    .array(jobResult.pick({ status: true, browser: true, device: true }).extend({ section: z.string() }))
    .optional(),
});

const agentStepSchema = z.object({ kind: z.enum(['says', 'calls', 'gets']), text: z.string() });

const shard = z.object({ index: z.number(), count: z.number(), plan: z.string() });

const event = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), sweep: z.string(), at: z.number(), ...shape });
const ofAttempt = { job: z.string(), route: z.string(), attempt: z.string() };

export const eventSchema = z.discriminatedUnion('type', [
  event('sweep-started', {
    version: z.number(),
    appUrl: z.string(),
    appName: z.string(),
    driver: z.enum(['claude', 'direct']),
    commit: z.string().optional(),
    shard: shard.optional(),
  }),
  event('planned', { jobs: z.array(job) }),
  /** A narrowed run's jobs. They keep their results until they have new ones. */
  event('selected', { jobs: z.array(z.string()), filter: z.string() }),
  /** One start of the runner. Without a `filter` it covers the whole sweep. */
  event('run-started', {
    resumed: z.boolean(),
    workers: z.number(),
    filter: z.string().optional(),
    /** What `--baseline` said about each route. */
    baseline: z.record(z.string(), pastResultSchema).optional(),
  }),
  event('worker-started', { worker: z.number() }),
  event('worker-stopped', { worker: z.number() }),
  event('attempt-started', { ...ofAttempt, worker: z.number() }),
  /** Announced, and kept in the attempt's transcript, but not in the journal. */
  event('agent-step', { ...ofAttempt, step: agentStepSchema }),
  event('attempt-ended', { ...ofAttempt, outcome: z.string(), usage: usage.optional() }),
  event('job-finished', { ...ofAttempt, result: jobResult }),
  /** Results that turned out to be the surroundings' fault are taken back. */
  event('jobs-reopened', { jobs: z.array(z.string()), why: z.string() }),
  event('incident-started', { cause: incidentCause, detail: z.string(), role: z.string().optional() }),
  event('incident-ended', { repaired: z.boolean(), detail: z.string() }),
  /** The role cannot sign in: its jobs stay pending while the other roles are swept. */
  event('role-parked', { role: z.string(), detail: z.string() }),
  event('waiting', { cause: incidentCause, until: z.number(), detail: z.string() }),
  event('paused', {}),
  event('continued', {}),
  event('note', { level: z.enum(['detail', 'info', 'warning']), text: z.string() }),
  event('run-ended', { ending: endingSchema, detail: z.string().optional() }),
]);

export type Status = z.infer<typeof statusSchema>;
export type SkipReason = z.infer<typeof skipReason>;
export type IncidentCause = z.infer<typeof incidentCause>;
export type FailureKind = z.infer<typeof failureKind>;
export type Ending = z.infer<typeof endingSchema>;
export type Usage = z.infer<typeof usage>;
export type Job = z.infer<typeof job>;
export type Artifacts = z.infer<typeof artifacts>;
export type JobResult = z.infer<typeof jobResult>;
export type PastResult = z.infer<typeof pastResultSchema>;
export type AgentStep = z.infer<typeof agentStepSchema>;
export type Shard = z.infer<typeof shard>;

/** Times are milliseconds since the epoch. */
export type SweepEvent = z.infer<typeof eventSchema>;
export type EventOf<Type extends SweepEvent['type']> = Extract<SweepEvent, { type: Type }>;

type Unstamped<Event> = Event extends unknown ? Omit<Event, 'sweep' | 'at'> : never;
/** An event before it is given its sweep and time. */
export type NewEvent = Unstamped<SweepEvent>;

/** Hears every event as it happens. One that throws or rejects is logged, and harms nothing else. */
export type Reporter = (event: SweepEvent) => unknown;
