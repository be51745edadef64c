import type { AgentRun } from '../../../agent/run-agent.ts';
import type { Config } from '../../../config/resolve.ts';
import { failureFromText, requestStatusIn } from '../../../results/classify.ts';
import type { Outcome } from '../../../results/outcome.ts';
import { skipped } from '../../../results/outcome.ts';
import { trafficFromChecks } from '../../../results/traffic.ts';
import type { Redact } from '../../../system/redactor.ts';
import { cut } from '../../../system/text.ts';
import { judgeArrival } from '../../arrival.ts';
import type { AttemptReport, RouteAttempt } from '../../driver.ts';
import type { PanelAnswer } from '../answer.ts';
import { arrivalIn, judgePanelChecks } from '../judge-answer.ts';
import type { BrowserObserver } from './browser-observer.ts';
import type { ClaimedResult } from './claim.ts';
import { browserObstacle } from './obstacles.ts';

/** The data collected from one finished run of claude on a route. */
interface FinishedRun {
  run: AgentRun;
  browser: BrowserObserver;
  claim: ClaimedResult;
  attempt: RouteAttempt;
}

/** Turns a run of claude into the route's outcome. The page script's result overrides what claude itself reports. */
export function judgeAttempt(finished: FinishedRun, config: Config, redact: Redact): AttemptReport {
  const { run, browser, claim, attempt } = finished;
  const { answer } = browser.evidence;
  const obstacle =
    answer?.state === 'done' ? undefined : (run.obstacle ?? browserObstacle(browser, run.transcript, config));
  // If the runner could not see where the tab went, accept claude's report that it saw a sign-in page.
  const isSignedOut = obstacle?.kind === 'skipped' && typeof claim === 'object' && claim.status === 'auth_expired';
  if (obstacle && !isSignedOut) return { outcome: obstacle };
  if (!answer || answer.state === 'running') return { outcome: withoutEvidence(finished, config) };

  const claimed = typeof claim === 'object' ? claim : undefined;
  const readable = { ...answer, errors: messagesOf(answer, claimed?.errors) };
  const context = { route: attempt.route, config, redact };
  const outcome = judgeArrival(arrivalIn(readable), context) ?? judgePanelChecks(readable, context);
  if (outcome.kind !== 'checked') return { outcome };

  const { passCount, failCount } = answer;
  const agrees =
    claimed?.passCount === passCount &&
    claimed.failCount === failCount &&
    (claimed.status !== 'passed' || failCount === 0);
  const written = claimed
    ? `says ${claimed.status}, ${claimed.passCount} passed, ${claimed.failCount} failed`
    : `is ${claim}`;
  const remark = `last-result.json ${written}, but the page script reported ${passCount} passed, ${failCount} failed. The page script's result is used.`;
  const note = outcome.checks.note ?? ((agrees && claimed.note) || undefined);
  const traffic = trafficFromChecks(attempt.url, outcome.checks, attempt.route.expectStatus);
  return { outcome: { ...outcome, traffic, checks: { ...outcome.checks, note } }, remarks: agrees ? [] : [remark] };
}

/** The error messages. One that Claude in Chrome censored is replaced by its step's name, or by claude's summary. */
function messagesOf({ errors, failedSteps }: PanelAnswer, claimed: string[] = []): string[] {
  const isWithheld = (message: string): boolean => message.startsWith('[BLOCKED');
  if (failedSteps) {
    const standIn = (step = 'A check'): string => `${step} failed, and Claude in Chrome withheld its message.`;
    return errors.map((message, index) => (isWithheld(message) ? standIn(failedSteps[index]) : message));
  }
  if (errors.length > 0 && !errors.some(isWithheld)) return errors;
  const readable = [...new Set([...errors, ...claimed])].filter((message) => !isWithheld(message));
  const rest = readable.length < errors.length ? ['A check failed, and Claude in Chrome withheld its message.'] : [];
  return [...readable, ...rest];
}

function withoutEvidence({ run, browser, claim }: FinishedRun, config: Config): Outcome {
  const { problem, stderr } = run;
  const { result, deniedTools } = run.transcript;
  const { evidence, replies } = browser;
  const claimed = typeof claim === 'object' ? claim : undefined;
  const denied = deniedTools.length > 0 ? ` It was denied the permission to use ${deniedTools.join(', ')}.` : '';

  if (evidence.gotEmptyAnswer && !problem && config.claude.requireEvidence) {
    const detail =
      "The page script's answer came back empty: it was run without its await, or the browser tool did not wait for it.";
    return { kind: 'skipped', reason: 'unverified', detail };
  }
  if (claimed?.status === 'auth_expired') return { kind: 'signed-out', landedOn: 'a sign-in page' };
  const blocker = [...replies.map(({ text }) => text), claimed?.status === 'skipped' ? claimed.note : ''].find((text) =>
    /(?<![/\w-])(dialog|download)/i.test(text),
  );
  if (blocker)
    return {
      kind: 'skipped',
      reason: 'not-a-page',
      detail: `A dialog or a download kept claude from checking the page: ${blocker}`,
    };

  if (claim === 'missing' || problem || result?.is_error) {
    const how = problem ?? (result?.is_error ? 'ended with an error' : 'left no result');
    const words = result?.is_error ? (result.result ?? result.errors?.join(' ') ?? result.subtype) : stderr;
    return {
      kind: 'skipped',
      reason: 'crashed',
      detail: cut(`claude ${how}${words ? `: ${words}` : '.'}`, 500) + denied,
      mayBeOutage: requestStatusIn(`${words}`) !== undefined,
    };
  }
  if (claimed && !config.claude.requireEvidence && claimed.status !== 'skipped') {
    const failCount = Math.max(claimed.failCount, claimed.status === 'failed' ? 1 : 0);
    const errors =
      failCount > 0 && claimed.errors.length === 0 ? ['A check failed, and claude gave no message.'] : claimed.errors;
    const checks = {
      passCount: claimed.passCount,
      failCount,
      failures: failCount > 0 ? errors.map((message) => failureFromText(message)) : [],
      note: `Reported by claude, and not verified. ${claimed.note}`.trim(),
    };
    if (claimed.passCount + failCount > 0) return { kind: 'checked', checks };
  }

  const why = evidence.hasRunOtherCode
    ? 'claude ran JavaScript other than the page script'
    : 'the page script did not report a final result';
  const report = claimed
    ? `claude says ${claimed.status}${claimed.note && ` ("${claimed.note}")`}`
    : 'last-result.json cannot be read';
  return skipped('unverified', `${report}. That cannot be verified, since ${why}.${denied}`);
}
