// When a difference counts, with scripted captures in place of a browser.
import { expect, test } from 'bun:test';
import { Causes } from '../../src/compare/causes.ts';
import { verdictOfTrials } from '../../src/compare/job-result.ts';
import { BaseContent } from '../../src/compare/judge/base-content.ts';
import { probeOf } from '../../src/compare/probe.ts';
import { Trial } from '../../src/compare/trial.ts';
import { compareInTurns } from '../../src/compare/turns.ts';

/** In place of a status: the page asks for a sign-in. */
const SIGN_IN = 'sign-in';

/** `statusOf` gets the side, the number of earlier looks at that page on that side, and the path. */
async function compare(paths, statusOf, route = {}) {
  const causes = new Causes();
  const [turns, looks] = [[], []];
  const lookAt = (side, { path }) => {
    const answer = statusOf(side, looks.filter((one) => one === `${side} ${path[side]}`).length, path[side]);
    const status = answer === SIGN_IN ? 200 : answer;
    looks.push(`${side} ${path[side]}`);
    const [appUrl, nothing] = [
      `http://${side}.test`,
      { role: '', asksToSignIn: answer === SIGN_IN, faults: [], held: [], dialogs: [] },
    ];
    return status
      ? { capture: { appUrl, openedUrl: appUrl + path[side], url: appUrl + path[side], status, ...nothing } }
      : {};
  };
  const plan = {
    beginTurn: async (side) => void turns.push(side),
    look: async (side, asked) => asked.map(({ probe }) => lookAt(side, probe)),
  };
  const probes = paths.map((path) => probeOf({ section: 'main' }, path));
  const trials = await compareInTurns(probes, plan, { causes, known: new BaseContent() });
  const config = { routes: { main: paths.map((path) => ({ path, ...route })) } };
  const context = { config, redact: (text) => text, artifacts: { attach: () => [] } };
  return {
    verdict: verdictOfTrials(trials, causes, 'token', context).verdict,
    differing: trials.filter((one) => causes.differencesIn(one).length > 0).map(({ probe }) => probe.path.head),
    turns,
    looks,
  };
}

test.each([
  ['the same on both', [200], [200], false, 2],
  ['a steady difference', [200], [500], true, 4],
  ['a fault that the head shows once', [200], [500, 200], false, 4],
  ['a fault that is gone at the last look', [200], [500, 500, 200], false, 4],
  ['a base that varies by itself', [200, 404, 200], [500], false, 4],
  ['a base that varies with each reset', [200, 404, 404, 200], [500], false, 6],
  ['a base whose first look was disturbed', [404, 200], [500], true, 6],
  ['a head that cannot be seen again', [200], [500, 0], false, 4],
])('%s', async (_, base, head, differs, turnCount) => {
  const { differing, turns } = await compare(
    ['/a'],
    (side, count) => ({ base, head })[side][count] ?? { base, head }[side].at(-1),
  );
  expect(differing).toEqual(differs ? ['/a'] : []);
  expect(turns).toEqual(Array.from({ length: turnCount }, (_, turn) => (turn % 2 ? 'head' : 'base')));
});

test('a cause is confirmed on one page, and then counts on all that show it', async () => {
  const paths = ['/orders/1', '/orders/2', '/orders/3'];
  const { differing, looks } = await compare(paths, (side) => (side === 'head' ? 500 : 200));
  expect(differing).toEqual(paths);
  expect(looks.slice(6)).toEqual(['base /orders/1', 'base /orders/1', 'head /orders/1', 'head /orders/1']);
});

test('a cause that does not hold on one page is still looked at on the others', async () => {
  const fails = (count, path) => path === '/orders/2' || count === 0;
  const { differing } = await compare(['/orders/1', '/orders/2'], (side, count, path) =>
    side === 'head' && fails(count, path) ? 500 : 200,
  );
  expect(differing).toEqual(['/orders/2']);
});

test.each([
  ['a difference that cannot be looked at again', [200], [500, 0], {}, 'could not be repeated'],
  ['a difference that can be looked at again only once', [200], [500, 500, 0], {}, 'could not be repeated'],
  ['a difference that a later look contradicts', [200], [500, 200, 0], {}, undefined],
  ['a sign-in in place of the page on both', [SIGN_IN], [SIGN_IN], {}, 'ask for a sign-in'],
  ['a sign-in that the config expects', [SIGN_IN], [SIGN_IN], { expectRedirect: '/login' }, undefined],
])('whether the job passes with %s', async (_, base, head, route, whyNot) => {
  const statusOf = (side, count) => ({ base, head })[side][count] ?? { base, head }[side].at(-1);
  const { verdict } = await compare(['/a'], statusOf, route);
  expect(verdict).toMatchObject(
    whyNot
      ? { kind: 'skipped', reason: 'unverified', detail: expect.stringContaining(whyNot) }
      : { kind: 'checked', checks: { failCount: 0 } },
  );
});

test('a page whose fetched answers differ is rendered in new sessions, where no filter hides the difference', async () => {
  const filtered = new Set();
  const lookAt = (side, { probe: { path }, mayFetch }) => {
    if (path[side] === '/filter') filtered.add(side);
    else if (mayFetch) return side === 'base' ? { sources: {} } : { isSame: false };
    const status = side === 'head' && path[side] === '/a' && !filtered.has(side) ? 500 : 200;
    const [appUrl, url] = [`http://${side}.test`, `http://${side}.test${path[side]}`];
    const nothing = { role: '', asksToSignIn: false, faults: [], held: [], dialogs: [] };
    return { capture: { appUrl, openedUrl: url, url, status, ...nothing } };
  };
  const look = async (side, asked, { isCareful }) => {
    if (isCareful) filtered.delete(side);
    return asked.map((one) => lookAt(side, one));
  };
  const probes = ['/a', '/filter'].map((path) => probeOf({ section: 'main' }, path));
  const learned = { causes: new Causes(), known: new BaseContent() };
  const [trial] = await compareInTurns(probes, { beginTurn: async () => {}, look }, learned);
  expect(learned.causes.differencesIn(trial)).toHaveLength(1);
});

test("a secret in a difference's old value is masked", () => {
  const changes = [{ before: '/feed?key=hunter22', after: '/feed' }];
  const suspects = [{ severity: 'error', topic: 'link', key: 'link', message: 'a link differs', changes }];
  const trial = Object.assign(new Trial(probeOf({ section: 'main' }, '/a')), {
    seen: { base: [{}], head: [{ isSame: true }] },
    suspects,
    verdict: { confirmed: suspects, noise: [], undecided: [] },
  });
  const context = {
    config: { routes: { main: [{ path: '/a' }] } },
    redact: (text) => text.replaceAll('hunter22', '***'),
    artifacts: { attach: () => [] },
  };
  const { verdict } = verdictOfTrials([trial], new Causes(), 'token', context);
  expect(JSON.stringify(verdict)).toContain('"before":"/feed?key=***"');
});
