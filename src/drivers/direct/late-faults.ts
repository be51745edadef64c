import { errorScreenIn } from '../../checks/late-error-screen.ts';
import { runLogChecks } from '../../checks/log-checks.ts';
import { checksOfRoute } from '../../config/page-checks.ts';
import { routeOf } from '../../config/routes.ts';
import { isError } from '../../results/failure.ts';
import type { Outcome } from '../../results/outcome.ts';
import { shortList } from '../../system/text.ts';
import type { RouteContext } from './check-route.ts';

/** Runs the timers of a checked page ahead, and adds what goes wrong then to its outcome. */
export async function withLateFaults(outcome: Outcome, context: RouteContext): Promise<Outcome> {
  const { visit, tab, attempt, config, redact, memory } = context;
  if (outcome.kind !== 'checked' || outcome.checks.incomplete) return outcome;
  // The panel's checks may have used the page since it settled, and so set new timers.
  if (context.runsPanel) await visit.settle({ atLeast: 0 });
  // A timer's write may have gone out in real time in the last attempt, and failed. Holding it now would invent a pass.
  const ahead = await visit.lookAhead(tab, context.shown.settled, memory.failedRequests.get(attempt.url));
  if (!ahead) return outcome;
  // A route that signs out is expected to lead to the sign-in.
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
