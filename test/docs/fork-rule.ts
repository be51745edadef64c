import { parse } from 'yaml';

/** A fork cannot push, and GitHub gives a fork's `pull_request` run no secrets and a read-only token. */
const SAFE_EVENTS = ['push', 'pull_request'];

/**
 * The jobs that could give a fork's code secrets or a writable token. On any other event than the safe ones, a job that
 * checks out code has to depend on a job that names the commit and its repository, run only if that repository is this
 * one, and check out that commit. A reusable workflow is judged through each of its callers.
 */
export function jobsOpenToForks(workflows): string[] {
  const byPath = new Map(workflows.map(({ path, text }) => [`./${path}`, parse(text)]));
  return workflows.flatMap(({ file, path }) => {
    const { on, jobs } = byPath.get(`./${path}`);
    const events = typeof on === 'string' ? [on] : Array.isArray(on) ? on : Object.keys(on);
    if (events.every((event) => SAFE_EVENTS.includes(event) || event === 'workflow_call')) return [];
    return Object.entries(jobs)
      .filter(([, job]) => refsCheckedOut(job, byPath).some((ref) => !isOwnCommit(ref, job)))
      .map(([id]) => `${file}: ${id}`);
  });
}

/** A script may fetch code in ways that cannot be read here, so a job with scripts and no checkout has an unknown ref. */
function refsCheckedOut(job, byPath): string[] {
  if (job.uses) {
    const called = byPath.get(job.uses);
    if (!called) return ['unknown'];
    return Object.values(called.jobs)
      .flatMap((inner) => refsCheckedOut(inner, byPath))
      .map((ref) => ref.replace(/^\$\{\{ inputs\.(\w+) }}$/, (_, input) => job.with?.[input]));
  }
  const checkouts = job.steps.filter(({ uses }) => uses?.startsWith('actions/checkout@'));
  if (checkouts.length === 0 && job.steps.some(({ run }) => run)) return ['unknown'];
  return checkouts.map((step) => step.with?.ref ?? "the event's commit");
}

function isOwnCommit(ref: string, job): boolean {
  const finder = /^\$\{\{ needs\.(\w+)\.outputs\.sha }}$/.exec(ref)?.[1];
  return finder !== undefined && job.if === `needs.${finder}.outputs.repo == github.repository`;
}
