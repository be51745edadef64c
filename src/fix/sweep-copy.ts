// Sweeps the fix's copy of the app, with whatever files it has now.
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
  /** The names of the routes and flows. The default is all of them. */
  routes?: string[];
  /** How often each is loaded. The default is once. */
  loads?: number;
  /** claude may record the criteria among `routes`. Nothing else in a sweep needs a model. */
  mayRecord?: boolean;
  /** Jobs that were skipped in the baseline are left out. */
  baseline?: CopyObservation[];
  /** Returns as soon as the app is down, instead of waiting for it to recover. Implies `mustFinish`. */
  failFast?: boolean;
  /** `stop`, `pause` and `until` take effect only after this sweep, unless it has to wait out an outage. */
  mustFinish?: boolean;
}

/** `down` says why the app could not be swept. */
export type CopySweep = { seen: CopyObservation[]; down?: undefined } | { down: string; cause?: IncidentCause };

interface Plan {
  config: Config;
  recovery: Recovery;
  /** The loads of one job have different ids, so that the scheduler runs each. */
  loads: { job: Job; load: number; id: string }[];
  /** The sweep ends at the first incident with one of these causes. */
  endsAt: IncidentCause[];
}

const APP_IS_DOWN: IncidentCause[] = ['app-down', 'backend-down', 'crashes'];
/** A patch can break the sign-in or hang a tab, but it cannot cause a usage limit. */
const PATCH_MAY_CAUSE: IncidentCause[] = ['signed-out', 'browser-down'];

/** Throws a `Halt` if the run has to end. */
export async function sweepCopy(context: FixContext, request: CopySweepRequest): Promise<CopySweep> {
  const { app, criteria } = context;
  const { routes, baseline = [], failFast, loads: times = 1 } = request;
  const { recovery, failure } = await app.start();
  if (failure) return { down: failure };
  const config = { ...app.config, routes: routesWithFlowPages(context) };
  const all = jobsOfFix(context, config).filter(({ id }) => findJob(baseline, id)?.status !== 'skipped');
  const asked = all.filter(({ subject }) => routes?.includes(criteria.nameOf(subject.name)) ?? true);
  const isPartial = asked.length < all.length;

  const plan: Plan = { config, recovery, loads: loadsOf(asked, times), endsAt: failFast ? APP_IS_DOWN : [] };
  const swept = await runPlan(
    context,
    request,
    isPartial ? { ...plan, endsAt: [...plan.endsAt, 'backend-down'] } : plan,
  );
  if (swept.down === undefined || swept.cause !== 'backend-down' || !isPartial) return swept;
  // Only the other routes can show whether a failing API is this page's own fault or an outage.
  const otherRoutes = all.filter((job) => !asked.includes(job) && !hasSteps(job.subject));
  return runPlan(context, request, { ...plan, loads: [...loadsOf(otherRoutes, 1), ...plan.loads] });
}

/** Includes a draft flow if an item names it. */
function jobsOfFix({ record, criteria }: FixContext, config: Config): Job[] {
  const named = record.fix.items.flatMap(({ kind, id }) => (kind === 'flow' ? id : []));
  return planJobs(config, { flow: named, policies: { criteria: criteria.policy } }).filter(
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
  { baseline = [], mayRecord = false, failFast, mustFinish = failFast }: CopySweepRequest,
  { config, recovery, loads, endsAt }: Plan,
): Promise<CopySweep> {
  const { run, app, browserPools, criteria, record } = context;
  const expected = expectedParts(baseline);
  const readings = new Map<string, PageReading>();
  const onPage: DriverContext['onPage'] = async ({ id, subject }, page) => {
    const isOwn = record.isItemRoute(subject.name);
    // A right patch replaces the empty state of a broken page, so there is no point in waiting for it.
    const awaited = expected(id).filter((part) => !(isOwn && saysEmpty(part)));
    readings.set(id, await readOpenPage(page, awaited, isOwn));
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
    flows: teamPolicy(config, { useClaude: false }),
    criteria: { ...criteria.policy, useClaude: mayRecord },
  };
  await using tested = new TestedApp({ ...driverContext, config, browserPools, onPage, isUnreported: true }, recovery, {
    policies,
  });
  const jobs = loads.map(({ job, id }) => ({ ...job, id }));
  const { sweep, end } = await sweepJobs(run, jobs, tested, { listener, mustFinish, signal: down.signal });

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
