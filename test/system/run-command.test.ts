import { expect, test } from 'bun:test';
import { Readable } from 'node:stream';
import { waitForCommand } from '../../src/system/run-command.ts';

test.each([
  [127, 'sh: vitest: nicht gefunden', true],
  [1, 'npm error Missing script: "test"', true],
  [1, '2 tests failed', false],
])('exit code %d with "%s" means an unknown command: %p', async (code, output, isUnknown) => {
  const child = { stdout: Readable.from([]), stderr: Readable.from([output]), exited: Promise.resolve({ code }) };
  expect((await waitForCommand(child, { timeout: 60_000 }, new AbortController().signal)).failure).toMatchObject({
    output,
    isUnknown,
  });
});
