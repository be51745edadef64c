import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import { bySubject, failingSince } from '../../results/by-subject.ts';
import { isError } from '../../results/failure.ts';
import { targetName } from '../../results/labels.ts';
import { sum } from '../../results/statistics.ts';
import { hasSteps } from '../../results/subject.ts';
import type { JobLabel, JobSummary } from '../../results/summary-types.ts';
import { day, plural } from '../../system/text.ts';
import { isOpenWarning } from '../gallery.ts';
import { shownAttachments } from '../shown-attachments.ts';
import { Approval } from './approval.tsx';
import { Attachments, Comparison } from './attachments.tsx';
import { Difference } from './difference.tsx';
import { Repair } from './flow-files.tsx';
import { FlowSteps, failedStepOf } from './flow-steps.tsx';
import { ViewContext } from './live.ts';
import type { SummaryProps } from './parts.tsx';
import { facts, OutsideLink } from './parts.tsx';

interface RouteProps extends SummaryProps {
  route: string;
}

/** Shows the result of each job of a route or flow. The job that matches `first` is listed first. */
export function RouteDetails({ route, summary, first }: RouteProps & { first?: JobLabel }): VNode | null {
  const subject = bySubject(summary).get(route);
  if (!subject) return null;
  const { results, pendingJobs, status } = subject;
  const isFirst = (job: JobLabel): boolean => job.section === first?.section && targetName(job) === targetName(first);
  const ordered = [...results].sort((a, b) => Number(isFirst(b)) - Number(isFirst(a)));
  const { appUrl, base } = summary;
  const url = appUrl + route;
  const since = !base && failingSince(subject);
  return (
    <>
      <p>
        {hasSteps(subject) ? (
          <b>{results.find(({ title }) => title)?.title ?? route}</b>
        ) : (
          <OutsideLink url={url}>{url}</OutsideLink>
        )}
        {base && !base.commit && !hasSteps(subject) && (
          <>
            , compared with <OutsideLink url={base.name + route}>{base.name + route}</OutsideLink>
          </>
        )}
        {since && ` has been failing since ${day(since)}.`}
      </p>
      {ordered.map((job) => (
        <JobDetails key={`${job.section} ${targetName(job)}`} job={job} route={route} summary={summary} />
      ))}
      {results.length + pendingJobs.length > 1 &&
        pendingJobs.map((job) => <p class="muted">{facts('pending', job.section, targetName(job))}</p>)}
      {status === 'pending' && <p>{summary.pending.find(({ routes }) => routes.includes(route))?.why}</p>}
    </>
  );
}

function JobDetails({ job, route, summary }: RouteProps & { job: JobSummary }): VNode {
  const { status, section, role, httpStatus, attempts, usage, errors, findings, firstError, note } = job;
  const moreOn = (message: string): VNode | undefined => {
    const id = findings.find((own) => own.message === message)?.id;
    const finding = summary.findings.find((one) => one.id === id);
    // A difference's values and pictures are from one page, and would mislead under the message of another.
    if (finding?.difference)
      return finding.message === message && isError(finding) ? (
        <Difference finding={finding} summary={summary} />
      ) : undefined;
    return finding && <Approval key={id} finding={finding} />;
  };
  const { live } = useContext(ViewContext);
  // If a flow repair's diff is attached, show it instead of the warning, which says the same less readably.
  const showsChange = !live?.isEarlier && shownAttachments(job).repair !== undefined;
  const cost =
    usage &&
    `$${usage.costUsd.toFixed(3)}, ${plural(usage.inputTokens + usage.outputTokens, 'token')}, ${plural(usage.turns, 'turn')}`;
  return (
    <div class="run">
      <p class="muted">
        {facts(
          status,
          section,
          targetName(job),
          role && `as ${role}`,
          checksOf([job]),
          job.recorded && 'recorded and proved in this sweep',
          httpStatus && `HTTP ${httpStatus}`,
          plural(attempts, 'attempt'),
          cost,
        )}
      </p>
      {errors.map((text) => (
        <>
          <p class={`notice ${status === 'failed' ? 'bad' : 'warn'}`}>{text}</p>
          {moreOn(text)}
        </>
      ))}
      {findings.filter(isOpenWarning).map(({ check, message }) => (
        <>
          {check === 'repair' && showsChange ? <Repair owner={job} /> : <p class="notice warn">{message}</p>}
          {moreOn(message)}
        </>
      ))}
      {firstError && <p class="notice warn">The first attempt failed with: {firstError}</p>}
      {note && <p class="notice plain">{note}</p>}
      {job.answerOnly && (
        <p class="notice plain">This flow sends a write that it does not read back: {job.answerOnly}</p>
      )}
      {job.steps?.[0] && <h3>Steps</h3>}
      <FlowSteps job={job} />
      <Comparison owner={job} route={route} />
      <Attachments owner={job} route={route} omitsScreenshot={failedStepOf(job) !== undefined} />
    </div>
  );
}

/** Names a job by what sets it apart from the route's other jobs, such as `as admin, iPhone 15`. */
export function jobName(job: JobLabel, all: JobLabel[]): string {
  const others = all.filter(({ section }) => section !== job.section);
  const isRoleEnough = job.role && others.every(({ role }) => role !== job.role);
  const who = isRoleEnough ? `as ${job.role}` : job.section;
  return [others.length > 0 && who, targetName(job)].filter(Boolean).join(', ');
}

export function checksOf(jobs: JobSummary[]): string {
  const passed = sum(jobs, ({ passCount }) => passCount);
  const total = passed + sum(jobs, ({ failCount }) => failCount);
  return total === 0 ? 'no checks ran' : `${passed}/${total} checks`;
}
