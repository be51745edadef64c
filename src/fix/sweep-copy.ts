// Sweeps the temporary copy of the app that `fix` works in, with or without a patch applied.
import type { Config } from '../config/resolve.ts';
import { createRedactor } from '../config/secrets.ts';
import type { DriverContext } from '../drivers/driver.ts';
import { driverContextOfCopy } from '../drivers/driver-context.ts';
import { teamPolicy } from '../flows/policy.ts';
import { planJobs } from '../planning/jobs.ts';
import type { Recovery } from '../recovery/recovery.ts';
import type { EventOf, IncidentCause, SweepEvent } from '../results/events.ts';
import type { Job, JobResult } from '../results/job.ts';
import { hasSteps } from '../results/subject.ts';
import { clearArtifacts } from '../state/artifacts.ts';
import { sweepJobs } from '../sweep/sweep-jobs.ts';
import { TestedApp } from '../sweep/tested-app.ts';
import { type FixContext, Halt } from './context.ts';
import { routesWithFlowPages } from './item-flows.ts';
import { expectedParts, saysEmpty } from './proof/lost-content.ts';
import { type CopyObservation, findJob } from './proof/observation.ts';
import { observeCopy } from './proof/observe.ts';
import { type PageReading, readOpenPage } from './proof/read-open-page.ts';

export interface CopySweepRequest {
  /** The names of the routes and flows to sweep. The default is all of them. */
  routes?: string[];
  /** How many times to run each route or flow. The default is once. */
  loads?: number;
  /** The sweep only counts faults, so no screenshot of a route is taken. */
  isCount?: boolean;
  /** Lets claude record the steps of unrecorded criteria among `routes`. Nothing else in this sweep uses claude. */
  mayRecord?: boolean;
  /** The results from before the patch. Jobs that were skipped there are left out of this sweep. */
  baseline?: CopyObservation[];
  /** Returns as soon as the app is down, instead of waiting for it to recover. Implies `mustFinish`. */
  failFast?: boolean;
  /** `stop`, `pause` and `until` take effect only after this sweep, unless it has to wait out an outage. */
  mustFinish?: boolean;
}

/** The results of a sweep of the app's copy or, in `down`, the reason why the app could not be swept. */
export type CopySweep = { seen: CopyObservation[]; down?: undefined } | { down: string; cause?: IncidentCause };

interface Plan {
  sections: Config['routes'];
  recovery: Recovery;
  /** One entry for each repetition of each job. Each has its own id, so that the scheduler runs them all. */
  loads: { job: Job; load: number; id: string }[];
  /** The sweep ends at the first incident with one of these causes. */
  endsAt: IncidentCause[];
}

const APP_IS_DOWN: IncidentCause[] = ['app-down', 'backend-down', 'crashes'];
/** Incidents that a patch can cause, by breaking the sign-in or hanging a tab. It cannot cause a usage limit. */
const PATCH_MAY_CAUSE: IncidentCause[] = ['signed-out', 'browser-down'];

/** Starts the copy of the app and sweeps it. Throws a `Halt` if the whole run has to end. */
export async function sweepCopy(context: FixContext, request: CopySweepRequest): Promise<CopySweep> {
  const { app, criteria } = context;
  const { routes, baseline = [], failFast, loads: times = 1 } = request;
  const { recovery, failure } = await app.start();
  if (failure) return { down: failure };
  const sections = routesWithFlowPages(context);
  const all = jobsOfFix(context, sections).filter(({ id }) => findJob(baseline, id)?.status !== 'skipped');
  const asked = all.filter(({ subject }) => routes?.includes(criteria.nameOf(subject.name)) ?? true);
  const isPartial = asked.length < all.length;

  const plan: Plan = { sections, recovery, loads: loadsOf(asked, times), endsAt: failFast ? APP_IS_DOWN : [] };
  const swept = await runPlan(
    context,
    request,
    isPartial ? { ...plan, endsAt: [...plan.endsAt, 'backend-down'] } : plan,
  );
  if (swept.down === undefined || swept.cause !== 'backend-down' || !isPartial) return swept;
  // Sweep the other routes too. Only they can show whether the failing API is a bug of this page or an outage.
  const otherRoutes = all.filter((job) => !asked.includes(job) && !hasSteps(job.subject));
  return runPlan(context, request, { ...plan, loads: [...loadsOf(otherRoutes, 1), ...plan.loads] });
}

/** All jobs that a fix can sweep. A draft flow is included only if it is one of the items being fixed. */
function jobsOfFix({ app, record, criteria }: FixContext, routes: Config['routes']): Job[] {
  const named = record.fix.items.flatMap(({ kind, id }) => (kind === 'flow' ? id : []));
  return planJobs(app.config, { routes, flow: named, policies: { criteria: criteria.policy } }).filter(
    ({ subject }) => subject.kind !== 'flow' || !criteria.standsFor(subject.name),
  );
}

function loadsOf(jobs: Job[], times: number): Plan['loads'] {
  return jobs.flatMap((job) =>
    Array.from({ length: times }, (_, load) => ({ job, load, id: load ? `${job.id} #${load}` : job.id })),
  );
}

async function runPlan(
  context: FixContext,
  { baseline = [], mayRecord = false, isCount, failFast, mustFinish = failFast }: CopySweepRequest,
  { sections, recovery, loads, endsAt }: Plan,
): Promise<CopySweep> {
  const { run, app, browserPools, criteria, record } = context;
  const expected = expectedParts(baseline);
  const readings = new Map<string, PageReading>();
  const onPage: DriverContext['onPage'] = async ({ id, subject }, page) => {
    const isOwn = record.isItemRoute(subject.name);
    // A correct patch replaces a broken page's empty state ("No orders"), so do not wait for that heading to appear.
    const awaited = expected(id).filter((part) => !(isOwn && saysEmpty(part)));
    readings.set(id, await readOpenPage(page, awaited, isOwn && !isCount));
  };
  let isFatal = false;
  const down = new AbortController();
  const listener = (event: SweepEvent): void => {
    if (event.type === 'incident-started' && endsAt.includes(event.cause)) down.abort();
    if (event.type !== 'attempt-ended') return;
    isFatal ||= event.outcome === 'fatal';
    noteRecording(event, context);
  };

  clearArtifacts(app.state);
  // Each sweep signs in again, so that a patch which breaks the sign-in cannot pass on an old session. The new redactor
  // masks only what the user's own sweep masks, since a finding's id is made from the masked text.
  const driverContext = driverContextOfCopy(app, run.children, createRedactor(run.config));
  const policies = {
    flows: teamPolicy(app.config, { useClaude: false }),
    criteria: { ...criteria.policy, useClaude: mayRecord },
  };
  await using tested = new TestedApp({ ...driverContext, browserPools, onPage, isUnreported: true }, recovery, {
    policies,
    routes: sections,
  });
  const jobs = loads.map(({ job, id }) => ({ ...job, id }));
  const { sweep, end } = await sweepJobs(run, jobs, tested, {
    listener,
    mustFinish,
    trustsFirstReplay: true,
    signal: down.signal,
  });

  run.signal.throwIfAborted();
  const outage = sweep.incidents.find(({ cause }) => endsAt.includes(cause));
  if (outage) return { down: run.redactor.redact(outage.detail), cause: outage.cause };
  if (end.ending === 'finished') {
    const loaded = loads.map(({ job, load, id }) => ({
      job,
      load,
      result: sweep.results.get(id) as JobResult,
      ...readings.get(id),
    }));
    return { seen: observeCopy(context, loaded) };
  }
  const { cause, repaired } = sweep.incidents.at(-1) ?? {};
  const isEnvironment = isFatal || end === run.control.end || (cause && !PATCH_MAY_CAUSE.includes(cause) && !repaired);
  if (!failFast || isEnvironment) throw new Halt(end.detail, end.ending);
  return { down: run.redactor.redact(end.detail ?? 'The sweep halted.') };
}

/** Tells the user when claude records a flow, and adds the cost to the flow's item. */
function noteRecording({ route, outcome, usage }: EventOf<'attempt-ended'>, { record, criteria }: FixContext): void {
  const name = criteria.nameOf(route);
  if (outcome === 'deferred') record.begin(`claude is recording the flow ${name}.`);
  const item = record.pending.find(({ routes }) => routes.includes(name));
  if (item && usage) record.addCost(item, usage);
}
