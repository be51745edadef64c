// A failure is an outage if a route that worked a moment ago now fails too. To find out, that route is opened again.
// The failed requests themselves are never repeated, as they may be writes.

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
  /** Whether the task could wait for other jobs to show how the app is doing. */
  canSetAside: boolean;
  /** Runs a job without recording a result. */
  probe(job: Job): Promise<Outcome>;
}

/** An outcome describes the outage. `too-early` means that other routes have to run before anyone can tell. */
export type OutageCheck = Outcome | 'route-fault' | 'too-early';

export async function checkForOutage(suspects: FailedRequest[], context: OutageContext): Promise<OutageCheck> {
  for (const [api, failed] of Map.groupBy(suspects, (request) => request.api)) {
    const probes = context.history.probesFor(context.task.job, api, failed);
    const check = (await askProbes(probes, api, context)) ?? judgeWithoutProbe(api, failed, context);
    if (check !== 'route-fault') return check;
  }
  return 'route-fault';
}

/** Undefined if none of the probes could be checked. */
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
  // A flow cannot be run as a probe, so an endpoint that worked for an earlier flow says nothing about the present.
  if (!hasSteps(task.job.subject) && history.hasOtherWorkingEndpoint(api, failed)) return 'route-fault';

  // The health check has just passed, so a gateway error for a page or a file concerns only that address.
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

// If a probe's page is down, it never calls the API, so the failed page itself counts as a sign of the outage.
function isThePage({ api, status }: FailedRequest, { checks }: OutcomeOf<'checked'>): boolean {
  return isFileApi(api) && status === checks.httpStatus;
}
