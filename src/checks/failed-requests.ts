import type { Failure } from '../results/failure.ts';
import type { LogCheck } from './page-check.ts';

export const check: LogCheck = {
  run: ({ log, config }) =>
    log.requestErrors.map(({ method, url, how }) => {
      const { origin, pathname } = new URL(url);
      const address = origin === new URL(config.appUrl).origin ? pathname : origin + pathname;
      return { ...requestFailure(method, address, how), evidence: url };
    }),
};

export function requestFailure(method: string, address: string, how: string): Failure {
  const key = `Request failed: ${method} ${address} ${how}`;
  return { check: 'failedRequests', kind: 'network', retryable: true, message: key, key };
}
