import { expect, test } from 'bun:test';
import { markdownOf } from '../../src/report/markdown.ts';
import { findingId, withPlace } from '../../src/results/finding-id.ts';
import { summarize } from '../../src/results/summary.ts';
import { toSummaryJson } from '../../src/results/summary-json.ts';
import { foldEvents } from '../../src/results/sweep.ts';
import { withReview } from '../../src/review/verdict/verdict.ts';
import { upgradeEvent } from '../../src/state/migrations.ts';
import { failedFlow, journalOf, notRecorded, passed, passedFlow } from '../report/flow-journal.ts';

const CHANGE = { name: 'the branch x', title: 'X', base: 'main', commit: 'abc1234', files: 1 };
const withError = (message, result = passed()) => ({
  ...result,
  ...{ status: 'failed', failCount: 1, errors: [message] },
  failures: [{ check: 'consoleErrors', kind: 'script', message, key: message }],
});
const HTTP_500 = { check: 'status', kind: 'assertion', message: 'HTTP 500', key: 'HTTP 500', isGeneric: true };
const errorPage = (route) => ({ ...withError('HTTP 500'), incomplete: true, failures: [withPlace(HTTP_500, route)] });
const showing = (seen, flow = failedFlow()) => ({ ...flow, failures: [{ ...flow.failures[0], seen }] });
const NOT_PROVED = { check: 'proof', kind: 'assertion', severity: 'warning', message: 'Not proved. Why.', key: 'Why.' };
const MET = { 'criterion a': passedFlow() };

/** `before` are the baseline's results. `results` replaces them as its summary would have them. */
function summaryOf(results, before, { dismissed = [], results: asStored, ...plan } = {}) {
  const baseline = before && toSummaryJson(summarize(foldEvents(journalOf(before))));
  const names = Object.keys(results).filter((name) => name.startsWith('criterion '));
  const review = {
    ...{ id: '1', change: CHANGE, command: 'claude-runner review', touched: [], notes: [] },
    criteria: names.map((route) => ({ name: route.slice(10), title: route, route })),
    baseline: baseline && { name: 'a sweep', pending: baseline.pending.flatMap(({ routes }) => routes) },
    ...plan,
  };
  const events = journalOf(results).map((event) =>
    event.type === 'run-started'
      ? { ...event, review, baseline: asStored ?? (baseline && { ...baseline.results, ...baseline.flows }) }
      : event,
  );
  const dismissals = dismissed.map((key) => ({ id: findingId(key), reason: 'Later' }));
  const sweep = foldEvents(events);
  return withReview(summarize(sweep, { history: [], dismissals }), sweep);
}

test.each([
  ['all is well', { ...MET, '/': passed() }, undefined, 'pass'],
  ['there are no criteria', { '/': passed() }, { '/': passed() }, 'incomplete'],
  ['a criterion fails', { 'criterion a': failedFlow() }, undefined, 'block'],
  [
    'a criterion fails on one device',
    { 'criterion a': [passedFlow(), { ...failedFlow(), device: 'x' }] },
    undefined,
    'block',
  ],
  ['a criterion is not recorded', { 'criterion a': notRecorded() }, undefined, 'incomplete'],
  ['a criterion is pending', { 'criterion a': undefined }, undefined, 'incomplete'],
  [
    "a criterion's page has a new error",
    { 'criterion a': withError('boom', passedFlow()) },
    { '/': passed() },
    'block',
  ],
  [
    "a criterion's page has an old error",
    { 'criterion a': withError('boom', passedFlow()) },
    { '/': withError('boom') },
    'pass',
  ],
  [
    "a criterion's page has an error, with no baseline",
    { 'criterion a': withError('boom', passedFlow()) },
    undefined,
    'incomplete',
  ],
  ['a route has a new error', { ...MET, '/': withError('boom') }, { '/': passed() }, 'block'],
  ['a flow has a new error', { ...MET, order: failedFlow() }, { order: passedFlow() }, 'block'],
  ['a route has an old error', { ...MET, '/': withError('boom') }, { '/': withError('boom') }, 'pass'],
  ['a failing route has another error', { ...MET, '/': withError('bang') }, { '/': withError('boom') }, 'block'],
  ['an old error spreads', { ...MET, '/b': withError('boom') }, { '/': withError('boom'), '/b': passed() }, 'block'],
  ['a new route has an error of its own', { ...MET, '/b': withError('boom') }, { '/': passed() }, 'block'],
  ['a new route has the error of the others', { ...MET, '/b': withError('boom') }, { '/': withError('boom') }, 'pass'],
  [
    'a new route answers 500, as another did',
    { ...MET, '/a': errorPage('/a'), '/b': errorPage('/b') },
    { '/a': errorPage('/a') },
    'block',
  ],
  ['only the route that answered 500 still does', { ...MET, '/a': errorPage('/a') }, { '/a': errorPage('/a') }, 'pass'],
  [
    'a repaired page shows the error of the others',
    { ...MET, '/a': withError('boom') },
    { '/a': errorPage('/a'), '/b': withError('boom') },
    'pass',
  ],
  [
    'a repaired page shows an error of its own',
    { ...MET, '/a': withError('boom') },
    { '/a': errorPage('/a') },
    'block',
  ],
  ['a failing flow shows the same', { ...MET, order: showing('total') }, { order: showing('total') }, 'pass'],
  ['a failing flow shows something else', { ...MET, order: showing('no row') }, { order: showing('total') }, 'block'],
  ['a criterion is not proved', { 'criterion a': passedFlow({ failures: [NOT_PROVED] }) }, undefined, 'incomplete'],
  ['a route fails with no baseline', { ...MET, '/': withError('boom') }, undefined, 'incomplete'],
  [
    'a route fails that the baseline did not get to',
    { ...MET, '/': withError('boom') },
    { '/': undefined },
    'incomplete',
  ],
  ['a flow fails that the baseline skipped', { ...MET, order: failedFlow() }, { order: notRecorded() }, 'incomplete'],
  ['a flow is newly skipped', { ...MET, order: notRecorded() }, { order: passedFlow() }, 'incomplete'],
  ['a flow is skipped, as in the baseline', { ...MET, order: notRecorded() }, { order: notRecorded() }, 'pass'],
  ['a route is pending', { ...MET, '/': undefined }, { '/': passed() }, 'incomplete'],
])('the verdict when %s', (_, results, before, verdict) => {
  expect(summaryOf(results, before).review.verdict).toBe(verdict);
});

test('a dismissal excuses a new error, and never a criterion', () => {
  const failed = failedFlow();
  const dismissed = ['boom', failed.failures[0].key];
  expect(summaryOf({ ...MET, '/': withError('boom') }, { '/': passed() }, { dismissed }).review.verdict).toBe('pass');
  expect(summaryOf({ 'criterion a': failed }, undefined, { dismissed }).review.verdict).toBe('block');
});

test('criteria that could not be derived leave it incomplete, though the others are met', () => {
  const { review } = summaryOf(MET, undefined, { gap: 'claude is logged out.' });
  expect(review).toMatchObject({ verdict: 'incomplete', notes: ['claude is logged out.'] });
});

test('an error of the last review is fixed only where its route was checked again', () => {
  const before = { '/a': passed(), '/b': passed(), '/c': passed() };
  const earlierErrors = Object.keys(before).map((route) => ({ id: findingId(route), message: route, routes: [route] }));
  const { review } = summaryOf({ '/a': passed(), '/b': undefined, '/c': withError('/c') }, before, { earlierErrors });
  expect(review.sinceLastReview).toEqual({ fixed: ['/a (/a)'], stillOpen: ['/b (/b)', '/c (/c)'] });
});

test('review.md has the verdict, the criteria with the worst first, and then the rest', () => {
  const results = { ...MET, 'criterion b': failedFlow(), '/': withError('<img src=x> @octocat') };
  const markdown = markdownOf(summaryOf(results, { '/': passed() }));
  expect(markdown).toMatch(
    /^## ❌ Blocked: 1 criterion not met, 1 new error.*criterion b.*0\.00.*criterion a.*30\.00.*New errors/s,
  );
  expect(markdown).not.toMatch(/(?<!\\)<img|@octocat/);
});

test('an error that the baseline only carries over from its history excuses nothing', () => {
  const carried = { id: findingId('boom'), message: 'boom', severity: 'error', change: 'not-checked' };
  const baseline = { '/': { status: 'passed', section: 'main', findings: [carried] } };
  const { review } = summaryOf({ ...MET, '/': withError('boom') }, { '/': passed() }, { results: baseline });
  expect(review).toMatchObject({ verdict: 'incomplete', unattributedErrors: [{ routes: ['/'] }], oldErrors: [] });
});

test('an error whose route is gone is neither fixed nor open, and a note says so', () => {
  const earlierErrors = [{ id: findingId('boom'), message: 'boom', routes: ['/gone'] }];
  expect(summaryOf(MET, { '/gone': passed() }, { earlierErrors }).review).toMatchObject({
    sinceLastReview: { fixed: [], stillOpen: [] },
    notes: [expect.stringContaining('no longer swept: boom')],
  });
});

test('an HTTP 500 that blocked the review of an earlier release is still open, and a baseline of that release excuses only its own routes', () => {
  const old = { id: findingId('HTTP 500'), message: 'HTTP 500', severity: 'error', change: 'new' };
  const stored = { '/a': { status: 'failed', section: 'main', findings: [old] } };
  const results = { ...MET, '/a': errorPage('/a'), '/b': errorPage('/b') };
  const earlierErrors = [{ id: old.id, message: old.message, routes: ['/b'] }];
  expect(summaryOf(results, { '/a': passed() }, { results: stored, earlierErrors }).review).toMatchObject({
    newErrors: [{ routes: ['/b'] }],
    oldErrors: [{ routes: ['/a'] }],
    sinceLastReview: { fixed: [], stillOpen: ['HTTP 500 (/b)'] },
  });
});

test('a met criterion quotes what it expects, also from a journal that has only the words of its steps', () => {
  const evidenceOf = (result) => summaryOf({ 'criterion a': result }).review.criteria[0].evidence;
  const step = { text: 'expect the page to contain "Paid"', status: 'passed' };
  const marked = { ...step, isExpectation: true, expected: 'it is paid' };
  const stored = passedFlow({ steps: [{ ...step, item: '2. **Expect:** it is paid.' }] });
  const { result: upgraded } = upgradeEvent({ type: 'job-finished', result: stored });

  expect(evidenceOf(passedFlow({ steps: [marked] }))).toBe('Verified in a replay of 1 step: it is paid.');
  expect(evidenceOf(upgraded)).toBe('Verified in a replay of 1 step: it is paid.');
});
