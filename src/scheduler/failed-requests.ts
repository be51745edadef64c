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

/** Finds out whether a job's failed requests come from an outage or a bug of its route, and returns the next step. */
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
  // `--bail` should end at the first failure, so only a gateway error, which suggests an outage, postpones the job.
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
  // An outage may have ended just before the other route was tried, so the job has to fail once more to count.
  return isClearlyRouteFault ? verdict : 'again';
}

/**
 * Detects an outage for a flow that got HTTP 5xx, when the sweep has no finished route to reopen. Flows change data and
 * are never rerun as a test, so this sends a plain request to another URL, to see if that gets 5xx too.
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

/** Whether a plain HTTP request gets this page's error status too, but not on another page. Saves claude's cost. */
async function failsAloneOverHttp(job: Job, { checks }: OutcomeOf<'checked'>, parts: SchedulerParts): Promise<boolean> {
  const { context, control } = parts;
  const driver = context.driverFor(job);
  const { httpStatus = 0 } = checks;
  if (!driver.quickStatus || httpStatus < 400 || httpStatus === 401) return false;
  const [other] = candidates('any', job, context.sweep);
  const ofOther = other ? await driver.quickStatus(other, control.signal) : 200;
  return ofOther > 0 && ofOther !== httpStatus && (await driver.quickStatus(job, control.signal)) === httpStatus;
}
