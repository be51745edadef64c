import { expect, test } from 'bun:test';
import * as fc from 'fast-check';
import { decideProof } from '../../src/fix/proof/decide-proof.ts';
import { isBeyondChance } from '../../src/fix/proof/steadiness.ts';

const problem = (text, effect = 'confirm') => ({ key: text, text, effect });
const [A, B, C] = ['A fails', 'B fails', 'C fails'].map((text) => problem(text));
const STILL_SHOWS = problem('It still shows', 'refuse');
const LOST_TEXT = problem('A text is gone', 'flag');

const checked = (check, ...problems) => ({ did: 'check-patch', check, problems });
const without = (...problems) => ({ did: 'check-without-patch', problems });
const counted = (shown, loads = 5, ...newErrors) => ({ did: 'count-faults', shown, loads, newErrors });
const next = (check, more = {}) => ({ do: 'check-patch', check, ...more });
const refuse = (...reasons) => ({ do: 'refuse', reasons });
const commit = (...flags) => ({ do: 'commit', flags: flags.map((flag) => expect.stringMatching(flag)) });
const recheck = (...problems) => ({ do: 'check-without-patch', problems });

const START = [checked('protected-files')];
const SWEPT = [...START, checked('app')];
const LOADED = [...SWEPT, checked('repeated-loads')];
const COUNTED = [...LOADED, counted(5)];
const COMPARED = checked('side-effects');
const END = [checked('with-recordings'), COMPARED];
const PASSED = [...COUNTED, checked('with-recordings')];
const REST = [checked('repeated-loads'), counted(5), ...END];
const UNSTEADY = [...LOADED, counted(2), checked('repeated-loads')];
const REJECTED_RECORDING = [...COUNTED, checked('with-recordings', A), without(), checked('with-recordings', A)];

// biome-ignore format: one case a row
test.each([
  ['protected files come first', [], next('protected-files')],
  ['then the app', START, next('app', { suspects: [], excused: [] })],
  ['then five loads with the patch', SWEPT, next('repeated-loads', { loads: 5 })],
  ['then five without', LOADED, { do: 'count-faults', loads: 5 }],
  ['then the recordings', COUNTED, next('with-recordings')],
  ['then the comparison with the unpatched code', PASSED, next('side-effects')],
  ['and then the patch is committed', [...SWEPT, ...REST], commit()],

  ['a protected file refuses at once', [checked('protected-files', STILL_SHOWS)], refuse('It still shows')],
  ['so does the fault', [...START, checked('app', STILL_SHOWS, A, LOST_TEXT)], refuse('It still shows', 'A fails')],
  ['also on a repeated load', [...SWEPT, checked('repeated-loads', STILL_SHOWS)], refuse('It still shows')],
  ['what may be intended is flagged', [...START, checked('app', LOST_TEXT), ...REST], commit('A text is gone')],

  ['what could be an outage is looked for without the patch', [...START, checked('app', A, LOST_TEXT)], recheck(A)],
  ['and then with it again', [...START, checked('app', A), without(B)], next('app', { suspects: [A], excused: [B] })],
  ['twice with the patch refuses it', [...START, checked('app', A), without(), checked('app', A)], refuse('A fails')],
  ['once is flagged', [...START, checked('app', A), without(), checked('app'), ...REST], commit('only once.*A fails')],
  ['so is what shows without the patch', [...START, checked('app', A), without(B), checked('app'), ...REST], commit('A fails', 'without the patch: B fails')],
  ['a second problem is looked into too', [...START, checked('app', A), without(), checked('app', B)], recheck(B)],
  ['three different ones refuse', [...START, checked('app', A), without(), checked('app', B), without(), checked('app', C)], refuse(expect.stringContaining('3 times'), 'A fails', 'B fails', 'C fails')],
  ['an outage halts, and refuses nothing', [...START, checked('app', A), { ...without(), outage: 'Down' }], { do: 'halt', detail: 'Down' }],
  ['an outage during the loads has them repeated', [...SWEPT, checked('repeated-loads', A), without()], next('repeated-loads', { loads: 5 })],
  ['an outage is not taken for a fault that has gone', [...LOADED, { ...counted(0), outage: 'Down' }], { do: 'halt', detail: 'Down' }],

  ['a fault that has gone by itself is not fixed', [...LOADED, counted(0)], { do: 'drop-item', reason: expect.stringContaining('none of 5 loads') }],
  ['an unsteady fault needs 25 more loads with the patch', [...LOADED, counted(4)], next('repeated-loads', { loads: 25 })],
  ['and 25 more without', UNSTEADY, { do: 'count-faults', loads: 25 }],
  ['8 of 30 prove it, with a flag', [...UNSTEADY, counted(6, 25), ...END], commit('unsteady.*8 of 30')],
  ['unless another error has taken its place', [...UNSTEADY, counted(12, 25, STILL_SHOWS)], refuse('It still shows')],
  ['a rare new error is flagged', [...LOADED, counted(5, 5, LOST_TEXT), ...END], commit('A text is gone')],
  ['7 of 30 do not', [...UNSTEADY, counted(5, 25)], { do: 'drop-item', reason: expect.stringMatching(/unsteady.*7 of 30/) }],

  ['a recording is kept if a check fails once', [...COUNTED, checked('with-recordings', A), without(), ...END], commit('only once')],
  ['if it fails twice, the patch is checked alone', REJECTED_RECORDING, next('without-recordings', { suspects: [] })],
  ['and committed without the recording', [...REJECTED_RECORDING, checked('without-recordings'), COMPARED], commit('not in this commit')],
  ['also if that check fails once', [...REJECTED_RECORDING, checked('without-recordings', B), without(), checked('without-recordings'), COMPARED], commit('only once.*B fails', 'not in this commit')],
  ['but not twice', [...REJECTED_RECORDING, checked('without-recordings', A), without(), checked('without-recordings', A)], refuse('A fails')],

  ['a side effect is flagged', [...PASSED, checked('side-effects', LOST_TEXT)], commit('A text is gone')],
  ['a comparison that fails may be an outage', [...PASSED, checked('side-effects', A)], recheck(A)],
  ['which halts', [...PASSED, checked('side-effects', A), { ...without(), outage: 'Down' }], { do: 'halt', detail: 'Down' }],
  ['or else it is tried again', [...PASSED, checked('side-effects', A), without()], next('side-effects')],
  ['and leaves no flag if it then works', [...PASSED, checked('side-effects', A), without(), COMPARED], commit()],
  ['twice is flagged, and refuses nothing', [...PASSED, checked('side-effects', A), without(), checked('side-effects', A)], commit('not compared.*A fails')],
])('%s', (_, history, expected) => {
  expect(decideProof(history)).toMatchObject(expected);
});

const again = (isShown, outage) => ({ did: 'compare-without-patch', isShown, outage });
const GONE = [...SWEPT, checked('against-base')];
const IN_DOUBT = [...SWEPT, checked('against-base', A)];

// biome-ignore format: one case a row
test.each([
  ['the app is swept as ever', START, next('app')],
  ['and then compared with the base', SWEPT, next('against-base')],
  ['then again without the patch', GONE, { do: 'compare-without-patch' }],
  ['then come the last checks', [...GONE, again(true)], next('with-recordings')],
  ['and the commit', [...GONE, again(true), ...END], commit()],
  ['a difference that stays refuses', [...SWEPT, checked('against-base', STILL_SHOWS)], refuse('It still shows')],
  ['one that has gone by itself is not fixed', [...GONE, again(false)], { do: 'drop-item', reason: expect.stringContaining('by itself') }],
  ['unless an outage hides it', [...GONE, again(false, 'Down')], { do: 'halt', detail: 'Down' }],
  ['what could not be compared is compared without the patch', IN_DOUBT, { do: 'compare-without-patch' }],
  ['an outage there halts', [...IN_DOUBT, again(false, 'Down')], { do: 'halt', detail: 'Down' }],
  ['otherwise the patch is compared again', [...IN_DOUBT, again(true)], next('against-base')],
  ['and refused the second time', [...IN_DOUBT, again(true), checked('against-base', A)], refuse('A fails')],
  ['or checked to the end', [...IN_DOUBT, again(true), checked('against-base')], { do: 'compare-without-patch' }],
])('for a difference from the base: %s', (_, history, expected) => {
  expect(decideProof(history, { isDifference: true })).toMatchObject(expected);
});

test.each([
  [5, 5, true],
  [4, 5, false],
  [8, 30, true],
  [7, 30, false],
  [0, 30, false],
])('a fault on %d of %d loads is beyond chance: %p', (shown, loads, expected) => {
  expect(isBeyondChance(shown, loads)).toBe(expected);
});

/** The exact chance that a proof commits, if the fault shows on these shares of the loads. */
function chanceOfCommit(rates, history = START) {
  const step = decideProof(history);
  if (step.do === 'check-patch') {
    const loads = { app: 2, 'repeated-loads': step.loads }[step.check] ?? 0;
    return (1 - rates.withPatch) ** loads * chanceOfCommit(rates, [...history, checked(step.check)]);
  }
  if (step.do !== 'count-faults') return Number(step.do === 'commit');
  let [total, ways] = [0, 1];
  for (let shown = 0; shown <= step.loads; shown++) {
    const chance = ways * rates.without ** shown * (1 - rates.without) ** (step.loads - shown);
    total += chance * chanceOfCommit(rates, [...history, counted(shown, step.loads)]);
    ways *= (step.loads - shown) / (shown + 1);
  }
  return total;
}

test('a patch that does nothing is committed less than once in 2,000 proofs, however often the fault shows', () => {
  for (let rate = 0.02; rate < 1; rate += 0.02)
    expect(chanceOfCommit({ withPatch: rate, without: rate })).toBeLessThan(1 / 2000);
});

test('a right patch for a fault on half of the loads is committed more than 19 times in 20', () => {
  expect(chanceOfCommit({ withPatch: 0, without: 0.5 })).toBeGreaterThan(0.95);
});

test('whatever the checks find, a proof ends, and commits only if the last run of each check passed', () => {
  const findings = fc.array(fc.subarray([A, B, C, LOST_TEXT], { maxLength: 1 }), { maxLength: 30 });
  const property = fc.property(findings, fc.nat(5), (results, shown) => {
    const history = [];
    let step = decideProof(history);
    for (; ['check-patch', 'check-without-patch', 'count-faults'].includes(step.do); step = decideProof(history)) {
      const problems = results[history.length] ?? [];
      history.push({ did: step.do, check: step.check, problems, loads: step.loads, shown });
      expect(history.length).toBeLessThan(40);
    }
    if (step.do !== 'commit') return;
    for (const check of ['protected-files', 'app', 'repeated-loads'])
      expect([[], [LOST_TEXT]]).toContainEqual(history.findLast((event) => event.check === check).problems);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
