import type { Job } from '../results/job.ts';
import { hasSteps } from '../results/subject.ts';
import type { Task } from './task.ts';
import { canProbe, newTask } from './task.ts';

/** The tasks that a run has still to do, in order. */
export class JobQueue {
  /** In reverse order: the next task is at the end. */
  #tasks: Task[];

  constructor(jobs: Job[]) {
    this.#tasks = jobs.map(newTask).reverse();
  }

  get next(): Task | undefined {
    return this.#tasks.at(-1);
  }

  /** Whether the queue has a route that has not run yet, and so could show whether the app is up. */
  get hasUntried(): boolean {
    return this.#tasks.some(({ job, wasSetAside }) => !wasSetAside && canProbe(job));
  }

  /** Dequeues the first task that may run beside `inFlight`. Flows, which change data, never overlap routes. */
  take(inFlight: Job[] = [], mustWait: (job: Job) => boolean = () => false): Task | undefined {
    const isOfNextKind = (job: Job): boolean => job.subject.kind === this.next?.job.subject.kind;
    if (!inFlight.every(isOfNextKind)) return undefined;
    const isFree = (job: Job): boolean => isOfNextKind(job) && !inFlight.some((other) => excludes(other, job));
    const position = this.#tasks.findLastIndex(({ job }) => isFree(job));
    const task = this.#tasks[position];
    return !task || mustWait(task.job) ? undefined : this.#tasks.splice(position, 1)[0];
  }

  putFirst(...tasks: Task[]): void {
    this.#tasks.push(...tasks.reverse());
  }

  /** Requeues the task after all other routes, but ahead of the jobs that change data. */
  setAside(task: Task): void {
    const position = this.#tasks.findIndex(({ job }) => canProbe(job));
    this.#tasks.splice(position < 0 ? this.#tasks.length : position, 0, { ...task, wasSetAside: true });
  }

  /** Requeues a flow that needs claude after the other flows, so that claude's usage limit cannot hold those up. */
  defer(task: Task): void {
    const position = this.#tasks.findIndex(({ job }) => job.subject.kind === task.job.subject.kind);
    this.#tasks.splice(position < 0 ? this.#tasks.length : position, 0, { ...task, wasDeferred: true });
  }

  dropRole(role: string): void {
    this.#tasks = this.#tasks.filter(({ job }) => job.role !== role);
  }
}

// Two jobs cannot run at once if they share a `lock`, or a flow and so its recording and list of rows to clean up.
function excludes(one: Job, other: Job): boolean {
  const isSameFlow = hasSteps(one.subject) && one.subject.name === other.subject.name;
  return isSameFlow || Boolean(one.runsAlone || other.runsAlone) || (one.lock !== undefined && one.lock === other.lock);
}
