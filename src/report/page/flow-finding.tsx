import type { VNode } from 'preact';
import { isCurrent, subjectsNamed } from '../../results/by-subject.ts';
import { targetName } from '../../results/labels.ts';
import type { Finding, JobSummary, Summary } from '../../results/summary-types.ts';
import { FlowSteps } from './flow-steps.tsx';
import type { SummaryProps } from './parts.tsx';
import { Disclosure, facts, Paged } from './parts.tsx';

/** Lists the steps of each flow that has this finding. With only one flow, the steps are shown expanded. */
export function StepsOfFinding({ finding, summary }: SummaryProps & { finding: Finding }): VNode | null {
  const flows = flowsWithSteps(finding, summary);
  const [first] = flows;
  if (!first) return null;
  if (finding.routes.length === 1) {
    return (
      <>
        <h3>{labelOf(first)}</h3>
        <FlowSteps job={first} />
        {first.note && <p class="notice plain">{first.note}</p>}
      </>
    );
  }
  return (
    <>
      <h3>Steps of the flows with this finding</h3>
      <Paged items={flows} size={5}>
        {(flow) => (
          <Disclosure
            key={flow.subject.name}
            name={`steps ${flow.subject.name}`}
            title={<span class="what">{labelOf(flow)}</span>}
          >
            {() => <FlowSteps job={flow} />}
          </Disclosure>
        )}
      </Paged>
    </>
  );
}

/** For each flow with this finding, one job that has the finding and its steps. Earlier sweeps store no steps. */
export function flowsWithSteps({ id, routes }: Finding, summary: Summary): JobSummary[] {
  const showsFinding = ({ findings }: JobSummary): boolean => findings.some((one) => one.id === id && isCurrent(one));
  const jobs = subjectsNamed(routes, summary).flatMap(({ results }) => results.find(showsFinding) ?? []);
  return jobs.filter(({ steps }) => steps?.length);
}

function labelOf(job: JobSummary): string {
  return facts(job.title ?? job.subject.name, job.role && `as ${job.role}`, targetName(job));
}
