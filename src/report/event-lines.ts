import { traitsOf } from '../config/driver-traits.ts';
import type { EventOf, SweepEvent } from '../results/events.ts';
import { isError } from '../results/failure.ts';
import {
  countSubjects,
  describeBase,
  describeHead,
  dollars,
  hasOneJobEach,
  nounsFor,
  scopeOf,
  targetName,
} from '../results/labels.ts';
import { countJobs, scopeOfSweep } from '../results/progress.ts';
import { hasSteps } from '../results/subject.ts';
import { dueJobs, type Listener, type Sweep } from '../results/sweep.ts';
import { clockTime, duration, oneLine, plural, printable } from '../system/text.ts';
import type { Tone } from './digest.ts';

/** An event formatted for the terminal and the log. Lines of kind `detail` go only to the log. */
export interface OutputLine {
  kind: 'result' | 'news' | 'step' | 'detail';
  tone: Tone;
  text: string;
  /** Further lines, which are indented under the first. */
  more: string[];
}

const MARKS = { passed: '✓', failed: '✗', skipped: '–' } as const;
const TONES = { passed: 'good', failed: 'bad', skipped: 'warn' } as const;
const COMPARED = {
  passed: 'behaves as on the base',
  failed: 'differs from the base',
  skipped: 'was not compared',
} as const;
const STEP_MARKS = { says: '·', calls: '→', gets: '←' } as const;

export function lineOf(event: SweepEvent, sweep: Sweep): OutputLine | undefined {
  switch (event.type) {
    case 'run-started':
      return line('news', 'plain', describeStart(event, sweep));
    case 'attempt-started': {
      const introducesSteps = traitsOf(sweep).usesModel && !isOfJobWithSteps(event, sweep);
      return line(introducesSteps ? 'step' : 'detail', 'plain', `${event.route}: attempt ${event.attempt}`);
    }
    case 'agent-step': {
      // Several flows may be recorded at once, so prefix each step with its flow's name.
      const flow = isOfJobWithSteps(event, sweep) ? `${oneLine(event.route)} ` : '';
      return line('step', 'plain', `  ${flow}${STEP_MARKS[event.step.kind]} ${oneLine(event.step.text)}`);
    }
    case 'attempt-ended':
      return event.outcome === 'checked' ? undefined : line('detail', 'plain', `${event.route}: ${event.outcome}`);
    case 'job-finished':
      return resultLine(event, sweep);
    case 'job-compared':
      return line('news', 'plain', `  ${oneLine(event.route)} ${describeCompared(event.result)}`);
    case 'jobs-reopened':
      return line(
        'news',
        'warn',
        `${plural(event.jobs.length, 'result')} discarded, to be checked again. ${event.why.split('\n')[0]}`,
      );
    case 'incident-started':
      return line('news', 'warn', `! ${event.detail}`);
    case 'incident-ended':
      return line(event.repaired ? 'news' : 'detail', 'plain', `  ${event.detail}`);
    case 'role-parked':
      return line('news', 'warn', describeParkedRole(event, sweep));
    case 'waiting':
      return line('news', 'warn', `  Waiting until ${clockTime(event.until)} (${duration(event.until - event.at)}).`);
    case 'paused':
      return line('news', 'warn', 'Paused. To continue, run: claude-runner resume');
    case 'continued':
      return line('news', 'plain', 'Resumed.');
    case 'note':
      if (event.level === 'warning') return line('news', 'warn', `Warning: ${event.text}`);
      return line(event.level === 'info' ? 'news' : 'detail', 'plain', event.text);
    case 'run-ended':
      return line('detail', 'plain', `The run has ended: ${event.ending}. ${event.detail ?? ''}`);
    case 'sweep-started':
    case 'planned':
    case 'selected':
    case 'comparison-ended':
    case 'base-swept':
    case 'worker-started':
    case 'worker-stopped':
      return undefined;
  }
}

function line(kind: OutputLine['kind'], tone: Tone, words: string): OutputLine {
  const [text = '', ...more] = printable(words).trimEnd().split('\n');
  return { kind, tone, text, more };
}

function describeStart({ resumed, filter, workers, at }: EventOf<'run-started'>, sweep: Sweep): string {
  const how = `${sweep.driver} driver${workers > 1 ? `, ${workers} workers` : ''}`;
  const due = countJobs(dueJobs(sweep), sweep);
  const scope = scopeOfSweep(sweep);
  const over = hasOneJobEach(scope) ? '' : ` over ${countSubjects(scope)}`;
  const { base, appUrl, review } = sweep;
  const swept = review?.runsBase ? `${review.change.name}, beside ${review.change.base}` : appUrl;
  const [verb, app] = base ? ['Comparing', `${describeHead(sweep)} with ${describeBase(base)}`] : ['Sweeping', swept];
  if (filter) return `${verb} ${due} of ${app}: ${filter} (${how})`;
  if (!resumed) return `${verb} ${due}${over} of ${app} (${how})`;
  return `Resuming the ${base ? `comparison with ${describeBase(base)}` : 'sweep'} that started ${duration(at - sweep.startedAt)} ago: ${sweep.results.size} done, ${due} left (${how})`;
}

function describeCompared({ status, failures = [] }: EventOf<'job-compared'>['result']): string {
  return status === 'passed' && failures.length > 0
    ? `differs from the base only in ${plural(failures.length, 'warning')}`
    : COMPARED[status];
}

function describeParkedRole({ role, detail }: EventOf<'role-parked'>, { jobs }: Sweep): string {
  const parked = [...jobs.values()].filter((job) => job.role === role);
  return `! The ${nounsFor(scopeOf(parked)).all} ${role ? `of ${role}` : 'with no account'} stay pending. ${detail}`;
}

function resultLine({ job, route, result }: EventOf<'job-finished'>, sweep: Sweep): OutputLine {
  const { status, passCount, failCount, reason, errors, failures = [], flaky, firstError, durationMs, usage } = result;
  const allWarnings = failures.filter((failure) => !isError(failure));
  // A redesign gives every page of a comparison many warnings. They are only counted here, so that errors stand out.
  const warnings = allWarnings.flatMap(({ message, difference }) => (difference ? [] : `Warning: ${message}`));
  const counted = allWarnings.length - warnings.length;
  const who = [sweep.jobs.get(job)?.role, targetName(result)].filter(Boolean).join(', ');
  const counts = {
    passed: `${plural(passCount, 'check')} passed${flaky ? ' on a retry (flaky)' : ''}`,
    failed: `${failCount} of ${plural(passCount + failCount, 'check')} failed${flaky ? ', but passed in a second replay (flaky)' : ''}`,
    skipped: `skipped (${reason})`,
  }[status];
  const cost = usage && dollars(usage.costUsd);
  const facts = [
    counts,
    counted > 0 && plural(counted, 'warning'),
    result.recorded && 'recorded',
    result.repaired && 'repaired',
    duration(durationMs),
    cost,
  ];
  const text = `${MARKS[status]} ${oneLine(route)}${who && ` [${oneLine(who)}]`}  ${facts.filter(Boolean).join(', ')}`;
  return {
    kind: 'result',
    tone: TONES[status],
    text,
    more: [...(firstError ? [firstError] : errors), ...warnings].map(oneLine),
  };
}

function isOfJobWithSteps(event: { job: string }, { jobs }: Sweep): boolean {
  const job = jobs.get(event.job);
  return job !== undefined && hasSteps(job.subject);
}

/** Writes each event to the run's log as plain text. */
export function logReporter(log: (text: string, at: number) => void): Listener {
  return (event, sweep) => {
    const line = lineOf(event, sweep);
    if (line) log([line.text, ...line.more].join('\n    '), event.at);
  };
}
