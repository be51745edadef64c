import { errorScreenIn } from '../../checks/late-error-screen.ts';
import { runLogChecks } from '../../checks/log-checks.ts';
import { checksOfRoute } from '../../config/page-checks.ts';
import { routeOf } from '../../config/routes.ts';
import { isError } from '../../results/failure.ts';
import type { Outcome } from '../../results/outcome.ts';
import { shortList } from '../../system/text.ts';
import type { RouteContext } from './check-route.ts';

/** Fast-forwards the timers of a checked page, and adds any errors that they cause to its outcome. */
export async function withLateFaults(outcome: Outcome, context: RouteContext): Promise<Outcome> {
  const { visit, tab, attempt, config, redact, memory } = context;
  if (outcome.kind !== 'checked' || outcome.checks.incomplete) return outcome;
  // The audit panel's checks may have clicked around and started new timers, so let the page settle again.
  if (context.runsPanel) await visit.settle({ atLeast: 0 });
  // Pass on the requests that failed in the last attempt. One may be a timer's write, and blocking it now would turn
  // that failure into a false pass.
  const ahead = await visit.lookAhead(tab, context.shown.settled, memory.failedRequests.get(attempt.url));
  if (!ahead) return outcome;
  // A timer led to the sign-in page. That means an expired session, unless this is a sign-out route.
  if (ahead.signInUrl && !attempt.job.hasSideEffects) {
    const [address = ''] = ahead.signInUrl.split('?');
    return { kind: 'signed-out', landedOn: routeOf(config.appUrl, address) ?? address };
  }

  const { checks } = outcome;
  const logContext = { config, settings: checksOfRoute(config.pageChecks, attempt.route), log: visit.log };
  const isErrorExpected = (checks.httpStatus ?? 0) >= 400;
  const screen = ahead.hasLeft || isErrorExpected ? undefined : await errorScreenIn(tab, logContext, redact);
  const late = [...runLogChecks(logContext, redact).failures, ...(screen ? [screen] : [])].filter(
    ({ message }) => !checks.failures.some((known) => known.message === message),
  );
  const hadPassed = (name: string): boolean => !checks.failures.some(({ check }) => check === name);
  const noLongerPassing = new Set(late.map(({ check }) => check).filter(hadPassed));
  const held = ahead.heldWrites.map((name) => redact(name));
  const remark =
    held.length > 0 &&
    `Not checked, as the write requests that the page sends from timers are held back: ${shortList(held)}.`;
  return {
    ...outcome,
    checks: {
      ...checks,
      note: [checks.note, remark].filter(Boolean).join(' ') || undefined,
      failures: [...checks.failures, ...late],
      failCount: checks.failCount + late.filter(isError).length,
      passCount: checks.passCount - noLongerPassing.size,
    },
  };
}
