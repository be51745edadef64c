// `dismiss` on written journals, and what its entry then covers.
import { expect, test } from 'bun:test';
import { blockingRoutes } from '../../src/results/dismissals.ts';
import { findingId, seenOf } from '../../src/results/finding-id.ts';
import { summarize } from '../../src/results/summary.ts';
import { toSummaryJson } from '../../src/results/summary-json.ts';
import { foldEvents } from '../../src/results/sweep.ts';
import { readDismissals } from '../../src/state/known.ts';
import { APP_URL, failedFlow, journalOf, passed, passedFlow, pastSweepOf } from '../report/flow-journal.ts';
import { Project } from '../rig/project.ts';

const failing = (failure, result = passed()) => ({
  ...{ ...result, status: 'failed', failCount: 1, errors: [failure.key] },
  failures: [{ kind: 'assertion', message: failure.key, ...failure }],
});

function dismissIn(project, results, key, ...flags) {
  const lines = journalOf(results).map((event) => `${JSON.stringify(event)}\n`);
  project.write('.runner/events.jsonl', lines.join(''));
  return project.run('dismiss', findingId(key), '--reason', 'Can wait', ...flags);
}

/** What fails the next sweep, even under --fail-on new, if `before` were the results of the last one. */
function blockingIn(project, results, before = {}) {
  const stored = toSummaryJson(summarize(foldEvents(journalOf(before))));
  const history = [pastSweepOf({ ...stored.results, ...stored.flows })];
  const sweep = foldEvents(journalOf(results));
  const summary = summarize(sweep, { history, dismissals: readDismissals(project.dir, expect.unreachable) });
  expect(blockingRoutes(sweep, summary, 'any')).toEqual(blockingRoutes(sweep, summary, 'new'));
  return blockingRoutes(sweep, summary, 'new');
}

const newProject = () => new Project({ appUrl: APP_URL, driver: 'direct', routes: { main: ['/'] } });

test('a dismissal covers the value that was seen, and another dismissal adds to it', async () => {
  await using project = newProject();
  const showing = (text) => ({
    order: failing({ check: 'flow', key: 'Flow order: 2', seen: seenOf(text) }, failedFlow()),
  });
  const before = showing('Order 17: 27.00');
  await dismissIn(project, before, 'Flow order: 2');

  expect(blockingIn(project, showing('Order 18: 27.00'), before)).toEqual([]);
  expect(blockingIn(project, showing('no element'), before)).toEqual(['order']);
  await dismissIn(project, showing('no element'), 'Flow order: 2');
  expect([before, showing('no element')].flatMap((results) => blockingIn(project, results))).toEqual([]);
});

test.each([
  ['Order 17 of 2027-01-02 10:15: 27.00', 'Order 182 of 2027-01-03 9:05: 27.00', true],
  ['Saved on 2.1.2027', 'Saved on 3.1.2027', true],
  ['Total: 27.00', 'Total: 0.00', false],
  ['Total: 1,300.00', 'Total: -1,300.00', false],
  ['it has "2"', 'it has "0"', false],
  ['Saved', 'Failed', false],
])('%p and %p count as the same: %p', (one, other, isSame) => {
  expect(seenOf(one) === seenOf(other)).toBe(isSame);
});

test('for a fault of every page, dismiss offers to cover flows and routes that are added later', async () => {
  await using project = newProject();
  const warning = { check: 'consoleErrors', key: 'Console error: deprecated' };
  const pages = { '/a': failing(warning), '/b': failing(warning) };
  const withFlow = { ...pages, order: failing(warning, passedFlow()) };

  expect((await dismissIn(project, { ...pages, '/c': passed() }, warning.key)).stdout).not.toContain('--everywhere');
  const offer = `claude-runner dismiss ${findingId(warning.key)} --everywhere --reason 'Can wait'`;
  expect((await dismissIn(project, pages, warning.key)).stdout).toContain(offer);
  expect(blockingIn(project, withFlow, pages)).toEqual(['order']);
  await dismissIn(project, pages, warning.key, '--everywhere');
  expect(blockingIn(project, withFlow, pages)).toEqual([]);
});
