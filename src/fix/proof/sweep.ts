// A sweep of the worktree. It has the scheduler and the drivers of any sweep, but no journal and no reporters.

import type { Config } from '../../config/resolve.ts';
import { createRedactor } from '../../config/secrets.ts';
import type { DriverContext } from '../../drivers/driver.ts';
import { newDriverContext } from '../../drivers/driver-context.ts';
import { planJobs } from '../../planning/jobs.ts';
import type { Recovery } from '../../recovery/recovery.ts';
import type { IncidentCause, NewEvent } from '../../results/events.ts';
import { FORMAT_VERSIONS } from '../../results/formats.ts';
import { type Job, toPlannedJob } from '../../results/job.ts';
import { hasSteps } from '../../results/subject.ts';
import { applyEvent, foldEvents, type Sweep } from '../../results/sweep.ts';
import { executeJobs } from '../../scheduler/execute-jobs.ts';
import { clearArtifacts } from '../../state/artifacts.ts';
import { jobDrivers } from '../../sweep/job-drivers.ts';
import { redactEvent } from '../../sweep/recorder.ts';
import { clockTime } from '../../system/text.ts';
import { type FixContext, Halt } from '../context.ts';
import { withPagesOfFlows } from '../item-flows.ts';
import { expectedParts } from './compare.ts';
import type { Observations } from './observation.ts';
import { observationsOf } from './observe.ts';
import { type PageReading, readOpenPage } from './page-observer.ts';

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
  const { routes, baseline, mayRecord, isBrief = false, isOfProof } = request;
  const { recovery, failure } = await app.start();
  if (failure) return { down: failure };
  const until = isBrief || isOfProof ? undefined : app.config.until;
  const config = {
    ...app.config,
    until,
    routes: withPagesOfFlows(context),
    // Only recording costs anything. A proof is finished even if the budget is spent.
    budget: mayRecord
      ? { ...app.config.budget, maxCostUsd: context.control.costLeft }
      : { maxWait: app.config.budget.maxWait },
    criteria: { ...criteria.settings, replayOnly: !mayRecord },
  };
  const all = jobsOfFix(context, config).filter(({ id }) => baseline?.get(id)?.result.status !== 'skipped');
  const asked = all.filter(({ subject }) => routes?.includes(criteria.nameOf(subject.name)) ?? true);
  const isPartial = asked.length < all.length;

  const swept = await sweepJobs(
    context,
    { config, recovery, jobs: asked },
    request,
    isBrief ? OF_APP : isPartial ? ['backend-down'] : [],
  );
  if (swept.down === undefined || swept.cause !== 'backend-down' || !isPartial) return swept;
  // Only other routes can show whether an API that fails is the page's own fault, or an outage.
  const wider = all.filter((job) => asked.includes(job) || !hasSteps(job.subject));
  return sweepJobs(context, { config, recovery, jobs: wider }, request, isBrief ? OF_APP : []);
}

/** Drafts are among them if an item names them. */
function jobsOfFix({ record, criteria }: FixContext, config: Config): Job[] {
  const named = record.fix.items.flatMap(({ kind, id }) => (kind === 'flow' ? id : []));
  return planJobs(config, named).filter(({ subject }) => subject.kind !== 'flow' || !criteria.standsFor(subject.name));
}

/** It ends at the first incident whose cause is in `endsAt`. */
async function sweepJobs(
  context: FixContext,
  { config, recovery, jobs }: { config: Config; recovery: Recovery; jobs: Job[] },
  { baseline = new Map(), isBrief, isOfProof }: SweepRequest,
  endsAt: IncidentCause[],
): Promise<Swept> {
  const { app, control, signal } = context;
  const sweep = newSweep(config, jobs);
  const followsRequests = !isBrief && !isOfProof;
  // It masks just what the user's own sweep does, since a finding's id is made from the masked text.
  const redactor = createRedactor(context.config);
  let isFatal = false;
  const cut = new AbortController();
  let down: Swept | undefined;
  const cutShort = (): void => cut.abort();
  const record = (event: NewEvent): void => {
    applyEvent(sweep, { ...redactEvent(event, redactor.redact), sweep: sweep.id, at: Date.now() });
    follow(event, context);
    isFatal ||= event.type === 'attempt-ended' && event.outcome === 'fatal';
    if (event.type === 'incident-started' && endsAt.includes(event.cause)) {
      down ??= { down: context.redactor.redact(event.detail), cause: event.cause };
      cutShort();
    }
    // A wait can take hours, and a try that is not judged now is judged at the next start.
    if (event.type === 'waiting' && control.signal.aborted) cutShort();
    if (event.type === 'waiting') control.signal.addEventListener('abort', cutShort);
    if (event.type === 'continued') control.signal.removeEventListener('abort', cutShort);
  };

  const ofItems = new Set(context.record.fix.items.flatMap(({ routes }) => routes));
  const expected = expectedParts(baseline);
  const readings = new Map<string, PageReading>();
  const onPage: DriverContext['onPage'] = async ({ id, subject: { name: route } }, page) =>
    void readings.set(id, await readOpenPage(page, expected(id), ofItems.has(route)));
  clearArtifacts(app.state);
  // Each sweep signs in anew, so that a try which breaks the sign-in does not pass on an old session.
  const driverContext = { ...newDriverContext(config, app.state, context.children, redactor), onPage };
  await using drivers = jobDrivers(driverContext);
  const { ending, detail } = await executeJobs({
    config,
    sweep,
    record,
    recovery,
    driverFor: drivers.driverFor,
    sessions: driverContext.sessions,
    requests: followsRequests ? context.state : app.state,
    interrupt: AbortSignal.any([signal, cut.signal]),
  });
  control.signal.removeEventListener('abort', cutShort);

  signal.throwIfAborted();
  if (down) return down;
  if (ending === 'finished') return { seen: observationsOf(sweep, readings, { ...context, ofItems }) };
  if (followsRequests || cut.signal.aborted) control.signal.throwIfAborted();
  const { cause, repaired } = sweep.incidents.at(-1) ?? {};
  if (!isBrief || isFatal || (cause && !MAY_BE_THE_CODE.includes(cause) && !repaired)) throw new Halt(detail, ending);
  return { down: context.redactor.redact(detail ?? 'The sweep halted.') };
}

function newSweep({ appUrl, appName, driver }: Config, jobs: Job[]): Sweep {
  const opening: NewEvent[] = [
    { type: 'sweep-started', version: FORMAT_VERSIONS.journal, appUrl, appName, driver },
    { type: 'planned', jobs: jobs.map(toPlannedJob) },
  ];
  return foldEvents(opening.map((event) => ({ ...event, sweep: 'fix', at: Date.now() }))) as Sweep;
}

/** Passes on what the user has to know of: waits, pauses, and the cost of recording. */
function follow(event: NewEvent, { record, criteria }: FixContext): void {
  if (event.type === 'paused' || event.type === 'continued') record.onPause(event);
  if (event.type === 'waiting') {
    record.say(`${event.detail} Waiting until ${clockTime(event.until)}.`);
    record.onWait(event);
  }
  if (event.type === 'attempt-ended' && event.outcome === 'deferred')
    record.begin(`claude records ${criteria.nameOf(event.route)}.`);
  if (event.type !== 'attempt-ended' || !event.usage) return;
  const item = record.pending.find(({ routes }) => routes.includes(criteria.nameOf(event.route)));
  if (item) record.addCost(item, event.usage);
}
