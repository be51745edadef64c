// The `explore` command.
import { sectionsOf } from '../config/accounts.ts';
import { suggest } from '../config/problems.ts';
import type { Config } from '../config/resolve.ts';
import { parseRoute } from '../config/routes.ts';
import { teamPolicy } from '../flows/policy.ts';
import type { ExploredForm, Reach } from '../results/reach.ts';
import type { Listener } from '../results/sweep.ts';
import { openRun, type Run, type RunOptions } from '../run/run.ts';
import type { RunEnd } from '../run/run-control.ts';
import { readSweep } from '../state/journal.ts';
import { storeReach } from '../state/reach-file.ts';
import { type SweepResult, sweepInRun } from '../sweep/run-sweep.ts';
import { SetupError } from '../system/errors.ts';
import { Finder } from './finding/finder.ts';
import { Learner } from './learner.ts';
import { type Exploration, newExploration, reachOf, readExploration, storeExploration } from './progress.ts';
import { checkSetup, type Work, workThrough } from './task-loop.ts';
import { firstTasks } from './tasks.ts';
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

/** The share of the minutes that is kept for the sweep of the new flows. */
const SHARE_OF_SWEEP = 0.12;

export async function runExplore(config: Config, options: ExploreOptions): Promise<ExploreResult> {
  const { minutes = 30, listeners } = options;
  const timeUp = AbortSignal.timeout(minutes * 60_000 * (1 - SHARE_OF_SWEEP));
  await checkSetup(config);
  const fresh = explorationOf(config, options);

  await using run = await openRun(config, 'explore', options);
  const stored = readExploration(run.state);
  const goesOn = stored?.scope === fresh.scope && stored.queue.length > 0 && !options.fresh;
  const exploration = goesOn ? stored : { ...fresh, unswept: stored?.unswept ?? [] };
  if (goesOn) run.say('Going on with the unfinished exploration.');
  else if (stored?.queue.length) run.say('This replaces an unfinished exploration. Its flows are kept.');
  const end = await workThrough(exploration.queue, run, timeUp, workOf(exploration, run, options));

  const reach = reachOf(exploration);
  const flow = new ExploredFlows(config, []).existing(exploration.unswept);
  if (end.ending !== 'finished' || flow.length === 0) return { reach, end };
  const swept = await sweepInRun(run, {
    flow,
    listeners,
    policies: { flows: teamPolicy(config, { useClaude: false }) },
  });
  if (swept.sweep.phase === 'finished') storeExploration(run.state, { ...exploration, unswept: [] });
  return { reach, end, swept };
}

function explorationOf(config: Config, { section: sections = [], route = [] }: ExploreOptions): Exploration {
  const unknown = sections.find((one) => !sectionsOf(config).includes(one));
  if (unknown) throw new SetupError(`There is no section ${unknown}. ${suggest(unknown, sectionsOf(config))}`);
  const routes = route.map((one) => parseRoute(config.appUrl, one, '--route'));
  const queue = firstTasks(config, { sections, routes });
  if (queue.length === 0)
    throw new SetupError(
      'There is no route to explore. It keeps off routes that sign out, delete or reach other hosts.',
    );
  return newExploration(queue, {
    scope: JSON.stringify([config.appUrl, sections, routes]),
    goesFurther: routes.length === 0,
  });
}

function workOf(exploration: Exploration, run: Run, { onForm }: ExploreOptions): Work {
  const { config, state, redactor } = run;
  const log = (text: string): void => run.log(redactor.redact(text));
  const onGivenUp: Work['onGivenUp'] = ({ route }, reason) =>
    run.say(redactor.redact(`${route} was not explored. ${reason}`));
  const afterTask = (): void => {
    storeExploration(state, exploration);
    storeReach(state, reachOf(exploration), redactor.redact);
  };
  const finder = new Finder(exploration, onGivenUp);
  const learner = new Learner(exploration, new ExploredFlows(config, outOfDateIn(run)), {
    log,
    onForm,
    store: afterTask,
  });
  return {
    do(task, context) {
      if (task.kind === 'look') return finder.look(task, context);
      if (task.kind === 'follow') return finder.follow(task, context);
      return task.kind === 'form' ? learner.form(task, context) : learner.action(task, context);
    },
    onGivenUp,
    afterTask,
  };
}

function outOfDateIn({ state }: Run): string[] {
  const sweep = readSweep(state.journal, () => {});
  const jobs = [...(sweep?.jobs.values() ?? [])];
  return jobs.filter(({ id }) => sweep?.results.get(id)?.reason === 'out-of-date').map(({ subject }) => subject.name);
}
