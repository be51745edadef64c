// Upgrades what earlier releases stored, so that no other code has to know their formats. test/state has their files.
//
// Findings whose id has changed need no upgrade. A failure names its earlier key as `formerKey`, and `idsOf` gives the
// ids that dismissals and the history may hold for it.

import { failureFromText } from '../results/classify.ts';
import type { SweepEvent } from '../results/events.ts';
import type { Failure } from '../results/failure.ts';
import { findingId } from '../results/finding-id.ts';
import type { StepResult } from '../results/flow.ts';
import type { JobResult } from '../results/job.ts';
import type { PastJobResult, PastResults } from '../results/past-result.ts';
import { isUnderWay, KILLED } from '../results/progress.ts';
import type { SummaryJson } from '../results/summary-types.ts';
import { contentTypeOf } from './artifacts.ts';

/** A job result in any stored format. The first release had no `failures`, and kept file paths in `artifacts`. */
type StoredResult = JobResult & { artifacts?: Record<string, string> };

const OUTCOME_NAMES: Record<string, string> = { audited: 'checked', unaudited: 'skipped' };

const CHECK_OF_MESSAGE = {
  status: /^(HTTP \d|Build error)/,
  uncaughtErrors: /^Uncaught/,
  consoleErrors: /^Console error/,
  failedRequests: /^Request failed/,
  blankPage: /^Blank page/,
  accessibility: /^Accessibility/,
};

const NO_FLOWS = { totalFlows: 0, flowsPassed: 0, flowsFailed: 0, flowsSkipped: 0, flowsPending: 0, flows: {} };

/** Upgrades a journal event to the current format, before schema validation. May throw if the event is damaged. */
export function upgradeEvent(event: SweepEvent): SweepEvent {
  switch (event.type) {
    case 'job-finished':
      return { ...event, result: withExpectations(upgradeResult(event.result)) };
    case 'attempt-ended':
      return { ...event, outcome: OUTCOME_NAMES[event.outcome] ?? event.outcome };
    case 'run-started':
      return { ...event, baseline: event.baseline && upgradePastResults(event.baseline) };
    default:
      return event;
  }
}

function upgradeResult({ artifacts, ...result }: StoredResult): JobResult {
  if (result.failures || result.attachments) return result;
  const failures = result.status === 'failed' ? result.errors.map(failureFromMessage) : undefined;
  const attachments =
    artifacts &&
    Object.entries(artifacts).map(([name, path]) => ({ name, path, contentType: contentTypeOf(path) ?? 'text/plain' }));
  return { ...result, failures, attachments };
}

/** The second release marked an expectation only by the words of its step. */
function withExpectations(result: JobResult): JobResult {
  if (!result.steps || result.steps.some(({ isExpectation }) => isExpectation)) return result;
  const upgrade = (step: StepResult): StepResult => {
    const expected = /^\d+\. [*_]*expect\w*[*_: ]+(.*?)\.?$/i.exec(step.item ?? '')?.[1];
    return step.text.startsWith('expect ') ? { ...step, isExpectation: true, expected } : step;
  };
  return { ...result, steps: result.steps.map(upgrade) };
}

function failureFromMessage(message: string): Failure {
  const [check = 'extension'] = Object.entries(CHECK_OF_MESSAGE).find(([, start]) => start.test(message)) ?? [];
  return { ...failureFromText(message), check };
}

/** Upgrades first-release results, which have no findings, and no browser or device for a route with a single job. */
export function upgradePastResults(results: PastResults): PastResults {
  const upgraded = Object.entries(results).map(([name, result]) => {
    const { runs, findings, failingSince } = result;
    if (runs) return [name, { ...result, runs: runs.map((job) => withFindings(job, failingSince)) }];
    return [name, findings ? result : { ...withFindings(result, failingSince), isTargetUnknown: true }];
  });
  return Object.fromEntries(upgraded);
}

function withFindings(job: PastJobResult, since: string | undefined): PastJobResult {
  if (job.findings) return job;
  const messages = (job.status === 'failed' && job.errors) || [];
  return {
    ...job,
    findings: messages.map((message) => ({
      id: findingId(message),
      message,
      severity: 'error',
      change: 'still',
      since,
    })),
  };
}

/** Upgrades a summary from the history for display. Missing fields are filled in, but nothing is compared again. */
export function upgradeSummary(stored: SummaryJson): SummaryJson {
  return { ...NO_FLOWS, ...(stored.jobs ? stored : fromFirstRelease(stored)) };
}

function fromFirstRelease(stored: SummaryJson): SummaryJson {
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
      check: failureFromMessage(finding.message).check,
      severity: 'error',
      newOn: finding.isNew ? finding.routes : [],
      knownOn: finding.known && { ...finding.known, routes: finding.routes },
    })),
  };
}
