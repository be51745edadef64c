// What a review does before it blocks, with a driver that answers at once.
import { expect, test } from 'bun:test';
import { resolveConfig } from '../../src/config/resolve.ts';
import { isMidRebaseOrConflict } from '../../src/git/commits.ts';
import { toSummaryJson } from '../../src/results/summary-json.ts';
import { runReview } from '../../src/review/run-review.ts';
import { withReview } from '../../src/review/verdict/verdict.ts';
import { runSweep } from '../../src/sweep/run-sweep.ts';
import { serveApp } from '../rig/app.ts';
import { fakeDriver } from '../rig/fake-driver.ts';
import { withGit } from '../rig/git.ts';
import { Project } from '../rig/project.ts';

const PLAN = { id: '1', change: { name: 'x', title: 'X', base: 'main', commit: 'abc', files: 1 }, command: '' };
const HTTP_500 = { check: 'status', kind: 'assertion', message: 'HTTP 500', key: 'HTTP 500', isGeneric: true };

test('a new error blocks a review only if it shows twice, and an old one is not tried again', async () => {
  await using app = serveApp();
  await using project = new Project();
  const routes = { main: ['/old', '/flaky', '/broken', '/fine'] };
  const config = resolveConfig({
    appUrl: app.url,
    driver: 'direct',
    devServer: false,
    projectDir: project.dir,
    routes,
  });
  const sweep = async (fails, options = {}) => {
    const tried = [];
    const openDriver = fakeDriver(({ job: { subject } }) => {
      const failures = fails(subject.name, tried.includes(subject.name)) ? [HTTP_500] : [];
      tried.push(subject.name);
      return { outcome: { kind: 'checked', checks: { passCount: 1, failCount: failures.length, failures } } };
    });
    const { summary } = await runSweep(config, { openDriver, ...options }, options.review ? 'review' : 'sweep');
    return { summary, tried: tried.sort() };
  };
  const before = await sweep((route) => route === '/old');
  project.write('baseline.json', JSON.stringify(toSummaryJson(before.summary)));

  const plan = { ...PLAN, criteria: [], touched: [], notes: [], baseline: { name: 'main', pending: [] } };
  const { summary, tried } = await sweep((route, isRetry) => route !== '/fine' && !(route === '/flaky' && isRetry), {
    baseline: project.path('baseline.json'),
    review: { plan, judge: withReview },
  });
  expect(tried).toEqual(['/broken', '/broken', '/fine', '/flaky', '/flaky', '/old']);
  expect(summary).toMatchObject({
    review: { newErrors: [{ routes: ['/broken'] }], oldErrors: [{ routes: ['/old'] }] },
    changes: { flaky: ['/flaky'] },
  });
});

test.each(['rebase', 'merge'])('a review is refused until a %s with a conflict has ended', async (command) => {
  await using project = withGit(new Project());
  project.git('switch', '--create', 'change');
  project.commit('Change the price', { 'price.js': '1' });
  project.git('switch', 'main');
  project.commit('Change it too', { 'price.js': '2' });
  project.git('switch', 'change');
  expect(() => project.git(command, 'main')).toThrow();

  await expect(runReview({}, { repository: { root: project.dir } })).rejects.toThrow('Finish or abort it');
  project.git('add', '--all');
  // A resolved merge holds the whole change. A rebase may still have commits to apply.
  expect(await isMidRebaseOrConflict(project.dir)).toBe(command === 'rebase');
  project.git(command, '--abort');
  expect(await isMidRebaseOrConflict(project.dir)).toBe(false);
});
