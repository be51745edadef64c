import { expect, test } from 'bun:test';
import { attemptFlow } from '../../src/flows/attempt/attempt-flow.ts';
import { seenOf } from '../../src/results/finding-id.ts';
import { serveApp } from '../rig/app.ts';
import { flowBrowser } from '../rig/flow-context.ts';

async function failuresOf(browser, recording, policy = {}) {
  const context = browser.contextOf('help');
  const { outcome } = await attemptFlow({
    ...context,
    flow: { ...context.flow, recording: { afterwards: [], ...recording } },
    policy: { ...context.policy, ...policy },
    token: 'k1',
  });
  return outcome.checks.failures;
}

// The error may be dismissed, or in a review's baseline. The steps alone then decide.
test('steps that pass on a page with an error still need their proof', async () => {
  await using app = serveApp({ '/help': `<h1>Help</h1><p>Ask us.</p><script>throw new Error('Old')</script>` });
  await using browser = flowBrowser(app.url);
  const steps = [{ goto: '/help' }, { expect: 'visible', target: { css: 'body' }, timeout: 100 }];
  const checksOf = async (...given) => (await failuresOf(browser, ...given)).map(({ check }) => check);

  expect(await checksOf({ steps }, { criteriaOf: 'review' })).toEqual(['uncaughtErrors', 'proof']);
  expect(await checksOf({ steps, source: 'abc', proof: 'of other steps' })).toEqual(['uncaughtErrors', 'proof']);
});

test("what a dismissal holds of a failed step is the page's value, and none of the runner's words", async () => {
  await using app = serveApp({ '/help': '<h1>27.00</h1><input value="3"><p>Ask us.</p>' });
  await using browser = flowBrowser(app.url);
  for (const [step, found] of [
    [{ expect: 'text', target: { css: 'h1' }, value: '30.00' }, '"27.00"'],
    [{ expect: 'value', target: { css: 'input' }, value: '4' }, '"3"'],
    [{ expect: 'visible', target: { css: 'table' } }, 'none'],
  ]) {
    const [failure] = await failuresOf(browser, { steps: [{ goto: '/help' }, { ...step, timeout: 1 }] });
    expect(failure.seen).toBe(seenOf(found));
  }
});
