import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import { isFlow, targetName } from '../../results/labels.ts';
import { resultOf } from '../../results/lookup.ts';
import type { JobLabel, RouteResult } from '../../results/summary-types.ts';
import { day, plural } from '../../system/text.ts';
import { isOpenWarning, type ShownRun } from '../gallery.ts';
import { shownAttachments } from '../shown-attachments.ts';
import { Approval } from './approval.tsx';
import { Attachments, Comparison } from './attachments.tsx';
import { Repair } from './flow-files.tsx';
import { FlowSteps, failedStepOf } from './flow-steps.tsx';
import { ViewContext } from './live.ts';
import type { SummaryProps } from './parts.tsx';
import { facts } from './parts.tsx';
import { jobsOf } from './route-filters.ts';

interface RouteProps extends SummaryProps {
  route: string;
}

/** All that is known of a route or a flow, job by job. The job `first` goes on top. */
export function RouteDetails({ route, summary, first }: RouteProps & { first?: JobLabel }): VNode {
  const result = resultOf(route, summary);
  const { runs, pending } = jobsOf(route, summary);
  const isFirst = (job: JobLabel): boolean => job.section === first?.section && targetName(job) === targetName(first);
  const ordered = [...runs].sort((a, b) => Number(isFirst(b)) - Number(isFirst(a)));
  const url = summary.appUrl + route;
  return (
    <>
      <p>
        {isFlow(route) && <b>{runs.find(({ title }) => title)?.title ?? route}</b>}
        {!isFlow(route) && /^https?:/.test(url) && (
          <a href={url} target="_blank" rel="noreferrer">
            {url}
          </a>
        )}
        {result?.failingSince && ` has been failing since ${day(result.failingSince)}.`}
      </p>
      {ordered.map((run) => (
        <JobDetails key={`${run.section} ${targetName(run)}`} run={run} route={route} summary={summary} />
      ))}
      {pending.map((job) => (
        <p class="muted">{facts('pending', job.section, targetName(job))}</p>
      ))}
      {!result && <p>{summary.pending.find(({ routes }) => routes.includes(route))?.why}</p>}
    </>
  );
}

function JobDetails({ run, route, summary }: RouteProps & { run: ShownRun }): VNode {
  const { status, section, role, httpStatus, attempts, usage, errors = [], findings = [], firstError, note } = run;
  const approvalOf = (message: string): VNode | undefined => {
    const id = findings.find((own) => own.message === message)?.id;
    const finding = summary.findings.find((one) => one.id === id);
    return finding && <Approval key={id} finding={finding} />;
  };
  const { live } = useContext(ViewContext);
  // A repair's message says the same as its attachment, which is easier to read.
  const showsChange = !live?.isEarlier && shownAttachments(run).repair !== undefined;
  const cost =
    usage &&
    `$${usage.costUsd.toFixed(3)}, ${plural(usage.inputTokens + usage.outputTokens, 'token')}, ${plural(usage.turns, 'turn')}`;
  return (
    <div class="run">
      <p class="muted">
        {facts(
          status,
          section,
          targetName(run),
          role && `as ${role}`,
          checksOf(run),
          run.recorded && 'recorded and proved in this sweep',
          httpStatus && `HTTP ${httpStatus}`,
          plural(attempts, 'attempt'),
          cost,
        )}
      </p>
      {errors.map((text) => (
        <>
          <p class={`notice ${status === 'failed' ? 'bad' : 'warn'}`}>{text}</p>
          {approvalOf(text)}
        </>
      ))}
      {findings.filter(isOpenWarning).map(({ check, message }) => (
        <>
          {check === 'repair' && showsChange ? <Repair owner={run} /> : <p class="notice warn">{message}</p>}
          {approvalOf(message)}
        </>
      ))}
      {firstError && <p class="notice warn">At first: {firstError}</p>}
      {note && <p class="notice plain">{note}</p>}
      {run.answerOnly && <p class="notice plain">It does not read back what it writes: {run.answerOnly}</p>}
      {run.steps?.[0] && <h3>Steps</h3>}
      <FlowSteps run={run} />
      <Comparison owner={run} route={route} />
      <Attachments owner={run} route={route} omitsScreenshot={failedStepOf(run) !== undefined} />
    </div>
  );
}

/** By what sets it apart from the route's other jobs. */
export function jobName(job: JobLabel, all: JobLabel[]): string {
  const others = all.filter(({ section }) => section !== job.section);
  const isRoleEnough = job.role && others.every(({ role }) => role !== job.role);
  const who = isRoleEnough ? `as ${job.role}` : job.section;
  return [others.length > 0 && who, targetName(job)].filter(Boolean).join(', ');
}

export function checksOf({ passCount, failCount }: Pick<RouteResult, 'passCount' | 'failCount'>): string {
  return passCount + failCount === 0 ? 'no checks ran' : `${passCount}/${passCount + failCount} checks`;
}
