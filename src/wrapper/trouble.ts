import type { Outcome } from '../results/driver.ts';
import type { IncidentCause, Job } from '../results/events.ts';
import type { Repair } from '../results/recovery.ts';
import { sleep } from '../system/waiting.ts';
import { backendTrouble, controlWorks } from './controls.ts';
import type { Step } from './decide-next.ts';
import type { Run } from './run.ts';
import { newTask, type Task } from './task.ts';
import type { Worker } from './worker.ts';

export interface Case {
  task: Task;
  worker: Worker;
}

/** Deals with trouble while no other route is in flight, so that an outage is one incident and blame is certain. */
export class Troubleshooter {
  #incident?: { cause: IncidentCause; resolution?: string };

  constructor(private readonly run: Run) {}

  /** Gets the app, and the user's Chrome, ready for the first route. */
  async prepare(): Promise<void> {
    const { recovery, record, config } = this.run.parts;
    const health = await recovery.probeApp(this.run.watch.signal);
    if (!health.up) {
      this.#begin('app-down', health.detail);
      this.#insistOn(await recovery.reviveApp({ force: false }, this.run.watch.signal));
      this.close(true);
    }
    if (config.driver === 'direct') return;
    const { repaired, detail } = await recovery.reviveBrowser({ force: false }, this.run.watch.signal);
    record({ type: 'note', level: repaired ? 'detail' : 'warning', text: detail });
  }

  /** Sees a task through to its result, or until it has to stay pending. Without an outcome it begins with an attempt. */
  async seeThrough(it: Case, first?: Outcome): Promise<void> {
    if (this.run.parts.sweep.parked.has(it.task.job.role)) return;
    let outcome = first ?? (await this.#attempt(it));
    while (true) {
      const step = this.run.decide(it.task, outcome);
      it.task.outcomes.push(outcome);
      if (outcome.kind === 'incident') this.#begin(outcome.cause, outcome.detail);
      if (outcome.kind === 'signed-out' && it.task.job.role) {
        this.#begin(
          'signed-out',
          `${it.task.job.route} asked for a sign-in, at ${outcome.landedOn}.`,
          it.task.job.role,
        );
      }
      const next = await this.#carryOut(step, it);
      if (next === 'done') return this.close(true);
      if (next !== 'again') it.task.outcomes.pop();
      outcome = next === 'again' ? await this.#attempt(it) : next;
    }
  }

  /** Ends the open incident, if there is one. */
  close(repaired: boolean, detail: string = this.#incident?.resolution ?? 'It passed by itself.'): void {
    if (this.#incident) this.run.parts.record({ type: 'incident-ended', repaired, detail });
    this.#incident = undefined;
  }

  /** An outcome says what the latest one really was. */
  async #carryOut(step: Step, it: Case): Promise<'again' | 'done' | Outcome> {
    const { run } = this;
    const { task, worker } = it;
    const tryOther = (job: Job): Promise<Outcome> => this.#attempt({ task: newTask(job), worker });
    switch (step.do) {
      case 'record':
        if (step.verdict.kind === 'unaudited' && /crashed|signed-out/.test(step.verdict.reason))
          this.#resolve(`${task.job.route} is skipped.`);
        run.finish(task, step.verdict);
        return 'done';
      case 'retry':
        return 'again';
      case 'confirm': {
        const detail = step.suspicion === 'outage' && (await backendTrouble(task.job, run.parts.sweep, tryOther));
        if (detail) return { kind: 'incident', cause: 'backend-down', detail };
        await worker.signIn(task.job);
        return 'again';
      }
      case 'sign-in':
        if (task.signIn) await sleep(run.parts.config.delayAuthRetry, run.watch.signal);
        task.signIn = await worker.signIn(task.job);
        if (task.signIn.kind === 'signed-in') this.#resolve(`Signed in as ${task.job.role}.`);
        return 'again';
      case 'repair':
        await this.#repair(step.what);
        return this.#carryOut(step.next, it);
      case 'recover':
        await this.#recover(task);
        return 'done';
      case 'wait':
        await this.#wait(step.until, task);
        return 'again';
      case 'control': {
        const works = await controlWorks(step.route, task.job, run.parts.sweep, tryOther);
        run.hasSeenPanel ||= works;
        return this.#carryOut(works ? step.ifWorks : step.otherwise, it);
      }
      case 'park':
        this.close(false, step.detail);
        run.park(task.job.role, step.detail);
        return 'done';
      case 'halt':
        if (step.reopen) run.reopen(step.reopen, step.detail);
        return this.#halt(step.detail);
    }
  }

  async #attempt({ task, worker }: Case): Promise<Outcome> {
    await worker.rest();
    await this.run.untilClear();
    return worker.attempt(task);
  }

  async #repair(what: 'app' | 'browser' | 'extension'): Promise<void> {
    const { recovery, driver, config } = this.run.parts;
    const { signal } = this.run.watch;
    if (what === 'app') return this.#insistOn(await recovery.reviveApp({ force: false }, signal));

    await driver.reset();
    if (config.driver === 'direct') return this.#resolve('Chrome was started again.');
    // Only the next attempt can tell whether the extension is back.
    this.#resolve((await recovery.reviveBrowser({ force: what === 'extension' }, signal)).detail);
    await sleep(config.delayAfterCrash, signal);
  }

  async #recover(task: Task): Promise<void> {
    const { recovery, config } = this.run.parts;
    const why = `${config.maxConsecutiveCrashes} routes in a row crashed.`;
    this.#begin('crashes', why);
    this.run.putBack({ ...task, outcomes: [] });
    this.run.reopen('crashes', why);
    this.run.hasRecovered = true;
    const app = await recovery.reviveApp({ force: true }, this.run.watch.signal);
    this.#insistOn(app);
    await this.#repair('extension');
    this.#resolve(`${app.detail} ${this.#incident?.resolution}`);
  }

  async #wait(until: number, task: Task): Promise<void> {
    const { record } = this.run.parts;
    const latest = task.outcomes.at(-1);
    if (latest?.kind !== 'incident' || until <= Date.now()) return;
    record({ type: 'waiting', cause: latest.cause, until, detail: latest.detail });
    task.waitedMs += until - Date.now();
    // By the wall clock: a timer stands still while the machine sleeps.
    while (Date.now() < until) await sleep(Math.min(until - Date.now(), 1000), this.run.watch.signal);
    record({ type: 'continued' });
    this.#resolve('It was waited out.');
  }

  #begin(cause: IncidentCause, detail: string, role?: string): void {
    if (this.#incident?.cause === cause) return;
    this.close(true);
    this.#incident = { cause };
    this.run.parts.record({ type: 'incident-started', cause, detail, role });
  }

  #resolve(resolution: string): void {
    if (this.#incident) this.#incident.resolution = resolution;
  }

  #insistOn({ repaired, detail }: Repair): void {
    if (!repaired) this.#halt(detail);
    this.#resolve(detail);
  }

  #halt(detail: string): never {
    this.run.watch.endWith('halted', detail);
    throw this.run.watch.signal.reason;
  }
}
