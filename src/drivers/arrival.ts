import type { Landing } from '../browser/page/destination.ts';
import { landingSource } from '../browser/page/landing.ts';
import type { Tab } from '../browser/page/tab.ts';
import { type PageVerdict, tidyFailure } from '../checks/run-checks.ts';
import { statusFailures } from '../checks/status.ts';
import type { Config } from '../config/resolve.ts';
import { routeOf } from '../config/routes.ts';
import type { Route } from '../config/schema.ts';
import type { Failure } from '../results/failure.ts';
import { type Outcome, skipped } from '../results/outcome.ts';
import type { Redact } from '../system/redactor.ts';
import { readBuildError } from './build-error.ts';
import type { RouteAttempt } from './driver.ts';

/** The page that the browser ended up on after opening a route. */
export interface Arrival {
  landing: Landing;
  /** The page's URL, without its query string. */
  at: string;
  /** The HTTP status of the page's HTML document; 0 if the browser does not report it. */
  httpStatus: number;
  buildError?: string;
}

export function readArrival(tab: Tab, config: Config, { url, route }: RouteAttempt): Promise<Arrival> {
  return tab.evaluate(`(() => {
    ${landingSource(config, url, route.expectRedirect)};
    return {
      landing: judgeLanding(),
      at: location.href.split('?')[0],
      httpStatus: performance.getEntriesByType('navigation')[0]?.responseStatus ?? 0,
      buildError: (${readBuildError})(),
    };
  })()`);
}

/**
 * The outcome of a route that did not open its own page (a redirect, a sign-in page, a build error), or undefined if it
 * did. `beforeLeaving` holds the page checks' results from before the app navigated away.
 */
export function judgeArrival(
  { landing, at, httpStatus, buildError }: Arrival,
  { route, config, redact }: { route: Route; config: Config; redact: Redact },
  beforeLeaving?: PageVerdict,
): Outcome | undefined {
  const landedOn = routeOf(config.appUrl, at) ?? at;
  const failed = (failures: Failure[], note?: string): Outcome => ({
    kind: 'checked',
    checks: { passCount: 0, failCount: failures.length, failures, httpStatus, incomplete: true, note },
  });
  if (landing === 'signed-out') return { kind: 'signed-out', landedOn };
  if (landing === 'there') {
    if (!buildError) return undefined;
    const key = `Build error: ${buildError}`;
    return failed([tidyFailure({ check: 'status', kind: 'script', message: key, key }, redact)]);
  }

  if (at.startsWith('chrome-error:'))
    return skipped('unverified', "Chrome showed an error page of its own in place of the route's page.");
  if (/^(about|chrome[\w-]*):/.test(at)) return skipped('not-a-page', 'No page opened: it may be a download.');
  const ofStatus = statusFailures(httpStatus, route, config);
  if (httpStatus >= 500 && ofStatus.length > 0) return failed(ofStatus);
  const remedy = route.expectRedirect
    ? `it was expected to lead to ${route.expectRedirect}`
    : 'if that is right, give it expectRedirect in the config';
  const detail = `The route led to ${landedOn || 'another page'}; ${remedy}.`;
  // Many apps redirect after an error, so failures from before the redirect still fail the route.
  const failures = beforeLeaving?.failures.filter(({ check }) => check !== 'status') ?? [];
  return failures.length > 0 ? failed(failures, detail) : skipped('redirected', detail);
}
