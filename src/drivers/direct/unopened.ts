import { type PageSandbox, sandboxRefusal } from '../../browser/gate/sandbox.ts';
import { errorCodeIn, obstacleToOpening } from '../../browser/page/navigation.ts';
import type { Tab } from '../../browser/page/tab.ts';
import { requestFailure } from '../../checks/failed-requests.ts';
import { statusFailures } from '../../checks/status.ts';
import { hasPageChecks } from '../../config/page-checks.ts';
import type { Config } from '../../config/resolve.ts';
import type { Route } from '../../config/schema.ts';
import type { Outcome } from '../../results/outcome.ts';
import { skipped } from '../../results/outcome.ts';
import { fileRequest } from '../../results/traffic.ts';
import type { RouteAttempt } from '../driver.ts';

/** The outcome of a route whose page the browser could not load. `message` is Playwright's error message. */
export function outcomeOfUnopened(
  message: string,
  { tab, attempt, config, sandbox }: { tab: Tab; attempt: RouteAttempt; config: Config; sandbox: PageSandbox },
): Outcome {
  const { route, url } = attempt;
  const landedOn = tab.document?.url ?? url;
  const { origin, pathname } = new URL(landedOn);
  const refusal = sandboxRefusal(landedOn, sandbox);
  if (refusal) return outcomeOfFailedRequest(origin + pathname, refusal);
  const status = tab.document?.response?.status() ?? 0;
  if (origin !== new URL(url).origin) return { kind: 'signed-out', landedOn: origin };

  const obstacle = obstacleToOpening(message, route.path, config);
  // A server may send an HTTP error and then drop the connection. Report the HTTP error, not an outage.
  if (obstacle && (status < 400 || obstacle.kind !== 'incident')) return obstacle;
  if (/interrupted by another navigation/.test(message)) {
    return skipped('navigated', 'The tab went to another address before the page had loaded.');
  }
  if (status >= 400 || /ERR_INVALID_AUTH/.test(message)) return outcomeOfEmptyError(status || 401, route, config);
  if (/Download is starting|ERR_ABORTED/.test(message)) {
    return skipped('not-a-page', 'The route is a download, or answers with no page.');
  }
  const code = errorCodeIn(message);
  tab.log.note('network', `GET ${url} ${code}`);
  tab.log.traffic.failed.push({ ...fileRequest(url), signature: url, status: 0 });
  return outcomeOfFailedRequest(route.path, code);
}

function outcomeOfFailedRequest(address: string, how: string): Outcome {
  const failures = [requestFailure('GET', address, how)];
  return { kind: 'checked', checks: { passCount: 0, failCount: 1, failures, incomplete: true } };
}

// For an HTTP error with an empty body, Chrome shows its own error page, so only the status can be checked.
function outcomeOfEmptyError(httpStatus: number, route: Route, config: Config): Outcome {
  const failures = statusFailures(httpStatus, route, config);
  const isExpected = route.expectStatus === httpStatus && hasPageChecks(config.pageChecks, route);
  if (failures.length === 0 && !isExpected) {
    return skipped('not-a-page', `The route answers ${httpStatus} with an empty body, so there is no page to check.`);
  }
  const checks = { passCount: Number(isExpected), failCount: failures.length, failures, httpStatus };
  return { kind: 'checked', checks: { ...checks, incomplete: !isExpected } };
}
