import { compareJobs } from '../../compare/compare-jobs.ts';
import type { Probe } from '../../compare/probe.ts';
import type { Side } from '../../compare/version.ts';
import { planJobs } from '../../planning/jobs.ts';
import type { Job } from '../../results/job.ts';
import { clearArtifacts } from '../../state/artifacts.ts';
import { recorderInMemory } from '../../sweep/sweep-jobs.ts';
import { SetupError } from '../../system/errors.ts';
import { type FixContext, Halt } from '../context.ts';
import { type Compared, type ComparedProbe, comparedProbes } from './compared.ts';
import { type Sides, VersionIsDown, versionsInCopy } from './versions-in-copy.ts';

export interface CopyComparisonRequest extends Sides {
  /** Chooses among the config's routes and flows. */
  includes(job: Job): boolean;
  /** Probes of an earlier comparison, to carry out again. */
  repeated?: Probe[];
  /** `stop`, `pause` and `until` take effect only afterwards, unless an outage has to be waited out. */
  mustFinish?: boolean;
}

/** What was compared or, in `failure`, why the comparison did not end. `side` is set if that version did not start. */
export type CopyComparison = (Compared & { failure?: undefined }) | { failure: string; side?: Side };

/** Compares two versions of the app. The copy is left at either. Throws a `Halt` if the whole run has to end. */
export async function compareInCopy(context: FixContext, request: CopyComparisonRequest): Promise<CopyComparison> {
  const { run, app } = context;
  const { redact } = run.redactor;
  const { includes, repeated = [], mustFinish } = request;
  await using stack = new AsyncDisposableStack();
  const versions = versionsInCopy(context, request, stack);
  const jobs = planJobs(app.config).filter(includes);
  const recorder = recorderInMemory(run, jobs, versions.head);
  const probes: ComparedProbe[] = [];
  const standalone = repeated.filter(mayBeLeftOut);

  clearArtifacts(app.state);
  try {
    const end = await compareJobs(run, jobs, versions, {
      ...{ recorder, mustFinish, expectsDifferences: true },
      alsoProbe: (job) => standalone.flatMap((probe) => (probe.job.id === job.id ? { ...probe, job } : [])),
      onTrials: (trials, causes) => probes.push(...comparedProbes(trials, causes, redact)),
    });
    run.signal.throwIfAborted();
    if (end === run.control.end) throw new Halt(end.detail, end.ending);
    if (end.ending !== 'finished') return { failure: redact(end.detail ?? 'The comparison halted.') };
  } catch (error) {
    run.signal.throwIfAborted();
    if (error instanceof VersionIsDown) return { failure: redact(error.message), side: error.side };
    if (error instanceof SetupError) return { failure: redact(error.message) };
    throw error;
  }
  const skipped = jobs.flatMap(({ id, subject }) => {
    const result = recorder.sweep.results.get(id);
    return result && result.status !== 'skipped' ? [] : { route: subject.name, why: result?.errors[0] ?? '' };
  });
  return { probes, skipped };
}

/** A route's own page and a flow are always compared, and a link is followed for as long as it differs from the base's. */
function mayBeLeftOut({ job, section, path, action, after, changedLink }: Probe): boolean {
  const isOwnPage = !action && section === job.section && path.base === job.subject.name;
  return !isOwnPage && !after && !changedLink;
}
