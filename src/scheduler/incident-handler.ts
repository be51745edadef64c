import type { Job } from '../results/job.ts';
import type { Outcome, OutcomeOf } from '../results/outcome.ts';
import { failedRequestsOf, signInOutage } from '../results/outcome.ts';
import { sleep } from '../system/waiting.ts';
import type { Assignment, Next, SchedulerParts } from './assignment.ts';
import { attemptAlone } from './assignment.ts';
import type { Decision } from './decide-next.ts';
import { handleFailedRequests } from './failed-requests.ts';
import { anotherRouteWorks } from './probes.ts';
import type { Task } from './task.ts';
import { newTask } from './task.ts';

/** Carries out the scheduler's decisions while no other job runs, so that an outage becomes one incident with a clear cause. */
export class IncidentHandler {
  constructor(private readonly parts: SchedulerParts) {}

  /** Starts the app if it is down, and prepares the browser for the first job. */
  async prepare(first: Job): Promise<void> {
    const { context, control, incidents } = this.parts;
    const health = await context.recovery.probeApp(control.signal);
    if (!health.up) {
      incidents.begin('app-down', health.detail);
      await this.#restoreApp({ force: false });
      incidents.end(true);
    }
    const browser = await context.driverFor(first).prepare?.(control.signal);
    if (browser) context.record({ type: 'note', level: browser.isUp ? 'detail' : 'warning', text: browser.detail });
  }

  /** Retries and recovers until the task has a result or is requeued. `first` is the outcome of an earlier attempt. */
  async handle(assignment: Assignment, first?: Outcome): Promise<void> {
    const { context, verdicts, incidents } = this.parts;
    const { task } = assignment;
    const { role } = task.job;
    const route = task.job.subject.name;
    if (context.sweep.parked.has(role)) return;
    let outcome = first ?? (await attemptAlone(assignment, this.parts));
    while (true) {
      const decision = verdicts.decide(task, outcome);
      task.outcomes.push(outcome);
      if (outcome.kind === 'incident') this.#onIncident(task, outcome);
      if (outcome.kind === 'signed-out' && role) {
        incidents.begin('signed-out', `${route} asked for a sign-in, at ${outcome.landedOn}.`, role);
      }
      const next = await this.#carryOut(decision, assignment);
      if (next === 'done') return incidents.end(true);
      if (next !== 'again') task.outcomes.pop();
      outcome = next === 'again' ? await attemptAlone(assignment, this.parts) : next;
    }
  }

  async #carryOut(decision: Decision, assignment: Assignment): Promise<Next> {
    const { context, verdicts, incidents, control } = this.parts;
    const { task, worker } = assignment;
    switch (decision.do) {
      case 'record':
        if (decision.verdict.kind === 'skipped' && /crashed|signed-out/.test(decision.verdict.reason)) {
          incidents.resolve(`${task.job.subject.name} is skipped.`);
        }
        verdicts.record(task, decision.verdict);
        return 'done';
      case 'retry':
        if (decision.usesRetry) task.retriesUsed++;
        return 'again';
      case 'confirm':
        if (decision.usesRetry) task.retriesUsed++;
        else task.isConfirming = true;
        return 'again';
      case 'treat-as':
        return decision.outcome;
      case 'check-for-outage':
        return handleFailedRequests(decision, assignment, this.parts);
      case 'renew-session':
        return this.#renewSession(assignment);
      case 'sign-in':
        if (task.signIn) await sleep(context.settings.delayAuthRetry, control.signal);
        task.signIn = await worker.signIn(task.job, { discardSession: false });
        if (task.signIn.kind === 'signed-in') incidents.resolve(`Signed in as ${task.job.role}.`);
        return signInOutage(task.signIn) ?? 'again';
      case 'restart':
        if (decision.what === 'app') await this.#restoreApp({ force: false });
        else incidents.resolve(await this.#restoreBrowser(task.job, { force: decision.what === 'extension' }));
        return this.#carryOut(decision.next, assignment);
      case 'recover':
        await this.#recover(task);
        return 'done';
      case 'wait':
        await this.#wait(decision.until, task);
        return 'again';
      case 'probe': {
        const works = await anotherRouteWorks(decision.route, task.job, context.sweep, (job) =>
          attemptAlone({ task: newTask(job), worker }, this.parts),
        );
        if (works) verdicts.streaks.noteWorkingSetup();
        return this.#carryOut(works ? decision.ifWorks : decision.otherwise, assignment);
      }
      case 'park':
        incidents.end(false, decision.detail);
        verdicts.park(task.job.role, decision.detail);
        return 'done';
      case 'halt':
        if (decision.reopen) verdicts.reopen(decision.reopen, decision.detail);
        return this.#halt(decision.detail);
    }
  }

  #onIncident(task: Task, { cause, detail }: OutcomeOf<'incident'>): void {
    this.parts.incidents.begin(cause, detail);
    if (cause === 'rate-limited') this.parts.pace.slowDown();
    // The job's earlier failed requests may have been the start of this incident, so they are forgotten.
    Object.assign(task, { confirmed: new Set(), confirmations: 0, hasRenewedSession: false, isConfirming: false });
    task.outcomes = task.outcomes.filter((outcome) => failedRequestsOf(outcome).length === 0);
  }

  async #renewSession({ task, worker }: Assignment): Promise<Next> {
    const { incidents } = this.parts;
    const { role } = task.job;
    const route = task.job.subject.name;
    incidents.begin('signed-out', `${route} got a 401, so its session may have ended.`, role);
    task.signIn = await worker.signIn(task.job, { discardSession: true });
    if (task.signIn.kind === 'refused') return { kind: 'locked-out', detail: task.signIn.detail };
    if (task.signIn.kind === 'failed') return { kind: 'incident', cause: 'backend-down', detail: task.signIn.detail };
    if (task.signIn.kind === 'signed-in') incidents.resolve(`Signed in as ${role}.`);
    task.hasRenewedSession = true;
    task.outcomes.pop();
    return 'again';
  }

  async #recover(task: Task): Promise<void> {
    const { context, queue, verdicts, incidents } = this.parts;
    const why = `${context.settings.maxConsecutiveCrashes} routes in a row crashed.`;
    incidents.begin('crashes', why);
    queue.putFirst({ ...task, outcomes: [] });
    verdicts.reopen('crashes', why);
    verdicts.streaks.noteFullRecovery();
    const ofApp = await this.#restoreApp({ force: true });
    const ofBrowser = await this.#restoreBrowser(task.job, { force: true });
    incidents.resolve(`${ofApp} ${ofBrowser}`);
  }

  async #wait(until: number, task: Task): Promise<void> {
    const { context, control, incidents } = this.parts;
    const latest = task.outcomes.at(-1);
    if (latest?.kind !== 'incident' || until <= Date.now()) return;
    context.record({ type: 'waiting', cause: latest.cause, until, detail: latest.detail });
    task.waitedMs += until - Date.now();
    await control.waitUntil(until);
    context.record({ type: 'continued' });
    incidents.resolve('The runner waited until the outage or limit was over.');
  }

  /** Starts or restarts the app, and describes what was done. Halts the sweep if the app is still down. */
  async #restoreApp(options: { force: boolean }): Promise<string> {
    const { context, control, incidents } = this.parts;
    const { isUp, detail } = await context.recovery.restoreApp(options, control.signal);
    if (!isUp) this.#halt(detail);
    incidents.resolve(detail);
    return detail;
  }

  #restoreBrowser(job: Job, { force }: { force: boolean }): Promise<string> {
    const { context, control } = this.parts;
    return context.driverFor(job).restoreBrowser({ force, browser: job.browser }, control.signal);
  }

  #halt(detail: string): never {
    this.parts.control.endWith('halted', detail);
    throw this.parts.control.signal.reason;
  }
}
