// Import values from .js paths here: users compile this file for its public types, and their tsc may reject .ts paths.
import { z } from 'zod';
import { jobResultSchema, jobSchema, usageSchema } from './job.js';
import { pastResultsSchema } from './past-result.js';
import { comparisonSchema, opinionSchema, reviewPlanSchema } from './review.js';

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
  /** A hash of the routes of all shards together. */
  plan: z.string(),
  /** The settings that must be equal on all shards, each as a short description. */
  settings: z.record(z.string(), z.string()).optional(),
});

/** The version that a comparison takes as correct. */
export const baseSchema = z.object({
  /** A git ref, or the address of a running app. */
  name: z.string(),
  /** The commit that ran. Missing for an address. */
  commit: z.string().optional(),
});

/** The commit that is checked out, and the files that differ from it. */
const checkout = z.object({ commit: z.string(), uncommitted: z.array(z.string()) }).optional();

/** A hash of the app's code when a run starts. Missing without git, and for an app on another machine. */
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
    /** Set only for `claude-runner compare`. */
    base: baseSchema.optional(),
  }),
  event('planned', { jobs: z.array(jobSchema) }),
  /** Selects the jobs of a partial run, as with `--route`. Each keeps its old result until it has a new one. */
  event('selected', { jobs: z.array(z.string()), filter: z.string(), codeHash }),
  /** The runner has started or resumed the sweep. Without a `filter`, the run covers all jobs. */
  event('run-started', {
    resumed: z.boolean(),
    workers: z.number(),
    filter: z.string().optional(),
    /** The results read from the `--baseline` file, by route. */
    baseline: pastResultsSchema.optional(),
    checkout,
    /** Set only if the sweep is part of `claude-runner review`. */
    review: reviewPlanSchema.optional(),
  }),
  event('worker-started', { worker: z.number() }),
  event('worker-stopped', { worker: z.number() }),
  event('attempt-started', { ...ofAttempt, worker: z.number() }),
  /** A message or tool call of claude. It goes to reporters and the attempt's transcript, but not to the journal. */
  event('agent-step', { ...ofAttempt, step: agentStepSchema }),
  event('attempt-ended', { ...ofAttempt, outcome: z.string(), usage: usageSchema.optional() }),
  event('job-finished', { ...ofAttempt, result: jobResultSchema }),
  /** In a review: how the job differs from the base. The differences join its result when the job has been swept. */
  event('job-compared', { ...ofAttempt, result: jobResultSchema }),
  /** In a review: the comparison is over. `usage` is the cost of asking claude which differences are intended. */
  event('comparison-ended', { ...comparisonSchema.shape, usage: usageSchema.optional() }),
  /** In a review: the base's results. `held` says of each criterion that was replayed there whether its steps passed. */
  event('base-swept', {
    baseline: pastResultsSchema.optional(),
    pending: z.array(z.string()),
    held: z.record(z.string(), z.boolean()),
  }),
  /** These jobs' results are discarded, as when an incident turns out to have caused them. */
  event('jobs-reopened', { jobs: z.array(z.string()), why: z.string() }),
  event('incident-started', { cause: incidentCause, detail: z.string(), role: z.string().optional() }),
  event('incident-ended', { repaired: z.boolean(), detail: z.string() }),
  /** The role cannot sign in, so its jobs stay pending while the jobs of other roles continue. */
  event('role-parked', { role: z.string(), detail: z.string() }),
  event('waiting', { cause: incidentCause, until: z.number(), detail: z.string() }),
  event('paused', {}),
  event('continued', {}),
  event('note', { level: z.enum(['detail', 'info', 'warning']), text: z.string() }),
  event('run-ended', {
    ending: endingSchema,
    detail: z.string().optional(),
    checkout,
    /** claude's opinion of the changed pages, set only in a review. `usage` is the cost of getting that opinion. */
    opinion: opinionSchema.optional(),
    usage: usageSchema.optional(),
  }),
]);

export type IncidentCause = z.infer<typeof incidentCause>;
export type Ending = z.infer<typeof endingSchema>;
export type AgentStep = z.infer<typeof agentStepSchema>;
export type Base = z.infer<typeof baseSchema>;
export type Shard = z.infer<typeof shardSchema>;

/** Times are milliseconds since the epoch. */
export type SweepEvent = z.infer<typeof eventSchema>;
export type EventOf<Type extends SweepEvent['type']> = Extract<SweepEvent, { type: Type }>;

type Unstamped<Event> = Event extends unknown ? Omit<Event, 'sweep' | 'at'> : never;
/** An event before its sweep id and timestamp are added. */
export type NewEvent = Unstamped<SweepEvent>;

/** A callback that receives every event. If it throws or rejects, the error is logged and the sweep continues. */
export type Reporter = (event: SweepEvent) => unknown;
