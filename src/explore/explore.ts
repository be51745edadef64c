// The `explore` command. Each task is a job of an inner sweep, so sign-in, outages, pauses and stops work as in any sweep.
import { accountOf, sectionsOf } from '../config/accounts.ts';
import { suggest } from '../config/problems.ts';
import type { Config } from '../config/resolve.ts';
import { parseRoute } from '../config/routes.ts';
import type { FlowAttempt, FlowReport } from '../flows/attempt/attempt.ts';
import { Interruption } from '../flows/context.ts';
import { FlowDriver } from '../flows/flow-driver.ts';
import { teamPolicy } from '../flows/policy.ts';
import { checkFlowSetup, chromeOf } from '../flows/setup.ts';
import { FORMAT_VERSIONS } from '../results/formats.ts';
import type { Job } from '../results/job.ts';
import { skipped } from '../results/outcome.ts';
import type { ExploredForm, Reach } from '../results/reach.ts';
import type { Listener } from '../results/sweep.ts';
import { openRun, type Run, type RunOptions } from '../run/run.ts';
import type { RunEnd } from '../run/run-control.ts';
import { readSweep } from '../state/journal.ts';
import { type SweepResult, sweepInRun } from '../sweep/run-sweep.ts';
import { sweepJobs } from '../sweep/sweep-jobs.ts';
import { TestedApp } from '../sweep/tested-app.ts';
import { SetupError } from '../system/errors.ts';
import { Explorer, firstTasks } from './explorer.ts';
import { type Exploration, readExploration, storeExploration, type Task } from './progress.ts';
import { ExploredFlows } from './writing/explored-flows.ts';

export interface ExploreOptions extends RunOptions {
  minutes?: number;
  section?: string[];
  route?: string[];
  /** For the sweep of the new flows. */
  listeners?: Listener[];
  onForm?(form: ExploredForm): void;
}

export interface ExploreResult {
  reach: Reach;
  end: RunEnd;
  /** The sweep of the flows that were written, which has what was found wrong. Missing if there are none. */
  swept?: SweepResult;
}

const NAME = 'explore';
/** The share of the minutes that is kept for the sweep of the new flows. */
const SHARE_OF_SWEEP = 0.12;

export async function runExplore(config: Config, options: ExploreOptions): Promise<ExploreResult> {
  if (!config.resetData)
    throw new SetupError(
      "explore changes the app's data, so it needs resetData: a command that puts that data back to its seed.",
    );
  const { minutes = 30, listeners } = options;
  const timeUp = AbortSignal.timeout(minutes * 60_000 * (1 - SHARE_OF_SWEEP));
  const fresh = newExploration(config, options);
  await checkFlowSetup(config, teamPolicy(config, { useClaude: false }), [jobOf({ section: '' }, config)]);

  await using run = await openRun(config, 'explore', options);
  const stored = readExploration(run.state);
  const goesOn = stored?.scope === fresh.scope && stored.queue.length > 0 && !options.fresh;
  const exploration = goesOn ? stored : { ...fresh, unswept: stored?.unswept ?? [] };
  if (goesOn) run.say('Going on with the unfinished exploration.');
  const end = await workThrough(exploration, run, timeUp, options);

  const { seen, forms, queue, unswept } = exploration;
  const reach = { screens: seen.filter((key) => key.startsWith('screen ')).length, forms, pending: queue.length };
  const flow = new ExploredFlows(config, []).existing(unswept);
  if (end.ending !== 'finished' || flow.length === 0) return { reach, end };
  const swept = await sweepInRun(run, {
    flow,
    listeners,
    policies: { flows: teamPolicy(config, { useClaude: false }) },
  });
  if (swept.sweep.phase === 'finished') storeExploration(run.state, { ...exploration, unswept: [] });
  return { reach, end, swept };
}

function newExploration(config: Config, { section = [], route = [] }: ExploreOptions): Exploration {
  const unknown = section.find((one) => !sectionsOf(config).includes(one));
  if (unknown) throw new SetupError(`There is no section ${unknown}. ${suggest(unknown, sectionsOf(config))}`);
  const routes = route.map((one) => parseRoute(config.appUrl, one, '--route'));
  const queue = firstTasks(
    config,
    (name, path) => (section.length === 0 || section.includes(name)) && (routes.length === 0 || routes.includes(path)),
  );
  if (queue.length === 0)
    throw new SetupError(
      'There is no route to explore. It keeps off routes that sign out, delete or reach other hosts.',
    );
  const scope = JSON.stringify([config.appUrl, section, routes]);
  return {
    version: FORMAT_VERSIONS.exploration,
    scope,
    goesFurther: routes.length === 0,
    queue,
    seen: [],
    forms: [],
    unswept: [],
  };
}

/** Does the tasks in order, until none is left or the time is up. It leaves the seed behind. */
async function workThrough(
  exploration: Exploration,
  run: Run,
  timeUp: AbortSignal,
  { onForm }: ExploreOptions,
): Promise<RunEnd> {
  const { config, state } = run;
  const { queue, forms } = exploration;
  const explorer = new Explorer(exploration, new ExploredFlows(config, outOfDateIn(run)), (text) =>
    run.log(run.redactor.redact(text)),
  );
  // An earlier run may have been killed before its last reset.
  let isSeed = false;

  async function attempt(context: FlowAttempt): Promise<FlowReport> {
    const task = queue[0] as Task;
    if (!isSeed) await reset();
    isSeed = !task.form;
    if (task.form) {
      const learned = await explorer.learn(task, task.form, context, reset).catch(async (error: unknown) => {
        // An app that is down may not be able to reset. That is then done before the next attempt.
        if (!(error instanceof Interruption && error.outcome.kind === 'incident')) await reset();
        throw error;
      });
      await reset();
      isSeed = true;
      if (learned) addForm(learned);
      queue.shift();
    } else {
      const found = await explorer.look(task, context);
      queue.splice(0, 1, ...found.forms.map((one) => ({ ...one, from: task.from })));
      queue.push(...found.screens);
    }
    return { outcome: skipped('no-checks', 'It has been explored.') };
  }
  function addForm({ written, ...form }: ExploredForm & { written: string[] }): void {
    exploration.unswept.push(...written);
    const index = forms.findIndex(({ name }) => name === form.name);
    forms.splice(index < 0 ? forms.length : index, 1, form);
    if (index < 0 || form.outcome !== 'stuck') onForm?.(form);
  }

  const policy = teamPolicy(config, { useClaude: false });
  const overrides = { flows: [{ name: NAME, recordingFile: '' }], attempt };
  await using app = TestedApp.ofUser(
    run,
    { openDriver: (_, context) => new FlowDriver(context, policy, overrides) },
    run.say,
  );
  const reset = app.context.resetData as () => Promise<void>;

  for (let task = queue[0]; task && !timeUp.aborted; task = queue[0]) {
    run.updateProgress({ activity: run.redactor.redact(`Exploring ${task.route}, with ${forms.length} forms done.`) });
    const job = jobOf(task, config);
    const { sweep, end } = await sweepJobs(run, [job], app, {
      keepsData: true,
      signal: timeUp,
      retrySettings: { retries: 0 },
    });
    const result = sweep.results.get(job.id);
    // The scheduler has given the task up, as for a page that crashes the browser.
    if (result && queue[0] === task) run.log(`${queue.shift()?.route} was not explored. ${result.errors[0]}`);
    storeExploration(state, exploration);
    if (end.ending !== 'finished' && (run.signal.aborted || !timeUp.aborted)) return end;
  }
  return { ending: 'finished' };
}

function jobOf({ section }: Pick<Task, 'section'>, config: Config): Job {
  return {
    id: NAME,
    subject: { kind: 'flow', name: NAME },
    section,
    role: accountOf(config, section).role,
    browser: chromeOf(config),
  };
}

function outOfDateIn({ state }: Run): string[] {
  const sweep = readSweep(state.journal, () => {});
  const jobs = [...(sweep?.jobs.values() ?? [])];
  return jobs.filter(({ id }) => sweep?.results.get(id)?.reason === 'out-of-date').map(({ subject }) => subject.name);
}
