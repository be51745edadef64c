import { expect, test } from 'bun:test';
import { endTrees, MARK_VARIABLE } from '../../src/system/processes.ts';
import { runProgram } from '../../src/system/run-program.ts';

/** Runs a script that first starts a daemon: a process in a session of its own, which inherits these streams. */
async function withDaemon(stdio, rest, timeout) {
  const mark = crypto.randomUUID();
  const script = `Bun.spawn(['sleep', '300'], { detached: true, stdio: ${JSON.stringify(stdio)} }).unref(); ${rest}`;
  const env = { PATH: process.env.PATH, [MARK_VARIABLE]: mark };
  return runProgram(process.execPath, ['-e', script], { env, timeout }).finally(() => endTrees([], mark));
}

test('a daemon that keeps stderr open does not hold up a program that has ended', async () => {
  const result = await withDaemon(['ignore', 'ignore', 'inherit'], 'console.log("done"); console.warn("note")', 60_000);

  expect(result).toEqual({ failed: false, timedOut: false, stdout: 'done', error: 'note' });
});

test.each(['', 'await Bun.sleep(300_000)'])('the deadline holds while a daemon keeps stdout open: %p', async (rest) => {
  const result = await withDaemon(['ignore', 'inherit', 'inherit'], rest, 2000);

  expect(result).toMatchObject({ failed: true, timedOut: true });
});

test('a program that is missing, or whose signal has aborted, fails', async () => {
  const missing = await runProgram('no-such-program', [], { timeout: 60_000 });
  const aborted = await runProgram('sleep', ['300'], { timeout: 60_000, signal: AbortSignal.abort() });
  const nowhere = await runProgram('sleep', ['0'], { timeout: 60_000, cwd: '/no/such/folder' });

  expect(missing).toMatchObject({ failed: true, timedOut: false, error: expect.stringContaining('no-such-program') });
  expect([aborted, nowhere]).toMatchObject([{ failed: true, timedOut: false }, { failed: true }]);
});
