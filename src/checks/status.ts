import { checksOfRoute } from '../config/page-checks.ts';
import type { Config } from '../config/resolve.ts';
import type { Route } from '../config/schema.ts';
import type { Failure } from '../results/failure.ts';
import type { PageCheck } from './page-check.ts';

export const check: PageCheck = {
  run: ({ httpStatus, route, config }) =>
    statusFailures(httpStatus, route, config).map((failure) => ({ ...failure, hidesOtherFaults: true })),
};

/** The failures for a route's HTTP status. Every driver calls this, with or without the other page checks. */
export function statusFailures(status: number, route: Route, { pageChecks }: Config): Failure[] {
  const { expectStatus } = route;
  const isRight = expectStatus ? status === expectStatus : !checksOfRoute(pageChecks, route).status || status < 400;
  if (isRight) return [];
  const key = expectStatus ? `HTTP ${status}, where ${expectStatus} was expected` : `HTTP ${status}`;
  const kind =
    status === 502 || status === 503 ? 'network' : status === 408 || status === 504 ? 'timeout' : 'assertion';
  return [{ check: 'status', kind, key, message: key, isGeneric: true, retryable: kind !== 'assertion' || undefined }];
}
