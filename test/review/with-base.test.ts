// The verdict of a review that has run the base.
import { expect, test } from 'bun:test';
import { defaultFindings, requestOf } from '../../src/cli/commands/fix.ts';
import { findingIn } from '../../src/cli/find-finding.ts';
import { findingsToFix } from '../../src/fix/request.ts';
import { markdownOf } from '../../src/report/markdown.ts';
import { findingId } from '../../src/results/finding-id.ts';
import { summarize } from '../../src/results/summary.ts';
import { toSummaryJson } from '../../src/results/summary-json.ts';
import { applyEvent, foldEvents } from '../../src/results/sweep.ts';
import { withDifferences } from '../../src/results/with-differences.ts';
import { criteriaHeldIn } from '../../src/review/base/sweep-base.ts';
import { withReview } from '../../src/review/verdict/verdict.ts';
import { failedFlow, journalOf, notRecorded, passed, passedFlow } from '../report/flow-journal.ts';

const CHANGE = { name: 'the branch x', title: 'X', base: 'main', commit: 'abc1234', files: 1 };
const failing = (check, message, severity?) => ({ check, kind: 'assertion', message, key: message, severity });
const differs = (message, severity?) => passed({ failures: [failing('compare', message, severity)] });
const THROWS = passed({ status: 'failed', failCount: 1, failures: [failing('consoleErrors', 'boom')] });
const SKIPPED = passed({ status: 'skipped', reason: 'redirected', errors: ['It leads elsewhere.'] });
const LOWER = { '/': differs('every total is lower') };
const INTENDED = [
  { id: findingId('every total is lower'), sentence: 'Show totals @without tax.', source: 'the pull request' },
];
const FEATURE = { head: { 'criterion a': passedFlow() }, held: { 'criterion a': false } };
const REFACTORING = { promisesNothingNew: true };
const suspecting = (result, heldOnBase?) => ({ 'criterion bug': result, heldOnBase });

/** `/` passes and is the same on both versions, unless `head` or `compared` says otherwise. */
function sweepOf({ head = {}, compared = {}, base = {}, held = {}, suspicion, intended = [], pending = [], ...plan }) {
  const { heldOnBase, ...suspected } = suspicion ?? {};
  const planned = (results) =>
    Object.keys(results).flatMap((route) =>
      route.startsWith('criterion') ? { name: route, title: route, route } : [],
    );
  const review = {
    ...{ id: '1', change: CHANGE, command: 'claude-runner review', touched: [], notes: [], runsBase: true },
    ...{ criteria: planned(head), suspicions: planned(suspected), baseline: { name: 'main', pending: [] }, ...plan },
  };
  const [started, jobs, runStarted, ...rest] = journalOf({ '/': passed(), ...head, ...suspected });
  const sweep = foldEvents([started, jobs, { ...runStarted, review }]);
  const apply = (event) => applyEvent(sweep, { at: started.at, ...event });
  if (review.runsBase) {
    const comparisons = journalOf({ '/': passed(), ...compared }).filter(({ type }) => type === 'job-finished');
    for (const event of comparisons) apply({ ...event, type: 'job-compared' });
    apply({ type: 'comparison-ended', intended, pending, notes: [] });
    const { results, flows } = toSummaryJson(summarize(foldEvents(journalOf(base))));
    apply({
      type: 'base-swept',
      baseline: { ...results, ...flows },
      pending: [],
      held: { ...held, 'criterion bug': heldOnBase },
    });
  }
  for (const event of rest)
    apply({ ...event, result: event.result && withDifferences(event.result, event.job, sweep) });
  return sweep;
}

function summaryOf({ dismissed = [], ...facts }) {
  const sweep = sweepOf(facts);
  const dismissals = dismissed.map((key) => ({ id: findingId(key), reason: 'Meant' }));
  return withReview(summarize(sweep, { history: [], dismissals }), sweep);
}

const MET = 'pass: 1 criterion met, no differences in behaviour, no new errors';
const CLEAN = 'pass: no new behaviour promised, no differences in behaviour, no new errors';
const DIFFERS = 'block: 1 difference in behaviour';
const BESIDE_THE_POINT = 'incomplete: the point of the change was not tested';

test.each([
  ['a new feature works', FEATURE, MET],
  ['a page differs', { ...FEATURE, compared: LOWER }, DIFFERS],
  ['a page differs in its wording', { ...FEATURE, compared: { '/': differs('reworded', 'warning') } }, MET],
  ['a difference is dismissed', { ...FEATURE, compared: LOWER, dismissed: ['every total is lower'] }, MET],
  [
    'a difference is intended',
    { ...FEATURE, compared: LOWER, intended: INTENDED },
    'pass: 1 criterion met, 1 intended difference, no new errors',
  ],
  [
    'another difference is intended',
    { ...FEATURE, compared: { '/': differs('a row is gone') }, intended: INTENDED },
    DIFFERS,
  ],
  ['a page differs that the sweep skips', { ...REFACTORING, head: { '/': SKIPPED }, compared: LOWER }, DIFFERS],
  [
    'a page with an intended difference throws',
    {
      ...FEATURE,
      head: { ...FEATURE.head, '/': THROWS },
      base: { '/': passed() },
      compared: LOWER,
      intended: INTENDED,
    },
    'block: 1 new error',
  ],
  ['a page throws on both versions', { ...REFACTORING, head: { '/': THROWS }, base: { '/': THROWS } }, CLEAN],
  ['the only criterion held on the base', { ...FEATURE, held: { 'criterion a': true } }, BESIDE_THE_POINT],
  ['the only criterion was skipped on the base', { ...FEATURE, held: {} }, BESIDE_THE_POINT],
  [
    'one of two criteria held on the base',
    { head: { ...FEATURE.head, 'criterion b': passedFlow() }, held: { ...FEATURE.held, 'criterion b': true } },
    'pass: 2 criteria met, no differences in behaviour, no new errors',
  ],
  ["a refactoring's criterion held on the base", { ...FEATURE, ...REFACTORING, held: { 'criterion a': true } }, MET],
  ['a feature has no criteria', {}, 'incomplete: no criteria'],
  ['a refactoring compares clean', REFACTORING, CLEAN],
  ['a refactoring differs', { ...REFACTORING, compared: LOWER }, DIFFERS],
  ['a refactoring has no base', { ...REFACTORING, runsBase: false }, 'incomplete: no criteria'],
  [
    "a refactoring's route is not compared",
    { ...REFACTORING, head: { '/a': passed() }, compared: { '/a': SKIPPED } },
    'incomplete: 1 route not checked',
  ],
  [
    "a feature's route is not compared",
    { ...FEATURE, head: { ...FEATURE.head, '/a': passed() }, compared: { '/a': SKIPPED } },
    MET,
  ],
  [
    "a refactoring's route has an old error, and is not compared",
    {
      ...REFACTORING,
      head: { '/a': { ...THROWS, httpStatus: 200 } },
      base: { '/a': THROWS },
      compared: { '/a': SKIPPED },
    },
    'incomplete: 1 route not checked',
  ],
  [
    "a refactoring's route answers 500 on both versions, and is not compared",
    {
      ...REFACTORING,
      head: { '/a': { ...THROWS, httpStatus: 500 } },
      base: { '/a': THROWS },
      compared: { '/a': SKIPPED },
    },
    CLEAN,
  ],
  [
    "a feature's route shows a difference that could not be confirmed",
    { ...FEATURE, compared: { '/': { ...SKIPPED, incomplete: true } } },
    'incomplete: 1 route not checked',
  ],
  [
    'a route has more differences than are stored, and those that are stored are intended',
    { ...FEATURE, compared: { '/': { ...LOWER['/'], incomplete: true } }, intended: INTENDED },
    'incomplete: 1 route not checked',
  ],
  [
    'the comparison could not finish',
    { ...FEATURE, compared: { '/': undefined }, pending: [{ why: 'Other data.', routes: ['/'] }] },
    'incomplete: 1 route not checked',
  ],
  [
    'a suspicion fails on the change alone',
    { ...FEATURE, suspicion: suspecting(failedFlow(), true) },
    'block: 1 suspected bug confirmed',
  ],
  ['a suspicion fails on both versions', { ...FEATURE, suspicion: suspecting(failedFlow(), false) }, MET],
  [
    'a suspicion fails on both versions, and crashes only the change',
    {
      ...FEATURE,
      suspicion: suspecting({ ...failedFlow(), failures: [...failedFlow().failures, ...THROWS.failures] }, false),
    },
    'block: 1 suspected bug confirmed',
  ],
  ['a suspicion passes', { ...REFACTORING, suspicion: suspecting(passedFlow(), true) }, CLEAN],
  ['a suspicion stands in for criteria', { suspicion: suspecting(passedFlow(), false) }, 'incomplete: no criteria'],
  [
    "a refactoring's suspicion is not recorded",
    { ...REFACTORING, suspicion: suspecting(notRecorded()) },
    'incomplete: 1 suspected bug unchecked',
  ],
  [
    'a suspicion fails with no base',
    { ...REFACTORING, runsBase: false, suspicion: suspecting(failedFlow()) },
    'incomplete: no criteria, 1 suspected bug unchecked',
  ],
  [
    'a suspicion passes with no base',
    { ...REFACTORING, runsBase: false, suspicion: suspecting(passedFlow()) },
    'incomplete: no criteria',
  ],
])('the verdict when %s', (_, facts, expected) => {
  const { verdict, reasons } = summaryOf(facts).review;
  expect(`${verdict}: ${reasons.join(', ')}`).toBe(expected);
});

test('a difference of the last review is fixed only if its route was compared again', () => {
  const earlierErrors = [{ id: findingId('lower'), message: 'lower', routes: ['/'], isDifference: true }];
  const since = (facts) => summaryOf({ ...FEATURE, earlierErrors, ...facts }).review.sinceLastReview;
  expect(since({})).toEqual({ fixed: ['lower (/)'], stillOpen: [] });
  expect(since({ runsBase: false })).toEqual({ fixed: [], stillOpen: ['lower (/)'] });
  expect(since({ compared: { '/': differs('lower') } })).toEqual({ fixed: [], stillOpen: ['lower (/)'] });
});

test("review.md has each difference, the ticket's sentence as plain text, and what held on the base", () => {
  const summary = summaryOf({
    head: { 'criterion a': passedFlow(), '/a': passed() },
    held: { 'criterion a': true },
    compared: { ...LOWER, '/a': differs('a row is gone') },
    intended: INTENDED,
    suspicion: suspecting(failedFlow(), true),
  });
  const markdown = markdownOf(summary);
  expect(markdown).toMatch(
    /held on the base already.*Differences in behaviour.*a row is gone.*Confirmed: criterion bug.*intended, in claude's opinion.*total is lower.*Show totals.*the pull request/s,
  );
  expect(markdown).not.toMatch(/@without|### Warnings/);
  expect(summary.results.find(({ subject }) => subject.name === '/').status).toBe('passed');
});

test('a new HTTP 500 is one finding, and blocks even if claude excuses it', () => {
  const key = 'access: HTTP 500 on /';
  const answering = (failure) =>
    passed({ status: 'failed', failCount: 1, httpStatus: 500, errors: [failure.message], failures: [failure] });
  const facts = {
    ...REFACTORING,
    base: { '/': passed() },
    head: { '/': answering(failing('status', 'HTTP 500')) },
    compared: { '/': answering(failing('compare', key)) },
  };
  const summary = summaryOf(facts);
  expect(summary.review.reasons).toEqual(['1 difference in behaviour']);
  expect(summary.results[0]).toMatchObject({ status: 'failed', failCount: 1, errors: [key] });
  expect(summaryOf({ ...facts, dismissed: [key] }).review.verdict).toBe('pass');
  const intended = [{ ...INTENDED[0], id: findingId(key) }];
  expect(summaryOf({ ...facts, intended }).review.reasons).toEqual(['1 new error']);
});

test("fix compares a review's difference with the review's base, and takes one base at a time", () => {
  const failure = { ...failing('compare', 'lower'), difference: { steps: [], changes: [] } };
  const compared = { '/': passed({ failures: [failure] }) };
  const foundWith = (baseCommit) => findingIn(sweepOf({ compared, baseCommit }), findingId('lower'));
  expect(requestOf([foundWith('1a2b3c4')]).comparedWith).toEqual({ name: 'main', commit: '1a2b3c4' });
  expect(() => requestOf([foundWith('1a2b3c4'), foundWith('5d6e7f8')])).toThrow('two different bases');
});

test('a criterion that fails on the base and holds on the change is met, and is not called fixed', () => {
  const base = { 'criterion a': failedFlow(), '/': THROWS };
  const { review, fixedFindings, changes } = summaryOf({ ...FEATURE, base });
  expect(review.criteria).toMatchObject([{ status: 'met' }]);
  expect([fixedFindings.flatMap(({ routes }) => routes), changes.fixed]).toEqual([['/'], ['/']]);
});

test("plain fix takes a review's differences and new errors, and no old error, intended difference or criterion", () => {
  const old = passed({ status: 'failed', failCount: 1, failures: [failing('consoleErrors', 'old')] });
  const summary = summaryOf({
    head: { '/': old, '/a': THROWS, '/b': passed(), 'criterion a': failedFlow() },
    base: { '/': old, '/a': passed() },
    compared: { ...LOWER, '/b': differs('a row is gone') },
    intended: INTENDED,
  });
  expect(
    findingsToFix(summary)
      .map(({ message }) => message)
      .sort(),
  ).toEqual(['a row is gone', 'boom']);
});

test('fix says what to do if only a criterion blocks a review, or if its finding is named', () => {
  const facts = { head: { 'criterion a': failedFlow() } };
  const summary = summaryOf(facts);
  expect(() => defaultFindings(summary)).toThrow('fix --flow');
  expect(() => requestOf([findingIn(sweepOf(facts), summary.review.criteria[0].finding)])).toThrow('fix --flow');
});

test.each([
  ['passes twice', [passedFlow(), passedFlow()], true],
  ['passes, and then fails', [passedFlow(), failedFlow()], false],
  ['is skipped, and then fails', [SKIPPED, failedFlow()], false],
  ['passes once, and is skipped once', [passedFlow(), SKIPPED], undefined],
])('whether a flow held on the base if it %s there', (_, results, held) => {
  const job = { id: '1', subject: { kind: 'criterion', name: 'bug' } };
  const sweeps = results.map((result) => ({ jobs: new Map([['1', job]]), results: new Map([['1', result]]) }));
  expect(criteriaHeldIn([job], sweeps).bug).toBe(held);
});
