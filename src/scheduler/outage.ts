// Tells an outage from a bug in one route, by reopening a route that worked earlier: if that fails too, it is an
// outage. The failed requests themselves are never repeated, as they may be writes.

import type { Job } from '../results/job.ts';
import type { FailedRequest, Outcome, OutcomeOf, Traffic } from '../results/outcome.ts';
import { failedRequestsOf } from '../results/outcome.ts';
import { hasSteps } from '../results/subject.ts';
import { isFileApi, isGatewayError, retryTime } from '../results/traffic.ts';
import type { ApiHistory } from './api-history.ts';
import type { Task } from './task.ts';

export interface OutageContext {
  task: Task;
  /** The requests that the task's attempt sent to the app. */
  traffic: Traffic;
  history: ApiHistory;
  /** Whether the task can be postponed until other routes have shown whether the app is up. */
  canSetAside: boolean;
  /** Runs a job without recording a result. */
  probe(job: Job): Promise<Outcome>;
}

/** An `Outcome` for an outage, `route-fault` for a bug in this route, or `too-early` if other routes must run first. */
export type OutageCheck = Outcome | 'route-fault' | 'too-early';

export async function checkForOutage(suspects: FailedRequest[], context: OutageContext): Promise<OutageCheck> {
  for (const [api, failed] of Map.groupBy(suspects, (request) => request.api)) {
    const probes = context.history.probesFor(context.task.job, api, failed);
    const check = (await askProbes(probes, api, context)) ?? judgeWithoutProbe(api, failed, context);
    if (check !== 'route-fault') return check;
  }
  return 'route-fault';
}

/** Reruns jobs that worked earlier, to see whether `api` now fails for them too. Undefined if none could be checked. */
async function askProbes(probes: Job[], api: string, { task, probe }: OutageContext): Promise<OutageCheck | undefined> {
  let outage: Outcome | undefined;
  for (const job of probes) {
    const outcome = await probe(job);
    if (outcome.kind === 'incident' || outcome.kind === 'fatal') return outcome;
    if (outcome.kind !== 'checked') continue;
    const failed = failedRequestsOf(outcome).filter((request) => request.api === api || isThePage(request, outcome));
    if (failed.length === 0) return 'route-fault';
    const detail = `${job.subject.name} worked before, and now fails too: ${failed[0]?.endpoint} answers ${failed[0]?.status || 'nothing'}.`;
    outage ??= outageOf(failed, detail, task);
  }
  return outage;
}

function judgeWithoutProbe(api: string, failed: FailedRequest[], context: OutageContext): OutageCheck {
  const { task, traffic, history, canSetAside } = context;
  const failing = new Set(failed.map(({ endpoint }) => endpoint));
  if (traffic.working.some((request) => request.api === api && !failing.has(request.endpoint))) return 'route-fault';
  if (canSetAside) return 'too-early';
  // Another working endpoint rules out an outage, except for flows: they are never rerun, so it may be outdated.
  if (!hasSteps(task.job.subject) && history.hasOtherWorkingEndpoint(api, failed)) return 'route-fault';

  // The app's health check has just passed, so a gateway error for a page or a static file affects only that URL.
  const suggestsOutage = ({ status }: FailedRequest): boolean =>
    (isGatewayError(status) && !isFileApi(api)) || status === 429 || (status === 401 && task.signIn?.kind === 'unable');
  const [first] = failed;
  const detail = `${first?.endpoint} answers ${first?.status}, and no other request to that API ${hasSteps(task.job.subject) ? 'works' : 'has worked'}.`;
  return failed.every(suggestsOutage) ? outageOf(failed, detail, task) : 'route-fault';
}

function outageOf(failed: FailedRequest[], detail: string, { signIn }: Task): Outcome {
  const isSessionOver = signIn?.kind === 'unable' && failed.some(({ status }) => status === 401);
  if (isSessionOver) return { kind: 'locked-out', detail: signIn.detail };
  return { kind: 'incident', cause: 'backend-down', detail, resetsAt: retryTime(failed, Date.now()) };
}

// Whether the failed request is for the page itself. Such a page never calls the API, but still indicates an outage.
function isThePage({ api, status }: FailedRequest, { checks }: OutcomeOf<'checked'>): boolean {
  return isFileApi(api) && status === checks.httpStatus;
}
