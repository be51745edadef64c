import { expect, test } from 'bun:test';
import * as fc from 'fast-check';
import { failureFromText } from '../../src/results/classify.ts';
import { decideNext } from '../../src/scheduler/decide-next.ts';
import { forAll } from '../rig/properties.ts';

const NOW = Date.UTC(2026, 0, 5, 22);
const HOUR = 3_600_000;
const POLICY = {
  driver: 'direct',
  retries: 0,
  maxAuthRetries: 10,
  maxConsecutiveCrashes: 5,
  delayAfterCrash: 5000,
  budget: { maxWait: 6 * HOUR },
};

const passed = { kind: 'checked', checks: { passCount: 1, failCount: 0, failures: [] } };
const failed = (...errors) => ({
  kind: 'checked',
  checks: { passCount: 0, failCount: errors.length, failures: errors.map((text) => failureFromText(text)) },
});
const gap = (reason) => ({ kind: 'skipped', reason, detail: 'No verdict.' });
const incident = (cause, resetsAt?) => ({ kind: 'incident', cause, detail: 'Trouble.', resetsAt });
const signedOut = { kind: 'signed-out', landedOn: '/login' };
const skips = (reason) => ({ do: 'record', verdict: { kind: 'skipped', reason } });
const answering = (status, more) => ({ suspects: [{ api: '/api', endpoint: '/api/a', status, ...more }] });
const RECORD = { do: 'record', verdict: { kind: 'checked' } };
const RETRY = { do: 'retry' };

/** `times` is how often the job has met this very outcome before. */
function decide(outcome, { times = 0, retries = 0, streaks = {}, ...rest } = {}) {
  const circumstances = {
    ...{ earlier: Array(times).fill(outcome), retriesUsed: times, suspects: [], canRenewSession: false },
    streaks: { crashes: 0, 'set-up': 0, 'signed-out': 0, ...streaks },
    ...{ isSetupProven: true, hasRecovered: false, waitedMs: 0, now: NOW, haltAt: Number.POSITIVE_INFINITY },
    ...rest,
  };
  return decideNext(outcome, circumstances, { ...POLICY, retries });
}

test.each([
  ['a pass', passed, {}, RECORD],
  ['a failed check', failed('Text not found: "Orders"'), { retries: 2 }, RECORD],
  ['an error that would block a review', failed('Uncaught Error: x'), { needsConfirming: true }, RETRY],
  ['such an error for the second time', failed('Uncaught Error: x'), { needsConfirming: true, times: 1 }, RECORD],
  ['a missing element, with retries', failed('Element not found: h1'), { retries: 2, times: 1 }, RETRY],
  ['a missing element, with its retries spent', failed('Element not found: h1'), { retries: 2, times: 2 }, RECORD],
  [
    'a missing element beside a script error',
    failed('Element not found: h1', 'Uncaught Error: x'),
    { retries: 2 },
    RECORD,
  ],
  ['a failed request', failed('HTTP 500'), answering(500), { do: 'check-for-outage' }],
  ['a failed request on a page that passes', passed, answering(500), RECORD],
  ['a 401', failed('HTTP 401'), { ...answering(401), canRenewSession: true }, { do: 'renew-session' }],
  ['a 401 with a new session', failed('HTTP 401'), answering(401), { do: 'check-for-outage' }],
  [
    'a 429',
    failed('HTTP 429'),
    answering(429, { retryAfterMs: 9000 }),
    { do: 'treat-as', outcome: { cause: 'rate-limited', resetsAt: NOW + 9000 } },
  ],
  ['a wait that the app asks for', incident('rate-limited', NOW + 9000), {}, { do: 'wait', until: NOW + 9000 }],
  ['one past budget.maxWait', incident('rate-limited', NOW + 9 * HOUR), {}, { do: 'halt' }],
  ['a failure while the browser stood still', { ...failed('Blank'), wasStalled: true }, {}, { do: 'treat-as' }],

  ['a crash', gap('crashed'), { streaks: { crashes: 3 } }, skips('crashed')],
  ['the fifth crash in a row', gap('crashed'), { streaks: { crashes: 4 } }, { do: 'recover' }],
  [
    'five more after the recovery',
    gap('crashed'),
    { streaks: { crashes: 4 }, hasRecovered: true },
    { do: 'halt', reopen: 'crashes' },
  ],
  ['no evidence', gap('unverified'), {}, RETRY],
  ['no evidence twice', gap('unverified'), { times: 1 }, skips('unverified')],
  ['a timeout', gap('timeout'), {}, skips('timeout')],
  ['a timeout, with retries', gap('timeout'), { retries: 1 }, RETRY],
  [
    'no panel on the first three routes',
    gap('no-panel'),
    { isSetupProven: false, streaks: { 'set-up': 2 } },
    { do: 'probe', otherwise: { do: 'halt', reopen: 'set-up' } },
  ],
  ['no panel, once it has been seen', gap('no-panel'), { streaks: { 'set-up': 2 } }, skips('no-panel')],
  ['an inconclusive attempt', { kind: 'inconclusive', detail: 'Another tab wrote.' }, {}, RETRY],
  [
    'two inconclusive attempts',
    { kind: 'inconclusive', detail: 'Another tab wrote.' },
    { times: 1 },
    skips('unverified'),
  ],

  ['a dead app', incident('app-down'), {}, { do: 'restart', what: 'app', next: RETRY }],
  ['a dead Chrome', incident('browser-down'), { times: 1 }, { do: 'restart', what: 'browser', next: RETRY }],
  [
    'the third incident of one route',
    incident('app-down'),
    { times: 2 },
    { next: { do: 'probe', ifWorks: skips('crashed'), otherwise: { do: 'halt' } } },
  ],
  ['an unreachable extension', incident('extension-unreachable'), {}, { do: 'restart', what: 'browser' }],
  ['one that stays unreachable', incident('extension-unreachable'), { times: 1 }, { do: 'restart', what: 'extension' }],
  ['one that no restart brings back', incident('extension-unreachable'), { times: 3 }, { do: 'halt' }],

  ['an auth page', signedOut, {}, { do: 'sign-in' }],
  [
    'the third auth page of one route',
    signedOut,
    { times: 2 },
    { do: 'probe', route: 'same-role', ifWorks: skips('signed-out'), otherwise: { do: 'sign-in' } },
  ],
  ['the last sign-in', signedOut, { times: 9 }, { do: 'sign-in' }],
  ['still signed out', signedOut, { times: 10 }, { do: 'park' }],
  [
    'a refused password',
    signedOut,
    { times: 1, signIn: { kind: 'refused', detail: 'Wrong.' } },
    { do: 'park', detail: 'Wrong.' },
  ],

  ['a usage limit', incident('usage-limit', NOW + HOUR), {}, { do: 'wait', until: NOW + HOUR + 2000 }],
  ['one with no reset time', incident('usage-limit'), {}, { do: 'wait', until: NOW + HOUR / 4 }],
  [
    'one that resets after until',
    incident('usage-limit', NOW + HOUR),
    { haltAt: NOW + 1000 },
    { do: 'halt', detail: expect.stringContaining('past until') },
  ],
  [
    'one that resets after budget.maxWait',
    incident('usage-limit', NOW + 2 * HOUR),
    { waitedMs: 5 * HOUR },
    { do: 'halt', detail: expect.stringContaining('budget.maxWait') },
  ],
  ['overload', incident('api-trouble'), { times: 2 }, { do: 'wait', until: NOW + 20_000 }],
  ['long overload', incident('api-trouble'), { times: 7 }, { do: 'wait', until: NOW + 300_000 }],
  ['endless overload', incident('api-trouble'), { times: 8 }, { do: 'halt' }],
  ['a fault that hits every route', { kind: 'fatal', detail: 'Log in.' }, {}, { do: 'halt', detail: 'Log in.' }],
])('%s', (_, outcome, circumstances, step) => {
  expect(decide(outcome, circumstances)).toMatchObject(step);
});

const TROUBLES = [
  ...[
    'app-down',
    'browser-down',
    'extension-unreachable',
    'api-trouble',
    'machine-slept',
    'backend-down',
    'rate-limited',
  ].map((cause) => incident(cause)),
  ...['crashed', 'unverified', 'timeout', 'navigated', 'no-panel'].map(gap),
  signedOut,
  { kind: 'inconclusive', detail: 'Another tab wrote.' },
];

test('whatever came before, trouble is never recorded as a pass or a failure', () =>
  forAll(
    fc.constantFrom(...TROUBLES),
    fc.array(fc.constantFrom(...TROUBLES, failed('HTTP 503'))),
    (outcome, earlier) => {
      expect(JSON.stringify(decide(outcome, { earlier, retries: 3 }))).not.toContain('"checked"');
    },
  ));

const endsTheJob = (step) =>
  ['record', 'park', 'halt'].includes(step.do) ||
  (step.do === 'restart' && endsTheJob(step.next)) ||
  (step.do === 'probe' && endsTheJob(step.ifWorks) && endsTheJob(step.otherwise));

test('each kind of trouble ends its job within eleven repeats, whatever comes between them', () =>
  forAll(fc.constantFrom(...TROUBLES), fc.array(fc.constantFrom(...TROUBLES)), (outcome, others) => {
    const between = others.filter((other) => other !== outcome);
    const earlier = [...between, ...Array(10).fill(outcome)];
    expect(decide(outcome, { earlier, retries: 3, retriesUsed: 3 })).toSatisfy(endsTheJob);
  }));
