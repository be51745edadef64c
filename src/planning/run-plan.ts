import { isLocal } from '../config/dev-command.ts';
import type { Config } from '../config/resolve.ts';
import { createRedactor } from '../config/secrets.ts';
import { type CodeVersion, codeVersionOf } from '../git/code-hash.ts';
import { commitOf } from '../git/commits.ts';
import type { Base, NewEvent, Shard } from '../results/events.ts';
import { FORMAT_VERSIONS } from '../results/formats.ts';
import { type Job, toPlannedJob } from '../results/job.ts';
import { describeBase } from '../results/labels.ts';
import { isSameBase, type Sweep } from '../results/sweep.ts';
import { isCi } from '../system/environment.ts';
import { SetupError } from '../system/errors.ts';
import { shortList } from '../system/text.ts';
import { notAppCode } from './app-code.ts';
import { type JobChoices, planJobs } from './jobs.ts';
import { describeNarrowing, type Narrowing, selectJobs } from './selection.ts';
import { shardDifference, takeShard } from './shards.ts';

export interface RunRequest extends Narrowing, JobChoices {
  fresh?: boolean;
  shard?: Pick<Shard, 'index' | 'count'>;
  /** Set for a comparison. */
  base?: Base;
}

/** The plan of a run: which sweep it resumes, and which jobs it runs. Made before any state is written. */
export interface RunPlan {
  /** The sweep to resume. Missing if a new one starts. */
  continues?: Sweep;
  /** The filter flags as text, such as `--route /orders`. Missing if the run has no filter. */
  filter?: string;
  /** The jobs that this run will sweep. */
  due: Job[];
  /** The events to record before any job runs. */
  opening: NewEvent[];
}

type Identity = Pick<Sweep, 'appUrl' | 'driver' | 'commit' | 'shard' | 'base'>;

export async function planRun(config: Config, request: RunRequest, previous: Sweep | undefined): Promise<RunPlan> {
  const { appUrl, appName, driver } = config;
  const planned = planJobs(config, request);
  if (planned.length === 0 && !request.policies?.criteria)
    throw new SetupError('There are no routes, and every flow is a draft. Name one with --flow.');
  const { jobs, shard } = request.shard
    ? takeShard(planned, request.shard, config)
    : { jobs: planned, shard: undefined };
  const identity = { appUrl, driver, commit: await commitOf(config.projectDir), shard, base: request.base };
  const flags = describeNarrowing(request);
  const filter = flags && createRedactor(config).redact(flags);
  const difference = previous && differenceOf(previous, identity);
  if (filter && difference?.isByChoice && !request.fresh) {
    throw new SetupError(
      `The results so far are for ${difference.text}, so ${filter} cannot add to them. Add --fresh to start a new sweep.`,
    );
  }

  const code = await versionOfApp(config, request);
  const codeHash = code?.hash;
  const hasCodeChanged = codeHash !== undefined && previous?.codeHashes.some((hash) => hash !== codeHash);
  const isResumable = previous && !previous.finishedAt && !hasCodeChanged;
  const mayContinue = previous && !request.fresh && !difference && (filter || isResumable);
  const continues = mayContinue ? previous : undefined;
  const opening: NewEvent[] = [];
  if (!continues)
    opening.push({ type: 'sweep-started', version: FORMAT_VERSIONS.journal, appName, ...identity, codeHash });
  if (difference && !previous.finishedAt && !request.fresh) {
    opening.push({
      type: 'note',
      level: 'info',
      text: `The unfinished sweep was for ${difference.text}, so a new one starts.`,
    });
  }
  if (code && previous && hasCodeChanged && !difference && !request.fresh && (filter || !previous.finishedAt)) {
    const text = filter
      ? 'The code has changed since this sweep began. Run with no filter to check the other routes and flows again.'
      : `The code has changed since the unfinished sweep began, so everything is checked again.${hintAtOutput(code, previous)}`;
    opening.push({ type: 'note', level: 'info', text });
  }
  if (!continues || continues.isPlanLost || !Bun.deepEquals([...continues.jobs.values()], jobs)) {
    opening.push({ type: 'planned', jobs: jobs.map(toPlannedJob) });
  }

  if (filter) {
    const { selection, phase } = continues ?? {};
    const left =
      selection?.filter === filter && phase !== 'bailed' ? jobs.filter(({ id }) => selection.due.has(id)) : [];
    const latestHash = continues?.codeHashes.at(-1);
    const hasNewCode = codeHash && latestHash && latestHash !== codeHash;
    if (left.length > 0 && !hasNewCode) return { continues, filter, due: left, opening };

    // If the code has changed, an unfinished filtered run starts over with all the jobs that it first selected.
    const due =
      left.length > 0
        ? jobs.filter(({ id }) => selection?.jobs.has(id))
        : selectJobs(jobs, request, config, previous?.results);
    opening.push({ type: 'selected', jobs: due.map(({ id }) => id), filter, codeHash });
    return { continues, filter, due, opening };
  }

  const again = new Set(continues ? staleResults(continues, jobs) : []);
  if (again.size > 0) opening.push({ type: 'jobs-reopened', jobs: [...again], why: 'They are swept again.' });
  return { continues, due: jobs.filter(({ id }) => again.has(id) || !continues?.results.has(id)), opening };
}

/** A hash of the app's code, without the runner's files. Undefined for a remote app, whose code is not the checkout. */
async function versionOfApp(config: Config, { base }: RunRequest): Promise<CodeVersion | undefined> {
  const runsCheckout = isLocal(config.appUrl) || base?.commit !== undefined;
  return runsCheckout ? codeVersionOf(config.projectDir, notAppCode(config)) : undefined;
}

/** A hint naming files written during the last sweep. App output looks like a code edit, and prevents resuming. */
function hintAtOutput({ writtenAt }: CodeVersion, { startedAt, updatedAt }: Sweep): string {
  const files = [...writtenAt].filter(([, at]) => at > startedAt && at <= updatedAt).map(([path]) => path);
  if (files.length === 0) return '';
  return ` These files were written during that sweep: ${shortList(files)}. If the app writes such a file, have git ignore it.`;
}

/** The jobs to run again on resume: the failure that ended a `--bail` run, and any job whose account has changed. */
function staleResults({ phase, selection, results, isPlanLost, jobs: before }: Sweep, jobs: Job[]): string[] {
  if (selection) return [];
  const isStale = ({ id, role }: Job): boolean =>
    (phase === 'bailed' && results.get(id)?.status !== 'passed') || (!isPlanLost && before.get(id)?.role !== role);
  return jobs.filter((job) => results.has(job.id) && isStale(job)).map(({ id }) => id);
}

/** Why an earlier sweep cannot be resumed. `isByChoice` means that the user has changed a flag or a setting. */
function differenceOf(before: Identity, now: Identity): { text: string; isByChoice: boolean } | undefined {
  const share = ({ shard }: Identity): string => (shard ? `shard ${shard.index}/${shard.count}` : 'the whole app');
  if (before.appUrl !== now.appUrl) return { text: before.appUrl, isByChoice: true };
  if (before.base && !isSameBase(before.base, now.base))
    return { text: `the base ${describeBase(before.base)}`, isByChoice: true };
  if (before.driver !== now.driver) return { text: `the ${before.driver} driver`, isByChoice: true };
  if (share(before) !== share(now)) return { text: share(before), isByChoice: true };
  const settings = before.shard && now.shard && shardDifference(before.shard, now.shard);
  if (settings) return { text: `other ${settings}`, isByChoice: false };
  return isCi() && before.commit !== now.commit ? { text: 'another commit', isByChoice: false } : undefined;
}
