import { type Failure, isError } from './failure.ts';
import { idsOf } from './finding-id.ts';
import type { JobResult } from './job.ts';
import type { Sweep } from './sweep.ts';

/** Adds what a review's comparison found on this job to the job's result. An intended difference becomes a warning. */
export function withDifferences(swept: JobResult, job: string, { compared, comparison }: Sweep): JobResult {
  const { failures: found = [], attachments = [], httpStatus } = compared.get(job) ?? {};
  const isIntended = (failure: Failure): boolean =>
    comparison?.intended.some(({ id }) => id === idsOf(failure)[0]) ?? false;
  const ownErrors = (swept.failures ?? []).filter(isError).map(({ message }) => message);
  // Both the comparison and a page check see a new console error. It is one finding, which one dismissal covers.
  const isReported = ({ difference }: Failure): boolean =>
    difference?.changes.some(({ after }) => ownErrors.includes(after ?? '')) ?? false;
  const differences = found
    .filter((failure) => !isReported(failure))
    .map((failure): Failure => (isIntended(failure) ? { ...failure, severity: 'warning' } : failure));
  if (differences.length === 0) return swept;

  // Both see a new HTTP 500 too. Here the difference is the one to keep, since the pages that link to this one share it.
  const isOfStatus = (failure: Failure): boolean =>
    isError(failure) && failure.key.startsWith(`access: HTTP ${httpStatus} on `);
  const result = swept.httpStatus === httpStatus && differences.some(isOfStatus) ? withoutStatusError(swept) : swept;
  const own = result.attachments ?? [];
  const joined = {
    ...result,
    failures: [...(result.failures ?? []), ...differences],
    attachments: [...own, ...attachments.filter(({ name }) => !own.some((one) => one.name === name))],
  };
  const errors = differences.filter(isError).map(({ message }) => message);
  if (errors.length === 0) return joined;
  return {
    ...joined,
    status: 'failed',
    reason: undefined,
    incomplete: result.incomplete || result.status === 'skipped' || undefined,
    failCount: result.failCount + errors.length,
    errors: [...result.errors, ...errors],
    flaky: undefined,
    firstError: undefined,
  };
}

function withoutStatusError(result: JobResult): JobResult {
  const error = result.failures?.find(({ check }) => check === 'status');
  if (!error) return result;
  return {
    ...result,
    failures: result.failures?.filter((one) => one !== error),
    failCount: result.failCount - 1,
    errors: result.errors.filter((message) => message !== error.message),
  };
}
