import { accountOf } from '../config/accounts.ts';
import type { Config } from '../config/resolve.ts';
import type { Job, Target } from '../results/job.ts';
import { jobId } from '../results/job-id.ts';
import type { JobKind } from './job-kinds.ts';
import { configOf, JOB_KINDS } from './job-kinds.ts';

/** Every job of the config. Those with side effects come last, so that they cannot affect the others. */
export function planJobs(config: Config, namedFlows: string[] = [], first: string[] = []): Job[] {
  const jobs = JOB_KINDS.flatMap((kind) => jobsOfKind(kind, configOf(kind, config), namedFlows));
  const early = new Set(first);
  const rank = ({ subject, hasSideEffects }: Job): number => (hasSideEffects ? 2 : Number(!early.has(subject.name)));
  return jobs.sort((a, b) => rank(a) - rank(b));
}

/** Each browser with each device. */
export function targetsOf({ browsers, devices }: Config): Target[] {
  const orDefault = (names: readonly string[]): readonly (string | undefined)[] =>
    names.length > 0 ? names : [undefined];
  return orDefault(browsers).flatMap((browser) => orDefault(devices).map((device) => ({ browser, device })));
}

function jobsOfKind(kind: JobKind, config: Config, namedFlows: string[]): Job[] {
  const subjects = kind.subjectsOf(config, namedFlows);
  const targets = targetsOf(config);
  const isOnce = config.strategy === 'parallel';
  // Under `parallel` the targets take turns, in an order that does not depend on how the config lists its routes.
  const names = isOnce ? [...new Set(subjects.map(({ name }) => name))].sort() : [];
  const targetOfName = new Map(names.map((name, position) => [name, targets[position % targets.length]]));

  return [...Map.groupBy(subjects, ({ section }) => section)].flatMap(([section, own]) => {
    const { role } = accountOf(config, section);
    return targets.flatMap((target) =>
      own
        .filter(({ name }) => !isOnce || targetOfName.get(name) === target)
        .map(({ name, hasSideEffects, lock }) => ({
          ...target,
          id: jobId(section, name, isOnce ? {} : target),
          subject: { kind: kind.name, name },
          section,
          role,
          hasSideEffects,
          lock,
        })),
    );
  });
}
