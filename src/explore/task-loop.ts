// Does tasks one after the other. Each is a job of an inner sweep, so sign-in, outages, pauses and stops work as in any sweep.
import { accountOf } from '../config/accounts.ts';
import type { Config } from '../config/resolve.ts';
import type { FlowAttempt, FlowReport } from '../flows/attempt/attempt.ts';
import { type FlowContext, Interruption } from '../flows/context.ts';
import { FlowDriver } from '../flows/flow-driver.ts';
import { teamPolicy } from '../flows/policy.ts';
import { checkFlowSetup, chromeOf } from '../flows/setup.ts';
import type { Job } from '../results/job.ts';
import { skipped } from '../results/outcome.ts';
import type { Run } from '../run/run.ts';
import type { RunEnd } from '../run/run-control.ts';
import { sweepJobs } from '../sweep/sweep-jobs.ts';
import { TestedApp } from '../sweep/tested-app.ts';
import { SetupError } from '../system/errors.ts';
import { inOrder, type Task } from './tasks.ts';

export interface Work {
  /** Does the task from the seed, and returns the tasks that follow from it. */
  do(task: Task, context: FlowContext): Promise<Task[]>;
  /** The scheduler has given the task up, as for a page that crashes the browser. */
  onGivenUp?(task: Task, reason: string): void;
  afterTask?(): void;
}

const NAME = 'explore';

export async function checkSetup(config: Config): Promise<void> {
  if (!config.resetData)
    throw new SetupError(
      "explore changes the app's data, so it needs resetData: a command that puts that data back to its seed.",
    );
  await checkFlowSetup(config, teamPolicy(config, { useClaude: false }), [jobOf('', config)]);
}

/** Takes tasks off the queue until none is left or `enough` is aborted. It leaves the seed behind. */
export async function workThrough(queue: Task[], run: Run, enough: AbortSignal, work: Work): Promise<RunEnd> {
  const { config } = run;
  // An earlier run may have been killed before its last reset.
  let isSeed = false;
  let hasLooked = false;
  async function toSeed(): Promise<void> {
    if (isSeed) return;
    await app.context.resetData?.();
    [isSeed, hasLooked] = [true, false];
  }

  async function attempt(context: FlowAttempt): Promise<FlowReport> {
    const task = queue[0] as Task;
    const onlyLooks = task.kind === 'look' && !task.setUp;
    // Opening a page may leave a filter in the session, which would hide new records. A reset also renews the session.
    if (hasLooked && !onlyLooks) isSeed = false;
    await toSeed();
    [isSeed, hasLooked] = [onlyLooks, true];
    const next = await work.do(task, context).catch(async (error: unknown) => {
      // An app that is down may not be able to reset. That is then done before the next attempt.
      if (!(error instanceof Interruption && error.outcome.kind === 'incident')) await toSeed();
      throw error;
    });
    queue.splice(0, queue.length, ...inOrder([...queue.slice(1), ...next], config));
    await toSeed();
    return { outcome: skipped('no-checks', 'It has been explored.') };
  }

  const policy = teamPolicy(config, { useClaude: false });
  const overrides = { flows: [{ name: NAME, recordingFile: '', isExplored: true as const }], attempt };
  await using app = TestedApp.ofUser(
    run,
    { openDriver: (_, context) => new FlowDriver(context, policy, overrides) },
    run.say,
  );
  for (let task = queue[0]; task && !enough.aborted; task = queue[0]) {
    run.updateProgress({ activity: run.redactor.redact(`Exploring ${task.route}.`) });
    const job = jobOf(task.section, config);
    const { sweep, end } = await sweepJobs(run, [job], app, {
      keepsData: true,
      signal: enough,
      retrySettings: { retries: 0 },
    });
    const result = sweep.results.get(job.id);
    if (result && queue[0] === task) work.onGivenUp?.(queue.shift() as Task, `${result.errors[0]}`);
    work.afterTask?.();
    if (end.ending !== 'finished' && (run.signal.aborted || !enough.aborted)) return end;
  }
  return { ending: 'finished' };
}

function jobOf(section: string, config: Config): Job {
  const { role } = accountOf(config, section);
  return { id: NAME, subject: { kind: 'flow', name: NAME }, section, role, browser: chromeOf(config) };
}
