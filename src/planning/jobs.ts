import type { Config } from '../config/resolve.ts';
import type { Job, Target } from '../results/job.ts';
import { jobId } from '../results/job.ts';
import { type FlowPolicies, type JobKind, jobKinds, routeJobs } from './job-kinds.ts';

export interface JobChoices {
  policies?: FlowPolicies;
  /** The routes of each section. The default is the config's. */
  routes?: Config['routes'];
  /** The flows that the user has named. A draft flow gets a job only if it is listed here. */
  flow?: string[];
  /** Routes and flows to sweep before the others. */
  first?: string[];
}

/** Every job of the config. Those with side effects come last, so that they cannot affect the others. */
export function planJobs(config: Config, { policies, routes, flow = [], first }: JobChoices = {}): Job[] {
  const jobs = jobKinds(config, policies, routes).flatMap((kind) => jobsOfKind(kind, config, flow));
  return inSweepOrder(jobs, first);
}

/** The jobs for routes only. No flow file is read, so a mistake in one cannot make this throw. */
export function planRoutes(config: Config): Job[] {
  return inSweepOrder(jobsOfKind(routeJobs(config), config, []));
}

function inSweepOrder(jobs: Job[], first: string[] = []): Job[] {
  const early = new Set(first);
  const rank = ({ subject, hasSideEffects, fromSeed }: Job): number =>
    hasSideEffects || fromSeed ? 2 : Number(!early.has(subject.name));
  return jobs.sort((a, b) => rank(a) - rank(b));
}

function jobsOfKind(kind: JobKind, config: Config, namedFlows: string[]): Job[] {
  const subjects = kind.subjects(namedFlows);
  const targets = targetsOf(kind.hasOwnBrowser ? config : { browsers: [], devices: [] });
  const hasOneTargetEach = config.strategy === 'parallel';
  // Under `parallel`, each route gets one browser and device in turn. Sorting makes the config's order irrelevant.
  const names = hasOneTargetEach ? [...new Set(subjects.map(({ name }) => name))].sort() : [];
  const targetOfName = new Map(names.map((name, position) => [name, targets[position % targets.length]]));

  return [...Map.groupBy(subjects, ({ section }) => section)].flatMap(([section, own]) =>
    targets.flatMap((target) =>
      own
        .filter(({ name }) => !hasOneTargetEach || targetOfName.get(name) === target)
        .map(({ name, role, hasSideEffects, lock, runsAlone, fromSeed }) => ({
          ...target,
          id: jobId(section, name, hasOneTargetEach ? {} : target),
          subject: { kind: kind.name, name },
          section,
          role,
          hasSideEffects,
          lock,
          runsAlone,
          fromSeed,
        })),
    ),
  );
}

/** Every combination of a browser and a device. */
function targetsOf({ browsers, devices }: Pick<Config, 'browsers' | 'devices'>): Target[] {
  const orDefault = (names: readonly string[]): readonly (string | undefined)[] =>
    names.length > 0 ? names : [undefined];
  return orDefault(browsers).flatMap((browser) => orDefault(devices).map((device) => ({ browser, device })));
}
