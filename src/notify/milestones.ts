import type { Tone } from '../report/digest.ts';
import type { EventOf, SweepEvent } from '../results/events.ts';
import type { Job, Status } from '../results/job.ts';
import { countScope, describeCounts } from '../results/labels.ts';
import { countJobs, progressOf, scopeOfSweep } from '../results/progress.ts';
import { subjectTraits } from '../results/subject.ts';
import { dueJobs, type Incident, type Sweep } from '../results/sweep.ts';
import { clockTime, duration } from '../system/text.ts';

export interface Milestone {
  kind: keyof typeof URGENCY;
  at: number;
  /** Short enough for a mail's subject. */
  title: string;
  detail?: string;
}

/** The urgency of each kind of milestone. Level 0 is sent in batches, and a batch's most urgent sets the subject. */
export const URGENCY = {
  heartbeat: 0,
  'section-finished': 0,
  started: 0,
  'usage-limit': 1,
  'auth-expired': 1,
  stopped: 2,
  halted: 2,
  finished: 2,
} as const;

export function toneOf({ kind }: Milestone): Tone {
  if (kind === 'halted' || kind === 'auth-expired') return 'bad';
  return kind === 'usage-limit' || kind === 'stopped' ? 'warn' : 'plain';
}

/** Returns a function that picks the events worth a notification. */
export function milestoneFinder(heartbeatEvery: number): (event: SweepEvent, sweep: Sweep) => Milestone[] {
  let jobsByGroup = new Map<string, Job[]>();
  let dueByGroup = new Map<string, Set<string>>();
  let announcedLimit: Incident | undefined;
  const dueInGroupOf = (id: string, sweep: Sweep): Set<string> | undefined =>
    dueByGroup.get(groupOf(sweep.jobs.get(id)));

  function* afterResult({ job }: EventOf<'job-finished'>, sweep: Sweep): Generator<Omit<Milestone, 'at'>> {
    const group = groupOf(sweep.jobs.get(job));
    if (heartbeatEvery > 0 && sweep.run.finished % heartbeatEvery === 0)
      yield { kind: 'heartbeat', title: heartbeat(sweep) };
    const due = dueInGroupOf(job, sweep);
    if (due?.delete(job) && due.size === 0) {
      yield {
        kind: 'section-finished',
        title: `${group} finished: ${tally(jobsByGroup.get(group) ?? [], sweep)}`,
      };
    }
  }

  function* find(event: SweepEvent, sweep: Sweep): Generator<Omit<Milestone, 'at'>> {
    if (event.type === 'run-started') {
      jobsByGroup = Map.groupBy(sweep.jobs.values(), groupOf);
      dueByGroup = new Map();
      const due = dueJobs(sweep);
      for (const job of due) dueByGroup.getOrInsert(groupOf(job), new Set()).add(job.id);
      const title = `${nounOf(sweep)} ${event.resumed ? 'resumed' : 'started'}: ${countJobs(due, sweep)} to go`;
      yield { kind: 'started', title };
    }
    if (event.type === 'jobs-reopened') for (const id of event.jobs) dueInGroupOf(id, sweep)?.add(id);
    if (event.type === 'job-finished') yield* afterResult(event, sweep);
    if (event.type === 'role-parked') {
      yield { kind: 'auth-expired', title: `Auth expired${event.role && ` for ${event.role}`}`, detail: event.detail };
    }
    // A usage limit with no known reset time causes many waits, so notify only about the first.
    if (event.type === 'waiting' && event.cause === 'usage-limit' && announcedLimit !== sweep.incidents.at(-1)) {
      announcedLimit = sweep.incidents.at(-1);
      yield usageLimitMilestone('sweep', event.until);
    }
    if (event.type === 'run-ended')
      yield endingMilestone(nounOf(sweep), event.ending, event.detail, countJobs(dueJobs(sweep), sweep));
  }

  return (event, sweep) => [...find(event, sweep)].map((milestone) => ({ ...milestone, at: event.at }));
}

/** The group whose completion is announced: a route's section, or "Flows", since flows run after all routes. */
function groupOf(job: Job | undefined): string {
  return (job && subjectTraits(job.subject).heading) ?? `Section ${job?.section ?? ''}`;
}

export function usageLimitMilestone(noun: 'sweep' | 'fix', until: number): Omit<Milestone, 'at'> {
  const title = `Waiting on the usage limit until ${clockTime(until)}`;
  return { kind: 'usage-limit', title, detail: `The ${noun} resumes automatically.` };
}

/** The milestone for the end of a run. `pending` describes the remaining work, such as `3 routes`. */
export function endingMilestone(
  noun: string,
  ending: Sweep['phase'],
  detail: string | undefined,
  pending: string,
): Omit<Milestone, 'at'> {
  if (ending === 'finished') return { kind: 'finished', title: `${noun} finished` };
  const whole = `${detail ?? ''}\n${pending} pending. To resume, run the same command again.`.trim();
  if (ending === 'halted')
    return { kind: 'halted', title: `${noun} halted: ${detail?.split('\n')[0] ?? ''}`, detail: whole };
  return { kind: 'stopped', title: `${noun} ${ending === 'interrupted' ? 'interrupted' : 'stopped'}`, detail: whole };
}

function nounOf({ base, review }: Sweep): string {
  if (base) return 'Comparison';
  return review ? `Review of ${review.change.name}` : 'Sweep';
}

function heartbeat(sweep: Sweep): string {
  const { total, pending, failed, skipped, timeLeftMs } = progressOf(sweep);
  const left = timeLeftMs === undefined ? '' : `, about ${duration(timeLeftMs)} left`;
  return `Progress: ${total - pending} of ${countScope(scopeOfSweep(sweep))} done, ${failed} failed, ${skipped} skipped${left}`;
}

function tally(jobs: Job[], { results }: Sweep): string {
  const count = (status: Status): number => jobs.filter(({ id }) => results.get(id)?.status === status).length;
  return describeCounts({ passed: count('passed'), failed: count('failed'), skipped: count('skipped') });
}
