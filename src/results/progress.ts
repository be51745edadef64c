import { z } from 'zod';
import { plural } from '../system/text.ts';
import { endingSchema } from './events.ts';
import { FORMAT_VERSIONS } from './formats.ts';
import type { Job } from './job.ts';
import { countSubjects, describeBase, hasOneJobEach, nounsFor, type Scope, scopeOf } from './labels.ts';
import { closedIncidents, dueCount, openIncident, type Sweep } from './sweep.ts';

/** The schema of `progress.json`. It holds job counts rather than results, so it stays small in a large sweep. */
export const progressSchema = z.object({
  version: z.literal(FORMAT_VERSIONS.progress),
  sweep: z.string(),
  appName: z.string(),
  /** For a comparison: its base, such as `main (1a2b3c4)`. */
  base: z.string().optional(),
  state: z.enum(['running', 'waiting', 'paused', ...endingSchema.exclude(['bailed']).options]),
  detail: z.string().optional(),
  waitingUntil: z.string().optional(),
  startedAt: z.string(),
  updatedAt: z.string(),
  /** A description of the current incident, such as the app being down. */
  incident: z.string().optional(),
  /** The number of distinct routes in the sweep. */
  routes: z.number().optional(),
  /** The number of distinct flows in the sweep. Missing if there are none. */
  flows: z.number().optional(),
  total: z.number(),
  passed: z.number(),
  failed: z.number(),
  skipped: z.number(),
  pending: z.number(),
  currentRoutes: z.array(z.string()),
  timeLeftMs: z.number().optional(),
  costUsd: z.number(),
});

export type Progress = z.infer<typeof progressSchema>;

/** The status of the current run. It is stored in the lock's owner file, so it disappears when the run ends. */
export const runProgressSchema = z.object({
  kind: z.enum(['sweep', 'compare', 'review', 'fix', 'learn', 'record', 'explore']),
  appName: z.string(),
  startedAt: z.string(),
  state: z.enum(['running', 'waiting', 'paused']),
  /** The id of the sweep that the run is working on. Missing until the sweep has started. */
  sweep: z.string().optional(),
  activity: z.string().optional(),
  /** The reason why the run is waiting. */
  detail: z.string().optional(),
  waitingUntil: z.string().optional(),
});

export type RunProgress = z.infer<typeof runProgressSchema>;
export type RunKind = RunProgress['kind'];

/** A `Progress` with all counts at zero, for a run that has no jobs, or none yet. */
export function progressOfRun({ kind: _, sweep = '', ...run }: RunProgress): Progress {
  const counts = { total: 0, passed: 0, failed: 0, skipped: 0, pending: 0, currentRoutes: [], costUsd: 0 };
  return { version: FORMAT_VERSIONS.progress, sweep, ...run, updatedAt: new Date().toISOString(), ...counts };
}

export function progressOf(sweep: Sweep): Progress {
  const { finished, busyMs } = sweep.run;
  const due = dueCount(sweep);
  const incident = openIncident(sweep)?.detail;
  return {
    version: FORMAT_VERSIONS.progress,
    sweep: sweep.id,
    appName: sweep.appName,
    base: sweep.base && describeBase(sweep.base),
    state: sweep.phase === 'bailed' ? 'stopped' : sweep.phase,
    detail: sweep.detail,
    waitingUntil: sweep.waitingUntil ? new Date(sweep.waitingUntil).toISOString() : undefined,
    startedAt: new Date(sweep.startedAt).toISOString(),
    updatedAt: new Date(sweep.updatedAt).toISOString(),
    incident,
    routes: sweep.routeCount,
    flows: sweep.flowCount || undefined,
    total: sweep.jobs.size,
    ...sweep.counts,
    pending: sweep.jobs.size - sweep.results.size,
    currentRoutes: [...sweep.inFlight.values()].map(({ route }) => route),
    timeLeftMs: finished > 0 && due > 0 && !incident ? Math.round((busyMs / finished) * due) : undefined,
    costUsd: sweep.usage.costUsd,
  };
}

export function isUnderWay(state: Sweep['phase']): boolean {
  return state === 'running' || state === 'waiting' || state === 'paused';
}

export function scopeOfSweep({ jobs, routeCount, flowCount }: Sweep): Scope {
  return { total: jobs.size, routes: routeCount, flows: flowCount };
}

/** Formats a job count, such as `3 routes and 1 flow`, or `8 jobs` if some routes or flows have several jobs. */
export function countJobs(jobs: Job[], sweep: Sweep): string {
  const whole = scopeOfSweep(sweep);
  if (!hasOneJobEach(whole)) return plural(jobs.length, 'job');
  return jobs.length > 0 ? countSubjects(scopeOf(jobs)) : `0 ${nounsFor(whole).all}`;
}

export const KILLED = 'The runner was killed, or the machine was shut down.';

/** Marks a sweep as interrupted if it never recorded its end. Call this only if no process is running the sweep. */
export function asInterrupted(sweep: Sweep): Sweep {
  if (!isUnderWay(sweep.phase)) return sweep;
  const ended = { phase: 'interrupted', detail: KILLED, waitingUntil: undefined } as const;
  return { ...sweep, ...ended, inFlight: new Map(), incidents: closedIncidents(sweep) };
}
