import { expect, test } from 'bun:test';
import { EvidenceTracker } from '../../src/drivers/panel/claude/evidence-tracker.ts';

const url = 'http://app.test/a';
const DONE = 'AUDIT k1 done passed 2 failed 0 http 200';
const opens = ['navigate', { url }, 'Navigated'];
const runs = (text: string, answer = '1') => ['javascript_tool', { text }, answer];

test.each([
  ['the page script', 'done', [opens, runs('audit()', DONE)]],
  ['a run that went on from an earlier document', 'done', [opens, runs('audit()', `${DONE} carried`)]],
  ['a new document after other code', 'done', [opens, runs('plant()'), opens, runs('audit()', DONE)]],
  ['a document that other code has run in', undefined, [opens, runs('plant()'), runs('audit()', DONE)]],
  [
    'a record that other code may have stored',
    undefined,
    [opens, runs('plant()'), opens, runs('audit()', `${DONE} carried`)],
  ],
])('the answer from %s counts as %p', (_, state, calls) => {
  const evidence = new EvidenceTracker({ token: 'k1', url }, 'await audit()', []);
  for (const [id, [tool, input, content]] of calls.entries()) {
    evidence.onCall(tool, { id: `${id}`, input: { ...input, tabId: 1 } });
    evidence.onResult({ tool_use_id: `${id}`, content });
  }
  expect(evidence.answer?.state).toBe(state);
});
