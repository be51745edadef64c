// Turns the audit panel's final results into the route's outcome.

import { type PageVerdict, withSteadyIds } from '../../checks/run-checks.ts';
import type { Config } from '../../config/resolve.ts';
import type { Route } from '../../config/schema.ts';
import { failureFromText } from '../../results/classify.ts';
import type { Failure } from '../../results/failure.ts';
import type { Checks, Outcome } from '../../results/outcome.ts';
import type { Redact } from '../../system/redactor.ts';
import { duration } from '../../system/text.ts';
import type { Arrival } from '../arrival.ts';
import { countPageChecks, endedByNavigation, outcomeOfChecks, type Unfinished } from '../route-checks.ts';
import type { PanelAnswer } from './answer.ts';

export const NO_OPTION = 'The audit extension has no checks for this route. Add the route to its tests.js.';

/** Where the route led, as the page script saw it. The current URL will not do: a check may navigate on purpose. */
export function arrivalIn({ state, at, httpStatus, errors }: PanelAnswer): Arrival {
  return {
    landing: state === 'signed-out' || state === 'elsewhere' ? state : 'there',
    at,
    httpStatus,
    buildError: state === 'broken' ? errors.join(' ') || 'The dev server shows its error overlay.' : undefined,
  };
}

/** The outcome of a route whose page opened: the audit panel's results, plus those of the built-in page checks. */
export function judgePanelChecks(
  answer: PanelAnswer,
  { route, config, redact }: { route: Route; config: Config; redact: Redact },
  page?: PageVerdict,
): Outcome {
  const ofPage = countPageChecks(answer.httpStatus, route, config, page);
  const ofPanel = panelFailures(answer, redact);
  const distinct = ofPanel.filter((failure) => !ofPage.failures.some((other) => isSameError(failure, other)));
  const repeated = Math.min(answer.failCount, ofPanel.length - distinct.length);
  const checks: Checks = {
    ...ofPage,
    passCount: ofPage.passCount + answer.passCount,
    failCount: ofPage.failCount + answer.failCount - repeated,
    failures: [...ofPage.failures, ...distinct],
  };
  const unfinished = whyUnfinished(answer, route, config);
  if (page && unfinished?.reason === 'no-checks')
    return outcomeOfChecks({ ...checks, note: `${unfinished.detail} The verdict comes from the page checks alone.` });
  return outcomeOfChecks(checks, unfinished);
}

function whyUnfinished(answer: PanelAnswer, route: Route, config: Config): Unfinished | undefined {
  const { panelId, trackerStorageKey } = config.auditPanel;
  const cause = answer.errors.join(' ');
  switch (answer.state) {
    case 'done':
      if (answer.passCount + answer.failCount > 0) return undefined;
      return { reason: 'no-checks', detail: 'The audit panel ran no checks on this route.' };
    case 'no-checks':
      return { reason: 'no-checks', detail: NO_OPTION };
    case 'no-panel':
      return { reason: 'no-panel', detail: cause || `The audit panel (#${panelId}) did not appear.` };
    case 'timeout': {
      const detail = `The audit panel's checks did not end within ${duration(config.deadline)} (pollInterval × maxPolls).`;
      return { reason: 'timeout', detail };
    }
    case 'running':
      return { reason: 'timeout', detail: "The audit panel's checks were still running when the attempt ended." };
    case 'navigated':
      return endedByNavigation(answer.at, route, config);
    case 'aborted':
      return { reason: 'unverified', detail: "The audit panel's checks were aborted before they finished." };
    default: {
      const remedy = cause || 'Check auditPanel.trackerStorageKey and readResult.';
      const detail = `The audit panel's results for this attempt could not be read from the storage key ${trackerStorageKey}. ${remedy}`;
      return { reason: 'unverified', detail };
    }
  }
}

function panelFailures({ failCount, errors, failedSteps }: PanelAnswer, redact: Redact): Failure[] {
  if (failCount === 0) return [];
  const messages = errors.length > 0 ? errors : ['A check failed, and the panel gave no message.'];
  return messages.map((message, index) =>
    withSteadyIds((mask) => failureFromText(mask(message), failedSteps?.[index]), redact),
  );
}

// Compares only the start: the extension's `verifyNoErrors` reports the same text as the page checks, but cuts it
// sooner.
function isSameError(ofPanel: Failure, ofPage: Failure): boolean {
  return ofPanel.message.slice(0, 400) === ofPage.message.slice(0, 400);
}
