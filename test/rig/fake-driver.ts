import { failureFromText } from '../../src/results/classify.ts';

/** An `openDriver` whose attempts end at once, with what `play` gives for each. */
export function fakeDriver(play) {
  return (_kind, context) => ({
    run: async (attempt) => play(attempt, context),
    restoreBrowser: async () => 'Restarted.',
    [Symbol.asyncDispose]: async () => {},
  });
}

/** The outcome of one check, which passes unless there is an error. */
export function checked(error?: string) {
  const failures = error ? [failureFromText(error)] : [];
  return { kind: 'checked', checks: { passCount: 1 - failures.length, failCount: failures.length, failures } };
}

/** Asks for each route with a plain request. It passes if the answer is 200. */
export const fetchDriver = fakeDriver(async ({ job }, { config }) => {
  const answer = await fetch(config.appUrl + job.subject.name, { keepalive: false }).catch(() => undefined);
  return { outcome: checked(answer?.ok ? undefined : `It answered ${answer?.status ?? 'nothing'}`) };
});
