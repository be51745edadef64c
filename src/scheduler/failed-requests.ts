import { routeUrl } from '../config/routes.ts';
import type { Job } from '../results/job.ts';
import type { FailedRequest, Outcome, OutcomeOf } from '../results/outcome.ts';
import { NO_TRAFFIC, signInOutage } from '../results/outcome.ts';
import { hasSteps } from '../results/subject.ts';
import { isGatewayError } from '../results/traffic.ts';
import type { Assignment, Next, SchedulerParts } from './assignment.ts';
import { attemptAlone } from './assignment.ts';
import type { Decision } from './decide-next.ts';
import { checkForOutage } from './outage.ts';
import { candidates } from './probes.ts';
import { canProbe, confirmationKey, newTask } from './task.ts';

/** Finds out whether a job's failed requests are part of an outage, and acts on the answer. */
export async function handleFailedRequests(
  decision: Decision & { do: 'check-for-outage' },
  { task, worker }: Assignment,
  parts: SchedulerParts,
): Promise<Next> {
  const { context, queue, verdicts } = parts;
  const { verdict, suspects } = decision;
  const probe = async (job: Job): Promise<Outcome> => {
    const outcome = await attemptAlone({ task: newTask(job), worker }, parts);
    if (outcome.kind !== 'signed-out') return outcome;
    const outage = signInOutage(await worker.signIn(job, { discardSession: false }));
    return outage ?? attemptAlone({ task: newTask(job), worker }, parts);
  };
  // --bail should end at the first failure. Only a gateway error is so likely to be an outage that other routes go first.
  const isWorthWaiting = !context.bail || suspects.some(({ status }) => isGatewayError(status));
  const canSetAside = isWorthWaiting && !task.wasSetAside && queue.hasUntried;
  const outage = canSetAside ? undefined : await outageOfWholeApp(task.job, suspects, parts);
  if (outage) return outage;
  const isClearlyRouteFault = await failsAloneOverHttp(task.job, verdict, parts);
  const evidence = { task, traffic: verdict.traffic ?? NO_TRAFFIC, history: verdicts.apis, canSetAside, probe };
  const check = isClearlyRouteFault ? 'route-fault' : await checkForOutage(suspects, evidence);
  if (check === 'too-early') {
    queue.setAside(task);
    return 'done';
  }
  if (check !== 'route-fault') return check;

  for (const request of suspects) task.confirmed.add(confirmationKey(request));
  task.confirmations++;
  // An outage may have ended just before the probe, so the failure has to show once more.
  return isClearlyRouteFault ? verdict : 'again';
}

/**
 * A flow changes data, so it is never run again just to see whether the app works. If the sweep has no route to try
 * either, a plain request for another address shows whether the whole app answers with server errors.
 */
async function outageOfWholeApp(
  job: Job,
  failed: FailedRequest[],
  parts: SchedulerParts,
): Promise<Outcome | undefined> {
  const { settings, sweep, recovery } = parts.context;
  const serverError = failed.find(({ status }) => status >= 500);
  const hasTriedRoute = [...sweep.jobs.values()].some((other) => canProbe(other) && sweep.results.has(other.id));
  if (!hasSteps(job.subject) || !serverError || hasTriedRoute) return undefined;

  const home = routeUrl(settings.appUrl, '/');
  const isHomeFailing = failed.some(({ endpoint }) => endpoint === home);
  const other = isHomeFailing ? routeUrl(settings.appUrl, '/claude-runner-health-check') : home;
  const status = await recovery.statusOf(other, parts.control.signal);
  if (status < 500) return undefined;
  const detail = `${serverError.endpoint} answers ${serverError.status}, and ${other} answers ${status} too.`;
  return { kind: 'incident', cause: 'backend-down', detail };
}

/** Whether a plain HTTP request gets the same error for this page, but not for another. That saves paying claude for probes. */
async function failsAloneOverHttp(job: Job, { checks }: OutcomeOf<'checked'>, parts: SchedulerParts): Promise<boolean> {
  const { context, control } = parts;
  const driver = context.driverFor(job);
  const { httpStatus = 0 } = checks;
  if (!driver.quickStatus || httpStatus < 400 || httpStatus === 401) return false;
  const [other] = candidates('any', job, context.sweep);
  const ofOther = other ? await driver.quickStatus(other, control.signal) : 200;
  return ofOther > 0 && ofOther !== httpStatus && (await driver.quickStatus(job, control.signal)) === httpStatus;
}
