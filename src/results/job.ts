// Import values from .js paths here: users compile this file for its public types, and their tsc may reject .ts paths.

import { z } from 'zod';
import { failureSchema } from './failure.js';
import { flowFactsSchema } from './flow.js';
import { subjectOfStoredName } from './subject.js';
import type { Subject } from './subject.ts';

export const statusSchema = z.enum(['passed', 'failed', 'skipped']);
const skipReasonSchema = z.enum([
  'crashed',
  'unverified',
  'timeout',
  'navigated',
  'redirected',
  'signed-out',
  'no-panel',
  'no-checks',
  'not-a-page',
  'not-recorded',
  'out-of-date',
]);

/** A file that belongs to a result, such as a screenshot. Its path is relative to the state folder. */
export const attachmentSchema = z.object({ name: z.string(), contentType: z.string(), path: z.string() });
export type Attachment = z.infer<typeof attachmentSchema>;

export const usageSchema = z.object({
  costUsd: z.number(),
  turns: z.number(),
  inputTokens: z.number(),
  outputTokens: z.number(),
});

export const targetSchema = z.object({ browser: z.string().optional(), device: z.string().optional() });

/** A job as the journal stores it and as reporters get it. */
export const jobSchema = targetSchema.extend({
  id: z.string(),
  /** The kind of thing that the job tests. Missing for a route. */
  kind: z.enum(['flow', 'criterion']).optional(),
  /** The route, with any secret in it masked, or the flow's name. */
  route: z.string(),
  section: z.string(),
  /** Empty where the section has no account. */
  role: z.string(),
  /** The job changes state, such as the login session. It runs alone, and is never used to check that the app is up. */
  hasSideEffects: z.boolean().optional(),
  /** Jobs with the same lock never run at once. */
  lock: z.string().optional(),
  /** No other job runs at the same time, as if all had the same lock. */
  runsAlone: z.boolean().optional(),
  /** The data is reset before the job, and again before the next one. */
  fromSeed: z.boolean().optional(),
});

export const jobResultSchema = targetSchema.extend({
  ...flowFactsSchema.shape,
  status: statusSchema,
  passCount: z.number(),
  failCount: z.number(),
  /** The first messages of `failures`, or why the job was skipped. */
  errors: z.array(z.string()),
  /** Errors and warnings. */
  failures: z.array(failureSchema).optional(),
  /** Some checks did not run, or `failures` was truncated. A fault that is not listed may therefore still exist. */
  incomplete: z.boolean().optional(),
  /** The keys of the page checks that ran. The first release did not record them. */
  pageChecks: z.array(z.string()).optional(),
  reason: skipReasonSchema.optional(),
  note: z.string().optional(),
  httpStatus: z.number().optional(),
  /** The page checks failed, and the audit extension's panel did not appear. */
  lacksPanel: z.boolean().optional(),
  /** The job passed on a retry, after failing with `firstError`. On a failed flow: its second replay passed. */
  flaky: z.boolean().optional(),
  firstError: z.string().optional(),
  attempts: z.number(),
  /** The duration of the last attempt. */
  durationMs: z.number(),
  finishedAt: z.number(),
  /** claude's cost and tokens, summed over all attempts. */
  usage: usageSchema.optional(),
  attachments: z.array(attachmentSchema).optional(),
});

export type Status = z.infer<typeof statusSchema>;
export type SkipReason = z.infer<typeof skipReasonSchema>;
export type Usage = z.infer<typeof usageSchema>;
/** A browser and a device. */
export type Target = z.infer<typeof targetSchema>;
export type PlannedJob = z.infer<typeof jobSchema>;
/** One route or flow, tested as one role, on one browser and device. */
export type Job = Omit<PlannedJob, 'kind' | 'route'> & { subject: Subject };
export type JobResult = z.infer<typeof jobResultSchema>;

export function toPlannedJob({ subject: { kind, name }, ...job }: Job): PlannedJob {
  return { ...job, kind: kind === 'route' ? undefined : kind, route: name };
}

export function fromPlannedJob({ kind, route, ...job }: PlannedJob): Job {
  return { ...job, subject: { kind: kind ?? 'route', name: route } };
}

export const NO_USAGE: Usage = { costUsd: 0, turns: 0, inputTokens: 0, outputTokens: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    costUsd: a.costUsd + b.costUsd,
    turns: a.turns + b.turns,
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
  };
}

export function jobId(section: string, route: string, { browser, device }: Target): string {
  const parts = browser || device ? [section, route, browser, device] : [section, route];
  return parts.map((part = '') => part.replace(/[\\|]/g, '\\$&')).join('|');
}

/** Rebuilds a job from its id. The id does not include the role, so `role` is empty. */
export function jobFromId(id: string): Job {
  const parts = [...id.matchAll(/((?:\\.|[^\\|])*)(?:\||$)/gs)].map(([, part = '']) => part.replace(/\\(.)/gs, '$1'));
  const [section = '', route = '', browser, device] = parts;
  return {
    id,
    subject: subjectOfStoredName(route),
    section,
    role: '',
    browser: browser || undefined,
    device: device || undefined,
  };
}
