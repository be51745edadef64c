import type { Job } from '../results/job.ts';
import type { Task } from './task.ts';
import { newTask } from './task.ts';

/** The tasks that a run has still to do, in order. */
export class JobQueue {
  /** The next task is the last. */
  #tasks: Task[];

  constructor(jobs: Job[]) {
    this.#tasks = jobs.map(newTask).reverse();
  }

  get next(): Task | undefined {
    return this.#tasks.at(-1);
  }

  /** Whether any task is left that has yet to show how the app is doing. */
  get hasUntried(): boolean {
    return this.#tasks.some(({ job, wasSetAside }) => !wasSetAside && !job.hasSideEffects);
  }

  take(): Task | undefined {
    return this.#tasks.pop();
  }

  putFirst(...tasks: Task[]): void {
    this.#tasks.push(...tasks.reverse());
  }

  /** After all the others, but before those with side effects. */
  setAside(task: Task): void {
    const position = this.#tasks.findIndex(({ job }) => !job.hasSideEffects);
    this.#tasks.splice(position < 0 ? this.#tasks.length : position, 0, { ...task, wasSetAside: true });
  }

  dropRole(role: string): void {
    this.#tasks = this.#tasks.filter(({ job }) => job.role !== role);
  }
}
