import type { Base, Ending, EventOf, IncidentCause, Shard, SweepEvent } from './events.ts';
import type { Job, JobResult, Status, Usage } from './job.ts';
import { addUsage, fromPlannedJob, jobFromId, NO_USAGE } from './job.ts';
import { scopeOf } from './labels.ts';
import type { PastResults } from './past-result.ts';
import type { Opinion, ReviewComparison, ReviewPlan } from './review.ts';
import { hasSteps } from './subject.ts';

export interface Incident {
  cause: IncidentCause;
  detail: string;
  role?: string;
  startedAt: number;
  endedAt?: number;
  repaired?: boolean;
  /** What the runner did about the incident. */
  resolution?: string;
}

/** The full state of a sweep, built by applying the events of its journal in order. */
export interface Sweep {
  id: string;
  appUrl: string;
  appName: string;
  driver: 'claude' | 'direct';
  commit?: string;
  /** Files that differed from `commit` in any run. Undefined if a run was at another commit, or did not record them. */
  uncommitted?: string[];
  /** Hashes of the app's code at the start of the sweep and of each partial run, oldest first. Empty if unknown. */
  codeHashes: string[];
  shard?: Shard;
  /** Set if the sweep is a comparison. */
  base?: Base;
  startedAt: number;
  updatedAt: number;
  /** Set once a run ends with every job done. */
  finishedAt?: number;
  /** Time spent running, excluding the time between one run's end and the next run's start. */
  activeMs: number;
  /** The last phase that the journal recorded. After `kill -9` it still says `running`. */
  phase: 'running' | 'waiting' | 'paused' | Ending;
  /** Why the sweep is waiting, or why it ended. */
  detail?: string;
  waitingUntil?: number;
  jobs: Map<string, Job>;
  routeCount: number;
  flowCount: number;
  /** The journal's list of planned jobs is damaged or missing, so `jobs` holds only the jobs that have a result. */
  isPlanLost: boolean;
  /** Increases with each partial run, and with a full run that follows one. Each revision is saved to the history. */
  revision: number;
  results: Map<string, JobResult>;
  /** Results that a partial run replaced. */
  superseded: Map<string, JobResult>;
  /** The number of finished jobs with each status. */
  counts: Record<Status, number>;
  /** Set if the latest run was partial. `jobs` has the ids of the selected jobs, and `due` those not yet finished. */
  selection?: { filter: string; jobs: Set<string>; due: Set<string> };
  inFlight: Map<string, { route: string; attempt: string; startedAt: number }>;
  incidents: Incident[];
  /** Roles that could not sign in during the latest run, and why. */
  parked: Map<string, string>;
  usage: Usage;
  baseline?: PastResults;
  review?: ReviewPlan;
  /** In a review that runs the base: each job's comparison, how all of them ended, and the sweep of the base. */
  compared: Map<string, JobResult>;
  comparison?: ReviewComparison;
  onBase?: Pick<EventOf<'base-swept'>, 'pending' | 'held'>;
  opinion?: Opinion;
  /** Statistics of the latest run. `busyMs` excludes pauses and waits. */
  run: { startedAt: number; workers: number; finished: number; busyMs: number };
}

/** A callback that receives each event after the event has been stored and applied to `sweep`. */
export type Listener = (event: SweepEvent, sweep: Sweep) => unknown;

export function foldEvents(events: Iterable<SweepEvent>): Sweep | undefined {
  let sweep: Sweep | undefined;
  for (const event of events) {
    if (event.type === 'sweep-started') sweep = newSweep(event);
    else if (sweep) applyEvent(sweep, event);
  }
  return sweep;
}

/** Creates an in-memory sweep of these jobs, with no journal and no results. */
export function sweepOfJobs(identity: SweepIdentity, jobs: Job[]): Sweep {
  const sweep = { ...newSweep(identity), jobs: new Map(jobs.map((job) => [job.id, job])), isPlanLost: false };
  recount(sweep);
  return sweep;
}

type SweepIdentity = Omit<EventOf<'sweep-started'>, 'type' | 'version'>;

function newSweep(started: SweepIdentity): Sweep {
  const { sweep: id, at, appUrl, appName, driver, commit, codeHash, shard, base } = started;
  return {
    id,
    appUrl,
    appName,
    driver,
    commit,
    shard,
    base,
    codeHashes: codeHash ? [codeHash] : [],
    uncommitted: [],
    startedAt: at,
    updatedAt: at,
    activeMs: 0,
    phase: 'running',
    jobs: new Map(),
    routeCount: 0,
    flowCount: 0,
    isPlanLost: true,
    revision: 0,
    results: new Map(),
    superseded: new Map(),
    compared: new Map(),
    counts: { passed: 0, failed: 0, skipped: 0 },
    inFlight: new Map(),
    incidents: [],
    parked: new Map(),
    usage: NO_USAGE,
    run: { startedAt: at, workers: 1, finished: 0, busyMs: 0 },
  };
}

/** Updates `sweep` in place. Copying it would make each event slower as the sweep grows. */
export function applyEvent(sweep: Sweep, event: SweepEvent): void {
  if (opensRun(event)) sweep.incidents = closedIncidents(sweep);
  passTime(sweep, event);
  switch (event.type) {
    case 'planned':
      sweep.jobs = new Map(event.jobs.map((job) => [job.id, fromPlannedJob(job)]));
      recount(sweep);
      sweep.isPlanLost = false;
      for (const id of sweep.results.keys()) if (!sweep.jobs.has(id)) setResult(sweep, id, undefined);
      for (const id of sweep.selection?.jobs ?? []) if (!sweep.jobs.has(id)) deselect(sweep, id);
      break;
    case 'selected':
      sweep.selection = { filter: event.filter, jobs: new Set(event.jobs), due: new Set(event.jobs) };
      if (event.codeHash) sweep.codeHashes.push(event.codeHash);
      sweep.revision++;
      break;
    case 'run-started':
      enter(sweep, 'running');
      sweep.run = { startedAt: event.at, workers: event.workers, finished: 0, busyMs: 0 };
      sweep.baseline = event.baseline;
      sweep.review = event.review;
      sweep.usage = addUsage(sweep.usage, event.review?.usage ?? NO_USAGE);
      noteCheckout(sweep, event);
      sweep.inFlight.clear();
      sweep.parked.clear();
      if (!event.filter && sweep.selection) sweep.revision++;
      if (!event.filter) sweep.selection = undefined;
      break;
    case 'attempt-started':
      sweep.inFlight.set(event.job, { route: event.route, attempt: event.attempt, startedAt: event.at });
      break;
    case 'attempt-ended':
      sweep.inFlight.delete(event.job);
      if (event.usage) sweep.usage = addUsage(sweep.usage, event.usage);
      break;
    case 'job-finished': {
      if (!sweep.jobs.has(event.job)) addUnplannedJob(sweep, event.job);
      const earlier = sweep.results.get(event.job);
      if (earlier) sweep.superseded.set(event.job, earlier);
      setResult(sweep, event.job, event.result);
      sweep.selection?.due.delete(event.job);
      sweep.run.finished++;
      break;
    }
    case 'job-compared':
      sweep.compared.set(event.job, event.result);
      break;
    case 'comparison-ended':
      sweep.comparison = event;
      // The time that is left is estimated from the sweep's own jobs.
      sweep.run.busyMs = 0;
      sweep.usage = addUsage(sweep.usage, event.usage ?? NO_USAGE);
      break;
    case 'base-swept':
      sweep.baseline = event.baseline ?? sweep.baseline;
      sweep.onBase = event;
      break;
    case 'jobs-reopened':
      for (const id of event.jobs) {
        setResult(sweep, id, sweep.selection && sweep.superseded.get(id));
        sweep.superseded.delete(id);
        sweep.selection?.due.add(id);
      }
      break;
    case 'incident-started':
      sweep.incidents.push({ cause: event.cause, detail: event.detail, role: event.role, startedAt: event.at });
      break;
    case 'incident-ended':
      Object.assign(sweep.incidents.at(-1) ?? {}, {
        endedAt: event.at,
        repaired: event.repaired,
        resolution: event.detail,
      });
      break;
    case 'role-parked':
      sweep.parked.set(event.role, event.detail);
      break;
    case 'waiting':
      enter(sweep, 'waiting', event.detail);
      sweep.waitingUntil = event.until;
      break;
    case 'paused':
      enter(sweep, 'paused');
      break;
    case 'continued':
      enter(sweep, 'running');
      break;
    case 'run-ended':
      enter(sweep, event.ending, event.detail);
      sweep.opinion = event.opinion;
      sweep.usage = addUsage(sweep.usage, event.usage ?? NO_USAGE);
      noteCheckout(sweep, event);
      sweep.inFlight.clear();
      if (event.ending === 'finished' && sweep.results.size === sweep.jobs.size) sweep.finishedAt = event.at;
      break;
    case 'sweep-started':
    case 'worker-started':
    case 'worker-stopped':
    case 'agent-step':
    case 'note':
      break;
    default:
      event satisfies never;
  }
}

/** The jobs that the current run has not finished yet, in planned order. */
export function dueJobs({ jobs, results, selection }: Sweep): Job[] {
  return [...jobs.values()].filter(({ id }) => (selection ? selection.due.has(id) : !results.has(id)));
}

export function dueCount({ jobs, results, selection }: Sweep): number {
  return selection ? selection.due.size : jobs.size - results.size;
}

/** Two refs that point to the same commit are the same base. */
export function isSameBase(one: Base | undefined, other: Base | undefined): boolean {
  return (one?.commit ?? one?.name) === (other?.commit ?? other?.name);
}

export function openIncident({ incidents }: Sweep): Incident | undefined {
  const latest = incidents.at(-1);
  return latest?.endedAt === undefined ? latest : undefined;
}

/** The sweep's incidents, with an end time added to any that was still open when the runner was killed. */
export function closedIncidents({ incidents, updatedAt }: Sweep): Incident[] {
  const cutShort = { endedAt: updatedAt, repaired: false, resolution: 'The runner was killed during this incident.' };
  return incidents.map((incident) => (incident.endedAt === undefined ? { ...incident, ...cutShort } : incident));
}

function opensRun({ type }: SweepEvent): boolean {
  return type === 'run-started' || type === 'planned' || type === 'selected';
}

function noteCheckout(sweep: Sweep, { checkout }: EventOf<'run-started' | 'run-ended'>): void {
  const { commit, uncommitted } = sweep;
  const isKnown = uncommitted && checkout && checkout.commit === commit;
  sweep.uncommitted = isKnown ? [...new Set([...uncommitted, ...checkout.uncommitted])] : undefined;
}

function recount(sweep: Sweep): void {
  const { routes, flows } = scopeOf([...sweep.jobs.values()]);
  sweep.routeCount = routes;
  sweep.flowCount = flows;
}

function addUnplannedJob(sweep: Sweep, id: string): void {
  const job = jobFromId(id);
  sweep.jobs.set(id, job);
  if (hasSteps(job.subject)) sweep.flowCount++;
  sweep.routeCount = sweep.jobs.size - sweep.flowCount;
  sweep.isPlanLost = true;
}

function passTime(sweep: Sweep, event: SweepEvent): void {
  const { at } = event;
  const elapsed = opensRun(event) ? 0 : Math.max(0, at - sweep.updatedAt);
  sweep.activeMs += elapsed;
  if (sweep.phase === 'running') sweep.run.busyMs += elapsed;
  sweep.updatedAt = at;
}

function enter(sweep: Sweep, phase: Sweep['phase'], detail?: string): void {
  Object.assign(sweep, { phase, detail, waitingUntil: undefined });
}

function setResult({ results, counts }: Sweep, id: string, result: JobResult | undefined): void {
  const earlier = results.get(id);
  if (earlier) counts[earlier.status]--;
  if (result) counts[result.status]++;
  if (result) results.set(id, result);
  else results.delete(id);
}

function deselect({ selection }: Sweep, id: string): void {
  selection?.jobs.delete(id);
  selection?.due.delete(id);
}
