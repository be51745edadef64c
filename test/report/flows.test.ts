import { expect, test } from 'bun:test';
import { compose } from '../../src/notify/message.ts';
import { milestoneFinder } from '../../src/notify/milestones.ts';
import { embeddedFiles } from '../../src/report/embedded-files.ts';
import { lineOf } from '../../src/report/event-lines.ts';
import { headlineOf } from '../../src/report/headline.ts';
import { junitOf } from '../../src/report/junit.ts';
import { summarize } from '../../src/results/summary.ts';
import { applyEvent, foldEvents } from '../../src/results/sweep.ts';
import { failedFlow, journalOf, notRecorded, passed, passedFlow, repairedFlow } from './flow-journal.ts';

const summaryOf = (results) => summarize(foldEvents(journalOf(results)));

/** What a listener makes of each event, as it happens. */
function follow([first, ...events], listener) {
  const sweep = foldEvents([first]);
  return events.flatMap((event) => {
    applyEvent(sweep, event);
    return listener(event, sweep) ?? [];
  });
}

test.each([
  ['The flow passed', { a: passedFlow() }],
  ['All 2 flows passed, 1 warning', { a: passedFlow(), b: repairedFlow() }],
  ['All 2 routes and 1 flow passed', { '/a': passed(), '/b': passed(), a: passedFlow() }],
  ['1 route and 1 flow passed', { '/a': passed(), a: passedFlow() }],
  ['1 failed, 1 skipped, 0 of 2 flows passed', { a: failedFlow(), b: notRecorded() }],
  ['1 failed, 1 of 1 route and 1 of 2 flows passed', { '/a': passed(), a: failedFlow(), b: passedFlow() }],
  ['All 2 jobs passed', { a: [passedFlow(), passedFlow({ device: 'iPhone 15' })] }],
])('the headline: %s', (headline, results) => {
  expect(headlineOf(summaryOf(results)).headline).toBe(headline);
});

test("the terminal shows claude's steps while it records, and says what was recorded or repaired", () => {
  const usage = { costUsd: 0.12, turns: 4, inputTokens: 900, outputTokens: 100 };
  const events = journalOf({ '/': passed(), create: passedFlow({ recorded: true, usage }), edit: repairedFlow() });
  events.splice(4, 0, { ...events[4], type: 'agent-step', step: { kind: 'calls', text: 'look' } });
  const lines = follow(events, lineOf).filter(({ kind }) => kind !== 'detail');
  expect(lines.map(({ text }) => text)).toEqual([
    'Sweeping 1 route and 2 flows of http://shop.test (direct driver)',
    '✓ /  3 checks passed, 900 ms',
    '  create → look',
    '✓ create [clerk]  3 checks passed, recorded, 900 ms, $0.12',
    '✓ edit [clerk]  3 checks passed, repaired, 900 ms',
  ]);
});

test('flows finish as a group of their own, and the webhook counts them', () => {
  const results = { '/': passed(), create: failedFlow(), edit: passedFlow() };
  const milestones = follow(journalOf(results), milestoneFinder(0));
  expect(milestones.map(({ title }) => title)).toEqual([
    'Sweep started: 1 route and 2 flows to go',
    'Section main finished: 1 passed, 0 failed, 0 skipped',
    'Flows finished: 1 passed, 1 failed, 0 skipped',
    'Sweep finished',
  ]);
  const counts = { totalRoutes: 1, routesFailed: 0, totalFlows: 2, flowsPassed: 1, flowsFailed: 1 };
  expect(compose(milestones, summaryOf(results)).data).toMatchObject(counts);
});

test('JUnit has the flows in a suite of their own', () => {
  const sweep = foldEvents(journalOf({ '/': passed(), create: failedFlow(), edit: notRecorded() }));
  const xml = junitOf(sweep, summarize(sweep));
  expect(xml).toMatch(/<testsuite name="main" tests="1" failures="0"/);
  expect(xml).toMatch(/<testsuite name="flows" tests="2" failures="1".*\n.*<testcase name="create" classname="flows"/);
  expect(xml).toContain('<skipped message="not-recorded: It has no recording.">');
});

test("a report never embeds a trace, and has room for a failed step's screenshot first", () => {
  const summary = summaryOf({ create: failedFlow() });
  const read = (path) => Buffer.alloc(path.includes('step') ? 1_500_000 : 10);
  const names = [...embeddedFiles(summary, read)].map(([path]) => path.replace(/.*?-/, ''));
  expect(names).toEqual(['screenshot.jpg', 'evidence.txt', 'thumbnail.jpg', 'step-5.jpg', 'step-1.jpg']);
});
