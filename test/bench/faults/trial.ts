import { countOf } from '../../../src/discover/survey.ts';
import { messageOf } from '../../../src/system/errors.ts';
import type { Case } from './app.ts';
import type { InstalledApp } from './apps.ts';
import { type Comparison, compare } from './comparison.ts';
import { flowsNear } from './explored.ts';
import { sweep } from './plain-sweep.ts';
import { type Result, type Results, TIMED_ROUTES } from './results.ts';
import { type AppConfig, configOf, routesNear, withFewerRoutes, withRoutesFirst } from './routes.ts';
import { startVersion, type Version } from './version.ts';

/** One run of `compare`, whose head has the edits of `cases`. */
type Trial = Pick<Result, 'id' | 'kind' | 'what' | 'needs' | 'needsWrite'> & { cases: Case[]; config: AppConfig };

/** Runs the trials that the options ask for, and that have no verdict yet, beside one healthy base. */
export async function tryApp(app: InstalledApp, cases: Case[], results: Results): Promise<void> {
  const config = await configOf(app);
  const trials = trialsOf(cases, config).filter(({ id }) => !results.hasVerdict(app.name, id));
  console.log(`  ${app.name}: ${countOf(config.routes)} routes, ${trials.length} comparisons to run`);
  if (trials.length === 0) return;

  // Gitea shows how often its timed jobs have run, which no reset undoes. So two healthy copies start together.
  await using shared = process.env.HEALTHY ? undefined : await startVersion(app);
  for (const trial of trials) {
    await using own = shared ? undefined : await startVersion(app);
    const base = (shared ?? own) as Version;
    const { id, kind, what, needs, needsWrite } = trial;
    const comparison = await run(app, base, trial).catch(
      (error): Comparison => ({ outcome: 'no verdict', errors: [], warnings: 0, seconds: 0, detail: messageOf(error) }),
    );
    results.add({ app: app.name, id, kind, what, needs, needsWrite, ...comparison });
  }
}

function trialsOf(cases: Case[], config: AppConfig): Trial[] {
  if (process.env.HEALTHY) {
    return Array.from({ length: Number(process.env.HEALTHY) }, (_, index) => ({
      id: `healthy-${index + 1}`,
      kind: 'healthy',
      what: 'Two healthy copies',
      cases: [],
      config,
    }));
  }
  if (process.env.TIMING) {
    const fewer = withFewerRoutes(config, TIMED_ROUTES);
    return [{ id: 'timing', kind: 'timing', what: `${countOf(fewer.routes)} routes`, cases: [], config: fewer }];
  }
  if (process.env.TOGETHER) {
    const harmless = cases.filter(({ kind }) => kind === 'harmless');
    return [{ id: 'together', kind: 'together', what: `${harmless.length} harmless changes`, cases: harmless, config }];
  }
  return cases.map((one) => ({ ...one, cases: [one], config }));
}

async function run(app: InstalledApp, base: Version, { kind, cases, config }: Trial): Promise<Comparison> {
  // Even opening a page can store something, and the head starts from the seed.
  await base.reset();
  await using head = await startVersion(app, cases);
  const { NEAR, FIRST, EXPLORED, SWEEP } = process.env;
  const near = [...new Set(cases.flatMap(({ shows }) => (shows ? routesNear(app, config, shows.path) : [])))];
  const names = NEAR && (EXPLORED || SWEEP) ? cases.flatMap((one) => flowsNear(app, one)) : [];
  const flows = names.flatMap((name) => ['--flow', name]);
  const only = NEAR ? [...near.flatMap((route) => ['--route', route]), ...flows] : [];
  if (SWEEP) return await sweep(app, config, head, only);
  const bail = kind === 'fault' || kind === 'mutant' ? ['--bail'] : [];
  const ordered = FIRST ? withRoutesFirst(config, near) : config;
  return await compare(app, ordered, { base, head }, [...bail, ...only]);
}
