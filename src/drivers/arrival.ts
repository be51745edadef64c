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

/** Where opening a route has led. */
export interface Arrival {
  landing: Landing;
  /** The page's address, without its query. */
  at: string;
  /** Of the route's own document; 0 if the browser does not say. */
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
 * The outcome of a route that did not lead to its page, or undefined if the page is there to be checked.
 * `beforeLeaving` is what the page checks found before the app moved to another page.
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
    ? `not on ${route.expectRedirect}`
    : 'if that is right, give it expectRedirect in the config';
  const detail = `The route led to ${landedOn || 'another page'}; ${remedy}.`;
  // Many apps react to an error by moving to another page.
  const failures = beforeLeaving?.failures.filter(({ check }) => check !== 'status') ?? [];
  return failures.length > 0 ? failed(failures, detail) : skipped('redirected', detail);
}
