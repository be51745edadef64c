import { basename } from 'node:path';
import type { PageVerdict } from '../../checks/run-checks.ts';
import { tidyFailure, withSteadyIds } from '../../checks/run-checks.ts';
import { statusFailures } from '../../checks/status.ts';
import { enabledChecks } from '../../config/page-checks.ts';
import type { Config } from '../../config/resolve.ts';
import { routeOf } from '../../config/routes.ts';
import type { Route } from '../../config/schema.ts';
import { failureFromText } from '../../results/classify.ts';
import type { Failure } from '../../results/failure.ts';
import { isError } from '../../results/failure.ts';
import type { SkipReason } from '../../results/job.ts';
import type { Checks, Outcome } from '../../results/outcome.ts';
import { skipped } from '../../results/outcome.ts';
import type { Redact } from '../../system/redactor.ts';
import { duration } from '../../system/text.ts';
import type { Answer } from './answer.ts';

/** What the page script's last answer means for the route. `page` is what the page checks say, where they ran. */
export function judgeAnswer(answer: Answer, route: Route, config: Config, redact: Redact, page?: PageVerdict): Outcome {
  const { state, httpStatus } = answer;
  const landedOn = routeOf(config.appUrl, answer.at) ?? answer.at;
  const ofStatus = statusFailures(httpStatus, route, config);
  const failed = (failures: Failure[], note?: string): Outcome =>
    checked({ passCount: 0, failCount: failures.length, failures, httpStatus, incomplete: true, note });

  if (state === 'signed-out') return { kind: 'signed-out', landedOn };
  if (state === 'broken') {
    const key = `Build error: ${answer.errors.join(' ')}`;
    return failed([tidyFailure({ check: 'status', kind: 'script', message: key, key }, redact)]);
  }
  if (state === 'elsewhere') {
    if (answer.at.startsWith('chrome-error:')) return skipped('unverified', 'Chrome showed an error page of its own.');
    if (/^(about|chrome[\w-]*):/.test(answer.at)) return skipped('not-a-page', 'No page opened: it may be a download.');
    if (httpStatus >= 500 && ofStatus.length > 0) return failed(ofStatus);
    const remedy = route.expectRedirect ? `not on ${route.expectRedirect}` : 'if that is right, give it expectRedirect';
    const detail = `It landed on ${landedOn || 'another page'}; ${remedy}.`;
    // Many apps answer their own fault by moving to another page.
    const beforeLeaving = page?.failures.filter(({ check }) => check !== 'status') ?? [];
    return beforeLeaving.length > 0 ? failed(beforeLeaving, detail) : skipped('redirected', detail);
  }

  const ofPage = page?.failures ?? ofStatus;
  const ofPanel = panelFailures(answer, redact);
  const distinct = ofPanel.filter((failure) => !ofPage.some((other) => isSameError(failure, other)));
  const repeated = Math.min(answer.failCount, ofPanel.length - distinct.length);
  const checks: Checks = {
    passCount: answer.passCount + (page?.passCount ?? 0),
    failCount: answer.failCount - repeated + ofPage.filter(isError).length,
    failures: [...ofPage, ...distinct],
    incomplete: page?.incomplete || ofStatus.length > 0,
    pageChecks: page?.ran ?? enabledChecks(config.pageChecks, route).filter((name) => name === 'status'),
    httpStatus,
  };
  const incomplete = whyIncomplete(answer, config, landedOn === route.path.split('?')[0]);
  if (!incomplete) return checked(checks);

  const [reason, detail] = incomplete;
  if (page && reason === 'no-panel' && !config.extensionDir) return checked(checks);
  if (page && reason === 'no-checks') return checked({ ...checks, note: `${detail} The page checks decided.` });
  if (checks.failCount === 0) return skipped(reason, detail);
  return { kind: 'checked', checks: { ...checks, note: detail, incomplete: true }, lacksPanel: reason === 'no-panel' };
}

/** Why the panel's verdict is missing or partial, if it is. */
function whyIncomplete(
  answer: Answer,
  { deadline, auditPanel, stateDir }: Config,
  isInPlace: boolean,
): [SkipReason, string] | undefined {
  const cause = answer.errors.join(' ');
  switch (answer.state) {
    case 'done':
      return answer.passCount + answer.failCount > 0 ? undefined : ['no-checks', 'The panel ran no checks here.'];
    case 'no-checks':
      return ['no-checks', 'The panel has no option for this route.'];
    case 'no-panel':
      return ['no-panel', cause || `The audit panel (#${auditPanel.panelId}) did not appear.`];
    case 'timeout':
      return ['timeout', `The checks did not end within ${duration(deadline)} (pollInterval × maxPolls).`];
    case 'running':
      return ['timeout', 'The checks were still running when the attempt ended.'];
    case 'navigated':
      if (!isInPlace) return ['navigated', `A new document at ${answer.at} cut the checks short.`];
      return [
        'navigated',
        `The page reloaded during its checks. A dev server that watches ${basename(stateDir)}/ reloads in a loop: have it ignore that folder, or move stateDir out of the project.`,
      ];
    case 'aborted':
      return ['unverified', 'The checks were aborted before their end.'];
    default:
      return [
        'unverified',
        `No record of this attempt could be read from ${auditPanel.trackerStorageKey}. ${cause || 'Check auditPanel.trackerStorageKey and readResult.'}`,
      ];
  }
}

function panelFailures({ failCount, errors, failedSteps }: Answer, redact: Redact): Failure[] {
  if (failCount === 0) return [];
  const messages = errors.length > 0 ? errors : ['A check failed, and the panel gave no message.'];
  return messages.map((message, index) =>
    withSteadyIds((mask) => failureFromText(mask(message), failedSteps?.[index]), redact),
  );
}

// verifyNoErrors words an uncaught error as the page checks do, but cuts a long one earlier.
function isSameError(ofPanel: Failure, ofPage: Failure): boolean {
  return ofPanel.message.slice(0, 400) === ofPage.message.slice(0, 400);
}

function checked(checks: Checks): Outcome {
  return { kind: 'checked', checks };
}
