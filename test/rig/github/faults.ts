// Trouble that a test can order with `failNext`. `carryOut` does what was asked, and gives the usual answer.
import { failure } from './operations.ts';

const SECONDARY = 'You have exceeded a secondary rate limit. Please wait a few minutes before you try again.';

export const faults = {
  primaryLimit: (resetsInSeconds: number) => () => ({
    ...failure(403, 'API rate limit exceeded for installation ID 1.'),
    headers: {
      'x-ratelimit-remaining': '0',
      'x-ratelimit-reset': `${Math.floor(Date.now() / 1000) + resetsInSeconds}`,
    },
  }),
  /** GitHub does not always say how long. */
  secondaryLimit:
    (retryAfter?: number, status = 403) =>
    () => ({ ...failure(status, SECONDARY), headers: retryAfter === undefined ? {} : { 'retry-after': retryAfter } }),
  error:
    (status = 502, message = 'Server Error') =>
    () =>
      failure(status, message),
  /** The request is carried out, and its answer is lost. */
  errorAfterwards: () => (carryOut) => {
    carryOut();
    return failure(502, 'Server Error');
  },
  silence: () => () => new Promise(() => {}),
  /** The answer breaks off half way. */
  cutOff: () => (carryOut) => ({ ...carryOut(), isCutOff: true }),
};
