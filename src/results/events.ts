// The public types reach this file, and a user's compiler may refuse to import a value from a path that ends in .ts.
import { z } from 'zod';
import { jobResultSchema, jobSchema, usageSchema } from './job.js';
import { pastResultsSchema } from './past-result.js';
import { opinionSchema, reviewPlanSchema } from './review.js';

const incidentCause = z.enum([
  'app-down',
  'backend-down',
  'rate-limited',
  'browser-down',
  'extension-unreachable',
  'signed-out',
  'usage-limit',
  'api-trouble',
  'crashes',
  'machine-slept',
]);
export const endingSchema = z.enum(['finished', 'bailed', 'stopped', 'halted', 'interrupted']);

const agentStepSchema = z.object({ kind: z.enum(['says', 'calls', 'gets']), text: z.string() });

export const shardSchema = z.object({
  index: z.number(),
  count: z.number(),
  /** A hash of the whole sweep's routes. */
  plan: z.string(),
  /** The settings that all shards have to share, each in a few words. */
  settings: z.record(z.string(), z.string()).optional(),
});

/** The commit that is checked out, and the files that differ from it. */
const checkout = z.object({ commit: z.string(), uncommitted: z.array(z.string()) }).optional();

/** Identifies the app's code when a run starts. Missing with no git, and for an app on another machine. */
const codeHash = z.string().optional();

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
    codeHash,
    shard: shardSchema.optional(),
  }),
  event('planned', { jobs: z.array(jobSchema) }),
  /** The jobs of a partial run. They keep their results until they have new ones. */
  event('selected', { jobs: z.array(z.string()), filter: z.string(), codeHash }),
  /** One start of the runner. Without a `filter` it covers the whole sweep. */
  event('run-started', {
    resumed: z.boolean(),
    workers: z.number(),
    filter: z.string().optional(),
    /** What `--baseline` said about each route. */
    baseline: pastResultsSchema.optional(),
    checkout,
    /** Only in the sweep of a review. */
    review: reviewPlanSchema.optional(),
  }),
  event('worker-started', { worker: z.number() }),
  event('worker-stopped', { worker: z.number() }),
  event('attempt-started', { ...ofAttempt, worker: z.number() }),
  /** Reporters get this event, and the attempt's transcript keeps it. It is not written to the journal. */
  event('agent-step', { ...ofAttempt, step: agentStepSchema }),
  event('attempt-ended', { ...ofAttempt, outcome: z.string(), usage: usageSchema.optional() }),
  event('job-finished', { ...ofAttempt, result: jobResultSchema }),
  /** These jobs' results are discarded, as when an incident turns out to have caused them. */
  event('jobs-reopened', { jobs: z.array(z.string()), why: z.string() }),
  event('incident-started', { cause: incidentCause, detail: z.string(), role: z.string().optional() }),
  event('incident-ended', { repaired: z.boolean(), detail: z.string() }),
  /** The role cannot sign in: its jobs stay pending while the other roles are swept. */
  event('role-parked', { role: z.string(), detail: z.string() }),
  event('waiting', { cause: incidentCause, until: z.number(), detail: z.string() }),
  event('paused', {}),
  event('continued', {}),
  event('note', { level: z.enum(['detail', 'info', 'warning']), text: z.string() }),
  event('run-ended', {
    ending: endingSchema,
    detail: z.string().optional(),
    checkout,
    /** Only in the sweep of a review. `usage` is what the opinion has cost. */
    opinion: opinionSchema.optional(),
    usage: usageSchema.optional(),
  }),
]);

export type IncidentCause = z.infer<typeof incidentCause>;
export type Ending = z.infer<typeof endingSchema>;
export type AgentStep = z.infer<typeof agentStepSchema>;
export type Shard = z.infer<typeof shardSchema>;

/** Times are milliseconds since the epoch. */
export type SweepEvent = z.infer<typeof eventSchema>;
export type EventOf<Type extends SweepEvent['type']> = Extract<SweepEvent, { type: Type }>;

type Unstamped<Event> = Event extends unknown ? Omit<Event, 'sweep' | 'at'> : never;
/** An event before it is given its sweep and time. */
export type NewEvent = Unstamped<SweepEvent>;

/** Gets every event as it happens. One that throws or rejects is logged, and affects nothing else. */
export type Reporter = (event: SweepEvent) => unknown;
