// Turns the job results from the copy of the app into `CopyObservation`s, which are compared to verify a patch.
import { dismissalOf } from '../../results/dismissals.ts';
import type { Job, JobResult } from '../../results/job.ts';
import { targetName } from '../../results/labels.ts';
import { observeAll } from '../../results/observation.ts';
import { readArtifact } from '../../state/artifacts.ts';
import { readDismissals } from '../../state/known.ts';
import type { FixContext } from '../context.ts';
import type { CopyObservation } from './observation.ts';
import type { PageReading } from './read-open-page.ts';

/** The result of running a job once. `load` is the index of the repetition, from 0. */
export interface LoadedJob extends PageReading {
  job: Job;
  load: number;
  result: JobResult;
}

export function observeCopy(context: FixContext, loaded: LoadedJob[]): CopyObservation[] {
  const { config, criteria, record } = context;
  const dismissals = readDismissals(config.configDir, () => {});
  return [...Map.groupBy(loaded, ({ load }) => load).values()].flatMap((ofLoad) => {
    const results = new Map(
      ofLoad.map((one) => [one.job.id, withFlowName(one, criteria.nameOf(one.job.subject.name))]),
    );
    const jobs = ofLoad.map(({ job }) => job);
    return observeAll(jobs, results).map((observation, index): CopyObservation => {
      const { job, load, result, page, screenshot } = ofLoad[index] as LoadedJob;
      const name = criteria.nameOf(job.subject.name);
      const who = [job.role, targetName(job)].filter(Boolean).join(', ');
      const evidence = record.isItemRoute(name) ? evidenceOf(context, result) : {};
      return {
        ...observation,
        ...{ name, load, result, page },
        label: who ? `${name} (${who})` : name,
        dismissed: observation.faults.flatMap((fault) => (dismissalOf(fault, name, dismissals) ? fault.ids : [])),
        screenshot: screenshot ?? evidence.screenshot,
        log: evidence.log,
      };
    });
  });
}

function evidenceOf(
  { app }: FixContext,
  { attachments, steps }: JobResult,
): Pick<CopyObservation, 'screenshot' | 'log'> {
  const read = (name: string | undefined): Buffer | undefined => {
    const attachment = attachments?.find((one) => one.name === name);
    return attachment && readArtifact(app.state, attachment.path);
  };
  const lastStep = steps?.findLast(({ isCleanUp, screenshot }) => screenshot && !isCleanUp);
  return { screenshot: read('screenshot') ?? read(lastStep?.screenshot), log: read('evidence')?.toString() };
}

/** Puts the original flow's name into the failure keys of its copy, so the finding ids match a normal sweep's. */
function withFlowName({ job, result }: LoadedJob, flowName: string): JobResult {
  const failures = result.failures?.map((failure) => {
    const key = failure.key.replace(`Flow ${job.subject.name}:`, () => `Flow ${flowName}:`);
    return key === failure.key ? failure : { ...failure, key, ids: undefined };
  });
  return { ...result, failures };
}
