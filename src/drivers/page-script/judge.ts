import { basename } from 'node:path';
import type { Config } from '../../config/resolve.ts';
import { routeOf } from '../../config/routes.ts';
import type { Route } from '../../config/schema.ts';
import type { Checks, Outcome } from '../../results/driver.ts';
import type { SkipReason } from '../../results/events.ts';
import { duration } from '../../results/wording.ts';
import type { Answer } from './answer.ts';

/** What the direct driver saw for itself, beside the panel. The HTTP status is judged here, for both drivers. */
export interface PageVerdict {
  passCount: number;
  errors: string[];
}

/** What the page script's last answer means for the route. */
export function judgeAnswer(answer: Answer, route: Route, config: Config, page?: PageVerdict): Outcome {
  const { state, httpStatus } = answer;
  const landedOn = routeOf(config.appUrl, answer.at) ?? answer.at;
  const failed = (errors: string[]): Outcome => audited({ passCount: 0, failCount: errors.length, errors, httpStatus });
  const statusErrors = statusFaults(httpStatus, route, config);

  if (state === 'signed-out') return { kind: 'signed-out', landedOn };
  if (state === 'broken') return failed([`Build error: ${answer.errors.join(' ')}`]);
  if (state === 'elsewhere') {
    if (answer.at.startsWith('chrome-error:')) return skip('unverified', 'Chrome showed an error page of its own.');
    if (/^(about|chrome[\w-]*):/.test(answer.at)) return skip('not-a-page', 'No page opened: it may be a download.');
    if (httpStatus >= 500 && statusErrors.length > 0) return failed(statusErrors);
    const remedy = route.expectRedirect ? `not on ${route.expectRedirect}` : 'if that is right, give it expectRedirect';
    return skip('redirected', `It landed on ${landedOn || 'another page'}; ${remedy}.`);
  }

  const faults = [...statusErrors, ...(page?.errors ?? [])];
  const statusPasses = page && config.pageChecks.status && statusErrors.length === 0 ? 1 : 0;
  // verifyNoErrors words an uncaught error as the page checks do, and it counts once.
  const own = messagesOf(answer).filter((message) => !faults.includes(message));
  const repeated = Math.min(answer.failCount, messagesOf(answer).length - own.length);
  const checks: Checks = {
    passCount: answer.passCount + (page?.passCount ?? 0) + statusPasses,
    failCount: answer.failCount - repeated + faults.length,
    errors: [...faults, ...own],
    httpStatus,
  };
  const gap = gapIn(answer, config, landedOn === route.path.split('?')[0]);
  if (!gap) return audited(checks);

  const [reason, detail] = gap;
  if (page && reason === 'no-panel' && !config.extensionDir) return audited(checks);
  if (page && reason === 'no-checks') return audited({ ...checks, note: `${detail} The page checks decided.` });
  if (checks.failCount === 0) return skip(reason, detail);
  return { kind: 'audited', checks: { ...checks, note: detail }, lacksPanel: reason === 'no-panel' };
}

/** Why the panel gave no whole verdict, if it did not. */
function gapIn(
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

function statusFaults(status: number, { expectStatus }: Route, { pageChecks }: Config): string[] {
  if (expectStatus) return status === expectStatus ? [] : [`HTTP ${status}, where ${expectStatus} was expected`];
  return pageChecks.status && status >= 400 ? [`HTTP ${status}`] : [];
}

function messagesOf({ failCount, errors }: Answer): string[] {
  if (failCount === 0) return [];
  return errors.length > 0 ? errors : ['A check failed, and the panel gave no message.'];
}

function audited(checks: Checks): Outcome {
  return { kind: 'audited', checks };
}

function skip(reason: SkipReason, detail: string): Outcome {
  return { kind: 'unaudited', reason, detail };
}
