import type { Job, JobResult } from '../results/events.ts';
import { placeName, sum } from '../results/statistics.ts';
import type { Summary } from '../results/summary-types.ts';
import type { Sweep } from '../results/sweep.ts';
import { oneLine, printable } from '../results/wording.ts';

interface Case {
  job: Job;
  milliseconds: number;
  verdict?: { tag: 'failure' | 'skipped'; type?: string; messages: string[] };
}

/** A suite for each section and a case for each job. What has no verdict is skipped, never left out. */
export function junitOf(sweep: Sweep, summary: Summary): string {
  const cases = [...sweep.jobs.values()].map((job) => caseOf(job, sweep.results.get(job.id), sweep, summary));
  const suites = [...Map.groupBy(cases, ({ job }) => job.section)].map(([name, cases]) => {
    const skipped = cases.filter(({ verdict }) => verdict?.tag === 'skipped').length;
    const about = attributes({ name, ...totals(cases), skipped, timestamp: summary.startedAt.slice(0, 19) });
    return [`  <testsuite${about}>`, ...cases.map(caseXml), '  </testsuite>'].join('\n');
  });
  const root = `<testsuites${attributes({ name: summary.appName, ...totals(cases) })}>`;
  return ['<?xml version="1.0" encoding="UTF-8"?>', root, ...suites, '</testsuites>\n'].join('\n');
}

function caseOf(job: Job, result: JobResult | undefined, { parked }: Sweep, summary: Summary): Case {
  if (!result) {
    return {
      job,
      milliseconds: 0,
      verdict: { tag: 'skipped', messages: [`pending: ${parked.get(job.role) ?? 'No verdict yet.'}`] },
    };
  }
  const { status, errors, reason, kinds, durationMs: milliseconds } = result;
  if (status === 'passed') return { job, milliseconds };
  if (status === 'failed' && !summary.results[job.route]?.known) {
    return { job, milliseconds, verdict: { tag: 'failure', type: kinds?.[0], messages: errors } };
  }
  // A known failure is JUnit's expected one: it is shown, and turns no build red.
  const messages = errors.map((message) => `${reason ?? 'known failure'}: ${message}`);
  return { job, milliseconds, verdict: { tag: 'skipped', messages } };
}

function caseXml({ job, milliseconds, verdict }: Case): string {
  const name = placeName(job) ? `${job.route} [${placeName(job)}]` : job.route;
  const opening = `    <testcase${attributes({ name, classname: job.section, time: seconds(milliseconds) })}`;
  if (!verdict) return `${opening}/>`;
  const { tag, type, messages } = verdict;
  const body = Bun.escapeHTML(printable(messages.join('\n')));
  return `${opening}>\n      <${tag}${attributes({ message: messages[0], type })}>${body}</${tag}>\n    </testcase>`;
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
