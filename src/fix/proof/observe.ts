// Turns a finished sweep of the worktree into what the proof compares.
import { dismissalOf } from '../../results/dismissals.ts';
import { idsOf } from '../../results/finding-id.ts';
import type { JobResult } from '../../results/job.ts';
import { targetName } from '../../results/labels.ts';
import type { Sweep } from '../../results/sweep.ts';
import { readArtifact } from '../../state/artifacts.ts';
import { readDismissals } from '../../state/known.ts';
import type { FixContext } from '../context.ts';
import type { Observation, Observations } from './observation.ts';
import type { PageReading } from './page-observer.ts';

/** `ofItems` are the routes and flows whose screenshots and logs are kept. */
export function observationsOf(
  { jobs, results }: Sweep,
  readings: Map<string, PageReading>,
  { config, app, criteria, ofItems }: FixContext & { ofItems: Set<string> },
): Observations {
  const dismissals = readDismissals(config.configDir, () => {});
  const seen: Observations = new Map();
  for (const job of jobs.values()) {
    const route = criteria.nameOf(job.subject.name);
    const result = renamed(results.get(job.id) as JobResult, job.subject.name, route);
    const attached = (name: string | undefined): Buffer | undefined => {
      const attachment = ofItems.has(route) && result.attachments?.find((one) => one.name === name);
      return attachment ? readArtifact(app.state, attachment.path) : undefined;
    };
    const lastStep = result.steps?.findLast(({ isCleanUp, screenshot }) => screenshot && !isCleanUp);
    const who = [job.role, targetName(job)].filter(Boolean).join(', ');
    const { page, screenshot } = readings.get(job.id) ?? {};
    const observation: Observation = {
      route,
      result,
      page,
      section: job.role && job.section,
      label: who ? `${route} (${who})` : route,
      dismissed: (result.failures ?? []).map(idsOf).flatMap((ids) => (dismissalOf(ids, route, dismissals) ? ids : [])),
      screenshot: screenshot ?? attached('screenshot') ?? attached(lastStep?.screenshot),
      log: attached('evidence')?.toString(),
    };
    seen.set(job.id, observation);
  }
  return seen;
}

/** A copy of a flow finds its faults under the flow's own name, so that they have the ids that a sweep gives them. */
function renamed(result: JobResult, from: string, to: string): JobResult {
  const failures = result.failures?.map((one) => {
    const key = one.key.replace(`Flow ${from}:`, () => `Flow ${to}:`);
    return key === one.key ? one : { ...one, key, ids: undefined };
  });
  return { ...result, failures };
}
