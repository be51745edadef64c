import type { Outcome } from '../results/outcome.ts';
import type { SchedulerContext } from './context.ts';
import type { IncidentLog } from './incident-log.ts';
import type { JobQueue } from './job-queue.ts';
import type { Pace } from './pace.ts';
import type { SessionTurns } from './session-turns.ts';
import type { SweepControl } from './sweep-control.ts';
import type { Task } from './task.ts';
import type { Verdicts } from './verdicts.ts';
import type { Worker } from './worker.ts';

export interface Assignment {
  task: Task;
  worker: Worker;
}

export interface SchedulerParts {
  context: SchedulerContext;
  queue: JobQueue;
  control: SweepControl;
  pace: Pace;
  turns: SessionTurns;
  verdicts: Verdicts;
  incidents: IncidentLog;
}

/** `again` asks for another attempt. An outcome replaces that of the latest attempt, and is decided on in turn. */
export type Next = 'again' | 'done' | Outcome;

/** Makes an attempt while no other is in flight, after the worker's delay and any pause of the run. */
export async function attemptAlone({ task, worker }: Assignment, { control }: SchedulerParts): Promise<Outcome> {
  await worker.rest();
  await control.untilMayStart({ usesClaude: task.wasDeferred });
  return worker.attempt(task, { isAlone: true });
}
