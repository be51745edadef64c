import { isError } from '../results/failure.ts';
import type { Job } from '../results/job.ts';
import { describeBase, targetName } from '../results/labels.ts';
import { sum } from '../results/statistics.ts';
import { subjectTraits } from '../results/subject.ts';
import { NO_VERDICT_YET } from '../results/summary.ts';
import type { JobSummary, Summary } from '../results/summary-types.ts';
import type { Sweep } from '../results/sweep.ts';
import { oneLine, printable } from '../system/text.ts';

interface Case {
  job: Job;
  milliseconds: number;
  /** A line for each finding of the job, which says whether it is new, fixed or known. */
  changes?: string[];
  verdict?: { tag: 'failure' | 'skipped'; type?: string; messages: string[] };
}

/** JUnit XML with a suite per section, a suite for flows, and a test case per job. Pending jobs count as skipped. */
export function junitOf(sweep: Sweep, summary: Summary): string {
  const results = new Map(summary.results.map((result) => [result.jobId, result]));
  const cases = [...sweep.jobs.values()].map((job) => caseOf(job, results.get(job.id), sweep));
  const suites = [...Map.groupBy(cases, ({ job }) => suiteOf(job))].map(([name, cases]) => {
    const skipped = cases.filter(({ verdict }) => verdict?.tag === 'skipped').length;
    const about = attributes({ name, ...totals(cases), skipped, timestamp: summary.startedAt.slice(0, 19) });
    return [`  <testsuite${about}>`, ...cases.map(caseXml), '  </testsuite>'].join('\n');
  });
  const { appName, base } = summary;
  const name = base ? `${appName}, compared with ${describeBase(base)}` : appName;
  const root = `<testsuites${attributes({ name, ...totals(cases) })}>`;
  return ['<?xml version="1.0" encoding="UTF-8"?>', root, ...suites, '</testsuites>\n'].join('\n');
}

function suiteOf({ subject, section }: Job): string {
  return subjectTraits(subject).heading?.toLowerCase() ?? section;
}

function caseOf(job: Job, result: JobSummary | undefined, sweep: Sweep): Case {
  if (!result) {
    const messages = [`pending: ${sweep.parked.get(job.role) ?? NO_VERDICT_YET}`];
    return { job, milliseconds: 0, verdict: { tag: 'skipped', messages } };
  }
  const { status, errors, reason, findings, durationMs: milliseconds } = result;
  const changes = findings.map(
    ({ id, severity, change, known, message }) => `${id} ${severity}, ${known ? 'known' : change}: ${message}`,
  );
  if (status === 'passed') return { job, milliseconds, changes };
  if (status === 'failed' && !result.known) {
    const type = sweep.results.get(job.id)?.failures?.find(isError)?.kind;
    return { job, milliseconds, changes, verdict: { tag: 'failure', type, messages: errors } };
  }
  // A known failure is reported as skipped, so that it shows but does not fail the build.
  const messages = errors.map((message) => `${reason ?? 'known failure'}: ${message}`);
  return { job, milliseconds, changes, verdict: { tag: 'skipped', messages } };
}

function caseXml({ job, milliseconds, verdict, changes = [] }: Case): string {
  const name = targetName(job) ? `${job.subject.name} [${targetName(job)}]` : job.subject.name;
  const opening = `    <testcase${attributes({ name, classname: suiteOf(job), time: seconds(milliseconds) })}`;
  const element = (tag: string, about: string, lines: string[]): string =>
    `      <${tag}${about}>${Bun.escapeHTML(printable(lines.join('\n')))}</${tag}>\n`;
  const children = [
    verdict && element(verdict.tag, attributes({ message: verdict.messages[0], type: verdict.type }), verdict.messages),
    changes.length > 0 && element('system-out', '', changes),
  ].filter(Boolean);
  return children.length > 0 ? `${opening}>\n${children.join('')}    </testcase>` : `${opening}/>`;
}

function totals(cases: Case[]): Record<string, number | string> {
  const failures = cases.filter(({ verdict }) => verdict?.tag === 'failure').length;
  return { tests: cases.length, failures, errors: 0, time: seconds(sum(cases, ({ milliseconds }) => milliseconds)) };
}

function attributes(values: Record<string, string | number | undefined>): string {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return given.map(([name, value]) => ` ${name}="${Bun.escapeHTML(oneLine(`${value}`))}"`).join('');
}

function seconds(milliseconds: number): string {
  return (milliseconds / 1000).toFixed(3);
}
