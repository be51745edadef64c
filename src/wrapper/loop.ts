import type { Outcome } from '../results/driver.ts';
import { dueCount } from '../results/sweep.ts';
import { workerCount } from './plan.ts';
import { type LoopParts, Run } from './run.ts';
import { isPass } from './task.ts';
import { type Case, Troubleshooter } from './trouble.ts';
import { type End, Watch } from './watch.ts';
import { Worker } from './worker.ts';

/** Only the first to meet trouble keeps its outcome. The others overlapped it, and are tried again. */
type Troubled = Case & { outcome?: Outcome };

/** Sweeps the jobs that are due: side by side while all is calm, one at a time while there is trouble. */
export async function runLoop(parts: LoopParts): Promise<End> {
  const { config, sweep, interrupt } = parts;
  using watch = new Watch(config, interrupt);
  const run = new Run(parts, watch);
  const troubleshooter = new Troubleshooter(run);
  await using crew = new AsyncDisposableStack();
  const workers = Array.from({ length: workerCount(config, dueCount(sweep)) }, (_, index) =>
    crew.use(new Worker(index + 1, run)),
  );

  try {
    if (run.hasTasks) await troubleshooter.prepare();
    while (run.hasTasks) {
      await run.untilClear();
      for (const it of await sideBySide(workers, run)) await troubleshooter.seeThrough(it, it.outcome);
    }
  } catch (error) {
    if (!watch.signal.aborted) throw error;
  }
  troubleshooter.close(false, 'The run ended.');

  if (dueCount(sweep) === 0) return { ending: 'finished' };
  if (interrupt.aborted) return { ending: 'interrupted' };
  const parked = [...sweep.parked].map(([role, why]) => (role ? `${role} cannot sign in. ${why}` : why));
  return watch.end ?? { ending: 'halted', detail: parked.join('\n') };
}

/** Works through the queue until it is empty or a task needs more than a verdict or a plain retry. */
async function sideBySide(workers: Worker[], run: Run): Promise<Troubled[]> {
  const troubled: Troubled[] = [];
  let hasThrown = false;

  async function work(worker: Worker): Promise<void> {
    while (run.hasTasks) {
      await worker.rest();
      const task = troubled.length === 0 && !hasThrown && run.isClear() ? run.take() : undefined;
      if (!task) return;

      const outcome = await worker.attempt(task);
      const step = run.decide(task, outcome);
      if (troubled.length > 0 && !isPass(outcome)) troubled.push({ task, worker });
      else if (step.do === 'record') run.finish(task, step.verdict);
      else if (step.do === 'retry') run.putBack({ ...task, outcomes: [...task.outcomes, outcome] });
      else troubled.push({ task, worker, outcome });
    }
  }

  // Every worker gets to finish its route, whatever becomes of the others.
  const working = workers.map(work);
  for (const promise of working) promise.catch(() => (hasThrown = true));
  await Promise.allSettled(working);
  await Promise.all(working);
  return troubled;
}
