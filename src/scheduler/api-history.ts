import type { Job } from '../results/job.ts';
import type { FailedRequest, Outcome } from '../results/outcome.ts';
import { failedRequestsOf } from '../results/outcome.ts';
import { fileRequest } from '../results/traffic.ts';
import { canProbe, type Verdict } from './task.ts';

/** How many working routes to reopen to detect an outage. With only one, its own bug would look like an outage. */
const PROBES = 2;
const KEPT_FOR_EACH = 8;

/** Tracks which API requests have worked for which jobs in this run, and which failures are known not to be outages. */
export class ApiHistory {
  /** For each API and each endpoint, the latest jobs whose requests to it succeeded. */
  readonly #workedFor = new Map<string, Job[]>();
  readonly #workingEndpoints = new Map<string, Set<string>>();
  readonly #confirmed = new Set<string>();

  /** `passedBefore` are the jobs that passed before this sweep resumed. Only their page requests are known to work. */
  constructor(passedBefore: Job[], appUrl: string) {
    for (const job of passedBefore) this.#addUser(fileRequest(appUrl).api, job);
  }

  addAttempt(outcome: Outcome): void {
    for (const { api, endpoint } of (outcome.kind === 'checked' && outcome.traffic?.working) || []) {
      this.#workingEndpoints.getOrInsert(api, new Set()).add(endpoint);
    }
  }

  addVerdict(job: Job, verdict: Verdict): void {
    for (const request of failedRequestsOf(verdict)) this.#confirmed.add(keyOfRequest(job, request));
    // A job that failed for another reason, such as a script error, still shows that its requests work.
    const used =
      (verdict.kind === 'checked' && failedRequestsOf(verdict).length === 0 && verdict.traffic?.working) || [];
    for (const name of new Set(used.flatMap(({ api, endpoint }) => [api, endpoint]))) this.#addUser(name, job);
  }

  /** Whether the same request has already failed in the same way for another job, outside any outage. */
  isConfirmed(job: Job, request: FailedRequest): boolean {
    return this.#confirmed.has(keyOfRequest(job, request));
  }

  /** Earlier jobs to rerun to detect an outage: ones for which the failing endpoints, or else their API, worked. */
  probesFor(job: Job, api: string, failed: FailedRequest[]): Job[] {
    const usersOf = (name: string): Job[] => (this.#workedFor.get(name) ?? []).filter(({ id }) => id !== job.id);
    const ofEndpoints = failed.flatMap(({ endpoint }) => usersOf(endpoint));
    const users = [...new Set(ofEndpoints.length > 0 ? ofEndpoints : usersOf(api))];
    const ofRole = users.filter(({ role }) => role === job.role);
    return (ofRole.length > 0 ? ofRole : users).slice(0, PROBES);
  }

  hasOtherWorkingEndpoint(api: string, failed: FailedRequest[]): boolean {
    const failing = new Set(failed.map(({ endpoint }) => endpoint));
    return !(this.#workingEndpoints.get(api) ?? new Set()).isSubsetOf(failing);
  }

  #addUser(name: string, job: Job): void {
    if (canProbe(job)) this.#workedFor.set(name, [job, ...(this.#workedFor.get(name) ?? [])].slice(0, KEPT_FOR_EACH));
  }
}

function keyOfRequest({ role }: Job, { signature, status }: FailedRequest): string {
  return JSON.stringify([role, signature, status]);
}
