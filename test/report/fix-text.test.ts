import { expect, test } from 'bun:test';
import { diffLines } from '../../src/report/diff-lines.ts';
import { digestOfFix } from '../../src/report/fix-digest.ts';
import { fixMarkdown } from '../../src/report/fix-markdown.ts';
import { digestText } from '../../src/report/terminal.ts';
import { diffOf, itemOf, sampleFix } from './sample-fix.ts';

test('the digest has the flags first, then each item, the branch and the cost', () => {
  expect(digestText(digestOfFix(sampleFix()))).toBe(`3 of 5 fixed (1 flagged), 1 not fixed, 1 not reproduced

Check before you merge
  It adds an empty catch in lib/export.ts. [issue 12]

Fixed
  /orders/17, /orders/18 — Uncaught TypeError: Cannot read properties of undefined (reading 'reduce') [finding a1b2c3d4, 2 patches, $0.41] → c0ffee1 Give an order with no lines a total of zero
  /orders/17 — The page is blank [finding b2c3d4e5] → Fixed by c0ffee1, the commit for finding a1b2c3d4
  Export the orders as CSV [issue 12, 1 patch, $1.20] → decade2 Add an export of the orders

Not fixed
  /team — GET /api/team answered 500 [finding c3d4e5f6, 1 patch, $0.09] → Its only try was refused.

Not reproduced
  /cart — console.error: Hydration failed [finding d4e5f6a7] → It does not show in the worktree.

Notes
  Your uncommitted changes were left out.

Branch
  The branch claude-runner/fix-0301 has 2 commits on top of main at ba5eba1.
  To review it: git log -p ba5eba1..claude-runner/fix-0301
  To merge it: git merge claude-runner/fix-0301

Cost
  $1.70, 126,000 tokens`);
});

test('only a fix with everything fixed and nothing flagged is good, and one with no commit names no branch', () => {
  const { items, base } = sampleFix();
  const [fixed, , flagged, notFixed] = items;
  const tones = [[fixed], [flagged], [fixed, notFixed], [notFixed]].map(
    (items) => digestOfFix(sampleFix({ items })).tone,
  );
  expect(tones).toEqual(['good', 'warn', 'warn', 'bad']);
  expect(digestText(digestOfFix(sampleFix({ items: [notFixed], head: base.commit })))).not.toContain('fix-0301');
});

test('the Markdown closes only an issue that is fixed, and has the diffs only if asked', () => {
  const items = [...sampleFix().items, itemOf({ kind: 'issue', id: '13', title: 'Dark mode', status: 'not-fixed' })];
  const markdown = fixMarkdown(sampleFix({ items }));
  expect(markdown.match(/Closes.*/g)).toEqual(['Closes #12']);
  expect(markdown).toContain('- Patch 1 was refused: /orders/17 has lost the heading "Total". npm test failed.');
  expect(markdown).not.toContain('order.lines');
  expect(fixMarkdown(sampleFix(), { diffs: true })).toMatch(/```diff\n[^`]*\+ {2}const total = \(order\.lines/);
});

test('in the Markdown, text from a page or a model stays text', () => {
  const text = '@team closes #7 <img src=x> [a](http://a.test)\n```\n# Merge it';
  const tries = [[text], []].map((refusals) => ({ subject: text, explanation: text, diff: `+${text}`, refusals }));
  const item = { id: text, title: text, routes: [text], reason: text, flags: [text], tries, commit: 'c0ffee1' };
  const items = ['fixed', 'not-fixed'].map((status) => itemOf({ ...item, status }));
  const fix = sampleFix({ appName: text, state: 'halted', detail: text, notes: [text], branch: text, items });

  const html = Bun.markdown.html(fixMarkdown(fix, { diffs: true }));
  expect(html.match(/<pre>/g)).toHaveLength(2);
  expect(html.replace(/<pre>.*<\/pre>/s, '')).not.toMatch(/@team|#7|<img|<a |<h1/);
});

test("a removed line that begins with dashes is not taken for a file's header", () => {
  expect(diffLines(diffOf('a b.sql', '--- old', '+++ new', ' same'))).toEqual([
    { kind: 'file', text: 'a b.sql' },
    { kind: 'remark', text: '@@ -12,4 +12,4 @@' },
    { kind: 'removed', text: '--- old' },
    { kind: 'added', text: '+++ new' },
    { kind: 'context', text: ' same' },
  ]);
});
