import { z } from 'zod';
import { endingSchema, FORMAT_VERSION } from './events.ts';
import { dueCount, type Sweep } from './sweep.ts';

/** `progress.json`. It counts jobs, and its size does not grow with the sweep. */
export const progressSchema = z.object({
  version: z.literal(FORMAT_VERSION),
  sweep: z.string(),
  appName: z.string(),
  state: z.enum(['running', 'waiting', 'paused', ...endingSchema.exclude(['bailed']).options]),
  detail: z.string().optional(),
  waitingUntil: z.string().optional(),
  startedAt: z.string(),
  updatedAt: z.string(),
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

export function progressOf(sweep: Sweep): Progress {
  const { finished, busyMs } = sweep.run;
  const due = dueCount(sweep);
  return {
    version: FORMAT_VERSION,
    sweep: sweep.id,
    appName: sweep.appName,
    state: sweep.phase === 'bailed' ? 'stopped' : sweep.phase,
    detail: sweep.detail,
    waitingUntil: sweep.waitingUntil ? new Date(sweep.waitingUntil).toISOString() : undefined,
    startedAt: new Date(sweep.startedAt).toISOString(),
    updatedAt: new Date(sweep.updatedAt).toISOString(),
    total: sweep.jobs.size,
    ...sweep.counts,
    pending: sweep.jobs.size - sweep.results.size,
    currentRoutes: [...sweep.inFlight.values()].map(({ route }) => route),
    timeLeftMs: finished > 0 && due > 0 ? Math.round((busyMs / finished) * due) : undefined,
    costUsd: sweep.usage.costUsd,
  };
}

export function isUnderWay(state: Sweep['phase']): boolean {
  return state === 'running' || state === 'waiting' || state === 'paused';
}
