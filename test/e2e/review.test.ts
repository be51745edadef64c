// A review with recorded criteria, which needs neither claude nor GitHub.
import { expect, test } from 'bun:test';
import { readdirSync } from 'node:fs';
import { serveApp } from '../rig/app.ts';
import { sees } from '../rig/flow-project.ts';
import { inProcess } from '../rig/in-process.ts';
import { startMailbox } from '../rig/mail.ts';
import { reviewProject } from '../rig/review-project.ts';

const THROWS = '<h1>Questions and answers</h1><script>console.error("help is broken")</script>';
const seesOrders = [{ goto: '/orders' }, sees('Globex', { timeout: 200 })];
const REVIEW = ['review', '--base', 'main', '--criteria', 'criteria'];

test('it passes, blocks on a criterion and on a new error, says what is fixed, and leaves the sweep alone', async () => {
  const posts = [];
  await using hook = serveApp({ '/hook': async (request) => Response.json(posts.push(await request.json())) });
  await using mailbox = await startMailbox();
  const pages = { '/old': '<h1>Old</h1><script>console.error("an old fault")</script>' };
  const config = {
    routes: { clerk: ['/', '/help', '/old', '/orders'] },
    notifications: { ...mailbox.notifications, webhookUrl: `${hook.url}/hook` },
  };
  await using project = reviewProject({ isSignedIn: true, pages, config });
  expect(await project.sweep()).toMatchObject({ code: 1 });
  const ofSweep = () => [project.read('.runner/summary.json'), readdirSync(project.path('.runner/history'))];
  const before = ofSweep();

  project.writeCriterion('orders', seesOrders);
  project.branch();
  pages['/help'] = THROWS;
  const { orders } = project.shop;
  project.shop.orders = [];
  const blocked = await project.run(...REVIEW, '--keep');
  expect(blocked).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Blocked: 1 criterion not met, 1 new error'),
  });
  expect(project.review()).toMatchObject({
    verdict: 'block',
    criteria: [{ name: 'orders', status: 'not-met', evidence: expect.stringContaining('Globex') }],
    newErrors: [{ routes: ['/help'] }],
    oldErrors: [{ routes: ['/old'] }],
    touched: ['/orders'],
  });
  const started = project.read('.runner/review/events.jsonl').matchAll(/"attempt-started".*?"route":"(.*?)"/g);
  expect([...started].map(([, route]) => route).slice(0, 2)).toEqual(['criterion orders', '/orders']);
  expect(posts.at(-1)).toMatchObject({ review: { verdict: 'block' }, text: expect.stringContaining('help is broken') });
  expect(mailbox.mails.at(-1)).toMatchObject({
    subject: expect.stringContaining('Blocked'),
    text: expect.stringContaining('help is broken'),
    html: expect.stringContaining('report --open --review'),
  });
  expect(project.has('flows/orders.flow.yaml')).toBe(false);
  expect((await project.run('report', '--review', '--format', 'markdown')).stdout).toStartWith('## ❌ Blocked');

  // The error is dismissed, and the criterion is mended.
  expect(await project.run('dismiss', project.review().newErrors[0].id, '--reason', 'Later')).toMatchObject({
    code: 0,
  });
  project.shop.orders = orders;
  project.commit('Mend the list');
  expect(await project.run(...REVIEW, '--keep')).toMatchObject({ code: 0 });
  expect(project.review()).toMatchObject({
    verdict: 'pass',
    criteria: [{ status: 'met', before: 'not-met', remarks: [] }],
    sinceLastReview: { fixed: ['orders'] },
    notes: [
      expect.stringContaining('which could hide a failure: runner.known.json'),
      expect.stringContaining('no start command'),
    ],
  });
  expect(project.read('flows/orders.flow.yaml')).toBe(project.read('criteria/orders.flow.yaml'));
  expect(ofSweep()).toEqual(before);
});

test('no sweep of the branch is a baseline, committed or not, so a failing route leaves it incomplete', async () => {
  await using project = reviewProject({ pages: { '/help': THROWS }, config: { routes: { clerk: ['/help'] } } });
  project.write('src/orders.js', 'export const price = 11;\n');
  await project.sweep();
  project.write('.tmp/edited.json', project.read('.runner/summary.json'));
  project.writeCriterion('orders', seesOrders, { source: 'proved' });
  project.branch('Raise the price, as carla-s3cret', {});
  await project.sweep();

  const criteria = project.path('criteria');
  for (const baseline of [undefined, project.path('.tmp/edited.json')]) {
    await project.reviewBranch({ criteria, baseline });
    expect(project.review()).toMatchObject({ verdict: 'incomplete', unattributedErrors: [{ routes: ['/help'] }] });
  }
  expect(project.review().change.title).toBe('Raise the price, as [secret]');
  project.git('commit', '--amend', '--message', 'Raise it');
  for (const [file, flaw] of [
    ['.runner/summary.json', 'a commit that is not on main'],
    ['.runner/review/summary.json', 'a review'],
  ]) {
    await expect(project.reviewBranch({ criteria, baseline: project.path(file) })).rejects.toThrow(flaw);
  }
});

test('a review that was killed resumes, and one with the app down is incomplete and blocks nothing', async () => {
  const { promise: isReleased, resolve: release } = Promise.withResolvers();
  const pages = { '/slow': () => isReleased.then(() => '<h1>At last</h1>') };
  await using project = inProcess(
    reviewProject({ isSignedIn: true, pages, config: { routes: { clerk: ['/slow'] }, appTimeout: 200 } }),
  );
  project.writeCriterion('orders', seesOrders, { source: 'proved' });
  project.branch();

  const first = project.start(REVIEW);
  await first.says('✓ criterion orders');
  expect((await project.run('status')).stdout).toContain('review running');
  await first.kill();
  release();
  const second = await project.run(...REVIEW);
  expect([second.code, second.stdout.includes('✓ criterion orders'), project.statuses()]).toEqual([
    0,
    false,
    { orders: 'met' },
  ]);

  await project.shop.stop();
  expect(await project.run(...REVIEW)).toMatchObject({ code: 3 });
  expect([project.review().verdict, project.statuses()]).toEqual(['incomplete', { orders: 'unchecked' }]);
});

test('with nothing to review it says so before it sweeps, and does not pass', async () => {
  await using project = inProcess(reviewProject({ config: { routes: { main: ['/login'] } } }));
  const { code, stderr } = await project.run('review');
  expect([code, project.review().verdict]).toEqual([3, 'incomplete']);
  expect(stderr).toStartWith('No criteria were derived. Nothing differs from main.');
});

test('what keeps a review from starting is named, with exit code 2', async () => {
  await using project = inProcess(reviewProject());
  project.branch();
  for (const [args, message] of [
    [['--base', '--output=x'], 'is not a branch, tag or commit'],
    [['--post'], '--post needs the pull request'],
    [['--criteria', 'nowhere'], 'is not a folder'],
    [['--url', 'https://shop.example'], 'testData'],
  ]) {
    expect(await project.run('review', ...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  }
});
