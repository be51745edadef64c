import type { Redact } from '../system/redactor.ts';
import { check as consoleErrors } from './console-errors.ts';
import { check as failedRequests } from './failed-requests.ts';
import type { LogContext } from './page-check.ts';
import { isIgnored, type PageVerdict, tidyFailure } from './run-checks.ts';
import { check as uncaughtErrors } from './uncaught-errors.ts';

const LOG_CHECKS = { uncaughtErrors, consoleErrors, failedRequests };

/** Runs only the checks for exceptions, console errors and failed requests. Flows and the look-ahead use this. */
export function runLogChecks(context: LogContext, redact: Redact): PageVerdict {
  const ran = (Object.keys(LOG_CHECKS) as (keyof typeof LOG_CHECKS)[]).filter((name) => context.settings[name]);
  const results = ran.map((check) =>
    LOG_CHECKS[check]
      .run(context)
      .filter((found) => !isIgnored(found, context.log))
      .map((found) => tidyFailure({ ...found, check }, redact)),
  );
  return { ran, passCount: results.filter(({ length }) => length === 0).length, failures: results.flat() };
}
