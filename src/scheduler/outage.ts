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
  /** What the task's attempt asked of the app. */
  traffic: Traffic;
  history: ApiHistory;
  /** Whether the task could wait for other jobs to show how the app is doing. */
  canSetAside: boolean;
  /** Tries a job, and records no result. */
  probe(job: Job): Promise<Outcome>;
}

/** An outcome says what the attempt really met. Otherwise the failed requests are the route's own, or it is too early to tell. */
export type OutageCheck = Outcome | 'own' | 'too-early';

export async function checkForOutage(suspects: FailedRequest[], context: OutageContext): Promise<OutageCheck> {
  for (const [api, failed] of Map.groupBy(suspects, (request) => request.api)) {
    const probes = context.history.probesFor(context.task.job, api, failed);
    const check = (await askProbes(probes, api, context)) ?? judgeWithoutProbe(api, failed, context);
    if (check !== 'own') return check;
  }
  return 'own';
}

/** Undefined if no probe gave a verdict. */
async function askProbes(probes: Job[], api: string, { task, probe }: OutageContext): Promise<OutageCheck | undefined> {
  let outage: Outcome | undefined;
  for (const job of probes) {
    const outcome = await probe(job);
    if (outcome.kind === 'incident' || outcome.kind === 'fatal') return outcome;
    if (outcome.kind !== 'checked') continue;
    const failed = failedRequestsOf(outcome).filter((request) => request.api === api || isThePage(request, outcome));
    if (failed.length === 0) return 'own';
    const detail = `${job.subject.name} worked before, and now fails too: ${failed[0]?.endpoint} answers ${failed[0]?.status || 'nothing'}.`;
    outage ??= outageOf(failed, detail, task);
  }
  return outage;
}

function judgeWithoutProbe(api: string, failed: FailedRequest[], context: OutageContext): OutageCheck {
  const { task, traffic, history, canSetAside } = context;
  const failing = new Set(failed.map(({ endpoint }) => endpoint));
  if (traffic.working.some((request) => request.api === api && !failing.has(request.endpoint))) return 'own';
  if (canSetAside) return 'too-early';
  // What worked for another flow cannot be tried again, and so says nothing about now.
  if (!hasSteps(task.job.subject) && history.hasOtherWorkingEndpoint(api, failed)) return 'own';

  // The health check has just found some page up, so a gateway error for a page or a file is that address's own.
  const suggestsOutage = ({ status }: FailedRequest): boolean =>
    (isGatewayError(status) && !isFileApi(api)) || status === 429 || (status === 401 && task.signIn?.kind === 'unable');
  const [first] = failed;
  const detail = `${first?.endpoint} answers ${first?.status}, and nothing else there ${hasSteps(task.job.subject) ? 'works' : 'has worked'}.`;
  return failed.every(suggestsOutage) ? outageOf(failed, detail, task) : 'own';
}

function outageOf(failed: FailedRequest[], detail: string, { signIn }: Task): Outcome {
  const isSessionOver = signIn?.kind === 'unable' && failed.some(({ status }) => status === 401);
  if (isSessionOver) return { kind: 'locked-out', detail: signIn.detail };
  return { kind: 'incident', cause: 'backend-down', detail, resetsAt: retryTime(failed, Date.now()) };
}

// A probe whose page is down never gets to ask the API.
function isThePage({ api, status }: FailedRequest, { checks }: OutcomeOf<'checked'>): boolean {
  return isFileApi(api) && status === checks.httpStatus;
}
