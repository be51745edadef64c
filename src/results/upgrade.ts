// Fills in what earlier releases did not store.

import { attachmentsOf } from './attachments.ts';
import { failureFromText } from './classify.ts';
import type { Failure } from './failure.ts';
import type { JobResult } from './job.ts';
import { isUnderWay, KILLED } from './progress.ts';
import type { Summary } from './summary-types.ts';

export function upgradeResult(result: JobResult): JobResult {
  if (result.failures || result.attachments) return result;
  const failures = result.status === 'failed' ? result.errors.map(upgradeFailure) : undefined;
  return { ...result, failures, attachments: attachmentsOf(result.artifacts) };
}

/** For a summary from the history, which is shown as it is, and not worked out again. */
export function upgradeSummary(stored: Summary): Summary {
  return { ...NO_FLOWS, ...(stored.jobs ? stored : fromFirstRelease(stored)) };
}

const NO_FLOWS = { totalFlows: 0, flowsPassed: 0, flowsFailed: 0, flowsSkipped: 0, flowsPending: 0, flows: {} };

function fromFirstRelease(stored: Summary): Summary {
  const { totalRoutes, routesPassed, routesFailed, routesSkipped, routesPending, changes, results } = stored;
  const known = Object.values(results).filter((result) => result.known).length;
  const counts = { passed: routesPassed, failed: routesFailed, skipped: routesSkipped, pending: routesPending };
  return {
    ...stored,
    ...(isUnderWay(stored.state) && { state: 'interrupted', detail: KILLED }),
    revision: 0,
    fixedFindings: [],
    uncheckedFindings: [],
    unfinished: {},
    jobs: { total: totalRoutes, ...counts, newlyFailing: changes.newlyFailing.length, known },
    findings: stored.findings.map((finding) => ({
      ...finding,
      check: upgradeFailure(finding.message).check,
      severity: 'error',
      newOn: finding.isNew ? finding.routes : [],
      knownOn: finding.known && { ...finding.known, routes: finding.routes },
    })),
  };
}

const CHECK_OF_MESSAGE = {
  status: /^(HTTP \d|Build error)/,
  uncaughtErrors: /^Uncaught/,
  consoleErrors: /^Console error/,
  failedRequests: /^Request failed/,
  blankPage: /^Blank page/,
  accessibility: /^Accessibility/,
};

function upgradeFailure(message: string): Failure {
  const [check = 'extension'] = Object.entries(CHECK_OF_MESSAGE).find(([, start]) => start.test(message)) ?? [];
  return { ...failureFromText(message), check };
}
