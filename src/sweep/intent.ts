import type { Config } from '../config/resolve.ts';
import { SetupError } from '../config/setup-error.ts';
import { FORMAT_VERSION, type Job, type NewEvent, type Shard } from '../results/events.ts';
import type { Sweep } from '../results/sweep.ts';
import { planJobs, takeShard } from '../wrapper/plan.ts';
import { describeNarrowing, type Narrowing, selectJobs } from '../wrapper/selection.ts';

export interface Wishes extends Narrowing {
  fresh?: boolean;
  shard?: Omit<Shard, 'plan'>;
}

/** What a start is going to do. It is settled before any state is touched. */
export interface Intent {
  /** The sweep that goes on; undefined if one starts anew. */
  continues?: Sweep;
  /** The flags that narrow the run. */
  filter?: string;
  /** The jobs that it will sweep. */
  due: Job[];
  /** What the journal has to learn first. */
  opening: NewEvent[];
}

type Identity = Pick<Sweep, 'appUrl' | 'driver' | 'commit' | 'shard'>;

export function intentOf(config: Config, wishes: Wishes, previous: Sweep | undefined): Intent {
  const { appUrl, appName, driver } = config;
  const planned = planJobs(config);
  const { jobs, shard } = wishes.shard ? takeShard(planned, wishes.shard) : { jobs: planned, shard: undefined };
  const identity = { appUrl, driver, commit: commitOf(config.projectDir), shard };
  const filter = describeNarrowing(wishes);
  const difference = previous && differenceOf(previous, identity);
  if (filter && difference?.isByChoice && !wishes.fresh) {
    throw new SetupError(`The results so far are of ${difference.text}, so ${filter} cannot add to them. Add --fresh.`);
  }

  const goesOn = previous && !wishes.fresh && !difference && (filter || !previous.finishedAt);
  const continues = goesOn ? previous : undefined;
  const opening: NewEvent[] = [];
  if (!continues) opening.push({ type: 'sweep-started', version: FORMAT_VERSION, appName, ...identity });
  if (difference && !previous.finishedAt && !wishes.fresh) {
    opening.push({
      type: 'note',
      level: 'info',
      text: `The unfinished sweep was of ${difference.text}: starting anew.`,
    });
  }
  if (!continues || JSON.stringify([...continues.jobs.values()]) !== JSON.stringify(jobs)) {
    opening.push({ type: 'planned', jobs });
  }

  if (filter) {
    const { selection, phase } = continues ?? {};
    const left =
      selection?.filter === filter && phase !== 'bailed' ? jobs.filter(({ id }) => selection.due.has(id)) : [];
    const due = left.length > 0 ? left : selectJobs(jobs, wishes, config, previous?.results);
    if (left.length === 0) opening.push({ type: 'selected', jobs: due.map(({ id }) => id), filter });
    return { continues, filter, due, opening };
  }

  const again = new Set(continues ? staleResults(continues, jobs) : []);
  if (again.size > 0) opening.push({ type: 'jobs-reopened', jobs: [...again], why: 'They are swept again.' });
  return { continues, due: jobs.filter(({ id }) => again.has(id) || !continues?.results.has(id)), opening };
}

/** What ended a `--bail` run has presumably been mended since, and a result holds only for the account that got it. */
function staleResults({ phase, selection, results, jobs: before }: Sweep, jobs: Job[]): string[] {
  if (selection) return [];
  const isStale = ({ id, role }: Job): boolean =>
    (phase === 'bailed' && results.get(id)?.status !== 'passed') || before.get(id)?.role !== role;
  return jobs.filter((job) => results.has(job.id) && isStale(job)).map(({ id }) => id);
}

function differenceOf(before: Identity, now: Identity): { text: string; isByChoice: boolean } | undefined {
  const share = ({ shard }: Identity): string => (shard ? `shard ${shard.index}/${shard.count}` : 'the whole app');
  if (before.appUrl !== now.appUrl) return { text: before.appUrl, isByChoice: true };
  if (before.driver !== now.driver) return { text: `the ${before.driver} driver`, isByChoice: true };
  if (share(before) !== share(now)) return { text: share(before), isByChoice: true };
  const isCi = !['', '0', 'false'].includes(process.env.CI ?? '');
  return isCi && before.commit !== now.commit ? { text: 'another commit', isByChoice: false } : undefined;
}

function commitOf(projectDir: string): string | undefined {
  const git = Bun.which('git')
    ? Bun.spawnSync(['git', '-C', projectDir, 'rev-parse', 'HEAD'], { timeout: 5000 })
    : undefined;
  if (git?.success) return git.stdout.toString().trim();
  return process.env.GITHUB_SHA ?? process.env.CI_COMMIT_SHA;
}
