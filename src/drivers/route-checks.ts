// Turns what the checks found on a route's page into the route's outcome.

import { basename } from 'node:path';
import type { PageVerdict } from '../checks/run-checks.ts';
import { statusFailures } from '../checks/status.ts';
import { enabledChecks } from '../config/page-checks.ts';
import type { Config } from '../config/resolve.ts';
import { routeOf } from '../config/routes.ts';
import type { Route } from '../config/schema.ts';
import { isError } from '../results/failure.ts';
import type { SkipReason } from '../results/job.ts';
import { type Checks, type Outcome, skipped } from '../results/outcome.ts';

/** The reason why some of a route's checks did not finish. */
export interface Unfinished {
  reason: SkipReason;
  detail: string;
}

/** Totals the page checks' results. If none ran (no `page`), the HTTP status can fail the route, but not pass it. */
export function countPageChecks(httpStatus: number, route: Route, config: Config, page?: PageVerdict): Checks {
  const ofStatus = statusFailures(httpStatus, route, config);
  const failures = page?.failures ?? ofStatus;
  return {
    passCount: page?.passCount ?? 0,
    failCount: failures.filter(isError).length,
    failures,
    incomplete: page?.incomplete || ofStatus.length > 0,
    pageChecks: page?.ran ?? enabledChecks(config.pageChecks, route).filter((name) => name === 'status'),
    httpStatus,
  };
}

/** The route's outcome. If some checks did not finish, a failure still counts, but a pass becomes a skip. */
export function outcomeOfChecks(checks: Checks, unfinished?: Unfinished): Outcome {
  if (!unfinished) return { kind: 'checked', checks };
  const { reason, detail } = unfinished;
  if (checks.failCount === 0) return skipped(reason, detail);
  return { kind: 'checked', checks: { ...checks, note: detail, incomplete: true }, lacksPanel: reason === 'no-panel' };
}

/** The skip reason for checks that stopped because the page reloaded or navigated to the URL `at`. */
export function endedByNavigation(at: string, route: Route, { appUrl, stateDir }: Config): Unfinished {
  const isReload = routeOf(appUrl, at) === route.path.split('?')[0];
  const detail = isReload
    ? `The page reloaded during its checks. A dev server that watches ${basename(stateDir)}/ reloads in a loop: have it ignore that folder, or move stateDir out of the project.`
    : `The tab went to ${at} before the checks had finished.`;
  return { reason: 'navigated', detail };
}
