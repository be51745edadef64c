import type { VNode } from 'preact';
import { isFlow, targetName } from '../../results/labels.ts';
import type { Finding, Summary } from '../../results/summary-types.ts';
import type { ShownRun } from '../gallery.ts';
import { FlowSteps } from './flow-steps.tsx';
import type { SummaryProps } from './parts.tsx';
import { Disclosure, facts, Paged } from './parts.tsx';
import { jobsOf } from './route-filters.ts';

/** The steps of the flows that show a finding. Those of its only flow are open at once. */
export function StepsOfFinding({ finding, summary }: SummaryProps & { finding: Finding }): VNode | null {
  const flows = flowsWithSteps(finding, summary);
  const [first] = flows;
  if (!first) return null;
  if (finding.routes.length === 1) {
    return (
      <>
        <h3>{labelOf(first)}</h3>
        <FlowSteps run={first.run} />
        {first.run.note && <p class="notice plain">{first.run.note}</p>}
      </>
    );
  }
  return (
    <>
      <h3>The steps of its flows</h3>
      <Paged items={flows} size={5}>
        {(flow) => (
          <Disclosure key={flow.name} name={`steps ${flow.name}`} title={<span class="what">{labelOf(flow)}</span>}>
            {() => <FlowSteps run={flow.run} />}
          </Disclosure>
        )}
      </Paged>
    </>
  );
}

interface FlowRun {
  name: string;
  run: ShownRun;
}

/** For each of the finding's flows, one job that shows it. The history keeps no steps. */
export function flowsWithSteps({ id, routes }: Finding, summary: Summary): FlowRun[] {
  const showsIt = ({ findings = [] }: ShownRun): boolean =>
    findings.some((one) => one.id === id && (one.change === 'new' || one.change === 'still'));
  return routes.filter(isFlow).flatMap((name) => {
    const run = jobsOf(name, summary).runs.find(showsIt);
    return run?.steps?.length ? [{ name, run }] : [];
  });
}

function labelOf({ name, run }: FlowRun): string {
  return facts(run.title ?? name, run.role && `as ${run.role}`, targetName(run));
}
