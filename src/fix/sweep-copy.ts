// Which jobs a fix runs on its copy of the app, and how it reads the outcome.

import type { Config } from '../config/resolve.ts';
import { createRedactor } from '../config/secrets.ts';
import type { DriverContext } from '../drivers/driver.ts';
import { driverContextOfCopy } from '../drivers/driver-context.ts';
import { teamPolicy } from '../flows/policy.ts';
import { planJobs } from '../planning/jobs.ts';
import type { Recovery } from '../recovery/recovery.ts';
import type { EventOf, IncidentCause, SweepEvent } from '../results/events.ts';
import type { Job } from '../results/job.ts';
import { hasSteps } from '../results/subject.ts';
import { clearArtifacts } from '../state/artifacts.ts';
import { sweepJobs } from '../sweep/sweep-jobs.ts';
import { TestedApp } from '../sweep/tested-app.ts';
import { type FixContext, Halt } from './context.ts';
import { withPagesOfFlows } from './item-flows.ts';
import { expectedParts } from './proof/compare.ts';
import type { Observations } from './proof/observation.ts';
import { observationsOf } from './proof/observe.ts';
import { type PageReading, readOpenPage } from './proof/page-observer.ts';

export interface SweepRequest {
  /** The routes and flows. Left out, it is all of them. */
  routes?: string[];
  /** claude may record the criteria among `routes`. Nothing else ever needs a model. */
  mayRecord?: boolean;
  /** What the code showed before. The jobs that were skipped then are left out. */
  baseline?: Observations;
  /** It ends as soon as the app is down, and does not wait for it. */
  isBrief?: boolean;
  /** `stop`, `pause` and `until` wait for its end, as they do for a brief one, unless it has to wait itself. */
  isOfProof?: boolean;
}

/** `down` says why the app could not be swept. */
export type Swept = { seen: Observations; down?: undefined } | { down: string; cause?: IncidentCause };

const OF_APP: IncidentCause[] = ['app-down', 'backend-down', 'crashes'];

/** A try can break the sign-in or hang a tab. It cannot cause a usage limit. */
const MAY_BE_THE_CODE: IncidentCause[] = ['signed-out', 'browser-down'];

/** Sweeps the files that the worktree has now. Throws a `Halt` if the run has to end. */
export async function sweepWorktree(context: FixContext, request: SweepRequest): Promise<Swept> {
  const { app, criteria } = context;
  const { routes, baseline, isBrief } = request;
  const { recovery, failure } = await app.start();
  if (failure) return { down: failure };
  const config = { ...app.config, routes: withPagesOfFlows(context) };
  const all = jobsOfFix(context, config).filter(({ id }) => baseline?.get(id)?.result.status !== 'skipped');
  const asked = all.filter(({ subject }) => routes?.includes(criteria.nameOf(subject.name)) ?? true);
  const isPartial = asked.length < all.length;

  const swept = await observe(
    context,
    { config, recovery, jobs: asked },
    request,
    isBrief ? OF_APP : isPartial ? ['backend-down'] : [],
  );
  if (swept.down === undefined || swept.cause !== 'backend-down' || !isPartial) return swept;
  // Only other routes can show whether an API that fails is the page's own fault, or an outage.
  const wider = all.filter((job) => asked.includes(job) || !hasSteps(job.subject));
  return observe(context, { config, recovery, jobs: wider }, request, isBrief ? OF_APP : []);
}

/** Drafts are among them if an item names them. */
function jobsOfFix({ record, criteria }: FixContext, config: Config): Job[] {
  const named = record.fix.items.flatMap(({ kind, id }) => (kind === 'flow' ? id : []));
  return planJobs(config, { flow: named, policies: { criteria: criteria.policy } }).filter(
    ({ subject }) => subject.kind !== 'flow' || !criteria.standsFor(subject.name),
  );
}

/** It ends at the first incident whose cause is in `endsAt`. */
async function observe(
  context: FixContext,
  { config, recovery, jobs }: { config: Config; recovery: Recovery; jobs: Job[] },
  { baseline = new Map(), mayRecord = false, isBrief, isOfProof }: SweepRequest,
  endsAt: IncidentCause[],
): Promise<Swept> {
  const { run, app, criteria } = context;
  const ofItems = new Set(context.record.fix.items.flatMap(({ routes }) => routes));
  const expected = expectedParts(baseline);
  const readings = new Map<string, PageReading>();
  const onPage: DriverContext['onPage'] = async ({ id, subject }, page) =>
    void readings.set(id, await readOpenPage(page, expected(id), ofItems.has(subject.name)));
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
  // masks just what the user's own sweep does, since a finding's id is made from the masked text.
  const driverContext = driverContextOfCopy(app, run.children, createRedactor(run.config));
  const policies = {
    flows: teamPolicy(config, { useClaude: false }),
    criteria: { ...criteria.policy, useClaude: mayRecord },
  };
  await using tested = new TestedApp({ ...driverContext, config, onPage }, recovery, { policies });
  const mustFinish = isBrief || isOfProof;
  const { sweep, end } = await sweepJobs(run, jobs, tested, { listener, mustFinish, signal: down.signal });

  run.signal.throwIfAborted();
  const outage = sweep.incidents.find(({ cause }) => endsAt.includes(cause));
  if (outage) return { down: run.redactor.redact(outage.detail), cause: outage.cause };
  if (end.ending === 'finished') return { seen: observationsOf(sweep, readings, { ...context, ofItems }) };
  const { cause, repaired } = sweep.incidents.at(-1) ?? {};
  const isEnvironment = isFatal || end === run.control.end || (cause && !MAY_BE_THE_CODE.includes(cause) && !repaired);
  if (!isBrief || isEnvironment) throw new Halt(end.detail, end.ending);
  return { down: run.redactor.redact(end.detail ?? 'The sweep halted.') };
}

/** Tells the user that claude records a flow, and adds the cost to the flow's item. */
function noteRecording({ route, outcome, usage }: EventOf<'attempt-ended'>, { record, criteria }: FixContext): void {
  const name = criteria.nameOf(route);
  if (outcome === 'deferred') record.begin(`claude records ${name}.`);
  const item = record.pending.find(({ routes }) => routes.includes(name));
  if (item && usage) record.addCost(item, usage);
}
