import { expect, test } from 'bun:test';
import { outcomeOfError } from '../../src/browser/page/supervise.ts';

test.each(['page.goto', 'newPage'])("an error of Playwright's %s is the browser's trouble", (call) => {
  const error = new Error(`${call}: Target page, context or browser has been closed`);
  expect(outcomeOfError(error, { subject: { kind: 'route', name: '/' } })).toMatchObject({
    kind: 'incident',
    cause: 'browser-down',
  });
});

test("any other error is the runner's own", () => {
  expect(() => outcomeOfError(new Error('ENOSPC: no space left'), { subject: { kind: 'route', name: '/' } })).toThrow(
    'ENOSPC',
  );
});
