import type { Job } from '../results/job.ts';
import type { FailedRequest, Outcome } from '../results/outcome.ts';
import { failedRequestsOf } from '../results/outcome.ts';
import { fileRequest } from '../results/traffic.ts';
import type { Verdict } from './decide-next.ts';
import { canProbe } from './task.ts';

/** Two routes are tried, so that one that has broken for a reason of its own is not taken for an outage. */
const PROBES = 2;
const KEPT_FOR_EACH = 8;

/** What this run has seen of the app's APIs: which jobs each has worked for, and which requests fail with no outage. */
export class ApiHistory {
  /** An API or an endpoint -> the latest jobs for which it worked. */
  readonly #workedFor = new Map<string, Job[]>();
  readonly #workingEndpoints = new Map<string, Set<string>>();
  readonly #confirmed = new Set<string>();

  /** `passedBefore` are the jobs that passed in earlier runs of this sweep. All that is known of them is their page. */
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
    // A job that failed for another reason, such as a script error, shows just as well that its requests work.
    const used =
      (verdict.kind === 'checked' && failedRequestsOf(verdict).length === 0 && verdict.traffic?.working) || [];
    for (const name of new Set(used.flatMap(({ api, endpoint }) => [api, endpoint]))) this.#addUser(name, job);
  }

  /** Whether this very request has failed in the same way for another job, and was no outage then. */
  isConfirmed(job: Job, request: FailedRequest): boolean {
    return this.#confirmed.has(keyOfRequest(job, request));
  }

  /** Jobs whose requests worked, and that use what `failed` asked for: the same endpoints, or else the same API. */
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
