// What a comparison shares with a sweep: resuming, outages, shards, mail, sign-in and the other commands.
import { expect, setDefaultTimeout, test } from 'bun:test';
import { renameSync } from 'node:fs';
import { serveDashboard } from '../../src/dashboard/server.ts';
import { runCompare } from '../../src/index.ts';
import { compareFolder } from '../../src/state/folder.ts';
import { html, numbered, redirect, serveApp } from '../rig/app.ts';
import { invoices, twoApps } from '../rig/compare-project.ts';
import { serveGitHub } from '../rig/github/server.ts';
import { startMailbox } from '../rig/mail.ts';
import { until } from '../rig/project.ts';

setDefaultTimeout(120_000);

const BEFORE = { '/invoices': invoices(), '/about': '<h1>About</h1>' };
const AFTER = { ...BEFORE, '/invoices': invoices(20) };

test('mail, the webhook, the job summary and the other commands know the comparison, and name its base', async () => {
  const posted = [];
  await using hook = serveApp({ '*': async (request) => posted.push(await request.json()) && 'ok' });
  await using mailbox = await startMailbox();
  await using apps = twoApps(BEFORE, AFTER, { notifications: { ...mailbox.notifications, webhookUrl: hook.url } });
  const { project, base } = apps;
  project.env.GITHUB_STEP_SUMMARY = project.path('job.md');
  const headline = `1 difference in behaviour from ${base.url}`;

  expect((await apps.compare()).code).toBe(1);
  expect(mailbox.subjects()).toEqual([
    'Shop: Comparison started: 2 routes to go',
    `Shop: Comparison finished: ${headline}`,
  ]);
  expect(mailbox.mails[1].html).toMatch(/340\.00 → 320\.00.*report --open --compare/s);
  expect(posted.at(-1)).toMatchObject({ milestone: 'finished', routesFailed: 1, base: { name: base.url } });
  expect(project.read('job.md')).toMatch(
    new RegExp(`1 difference in behaviour from .*${base.port}.*Differences in behaviour`, 's'),
  );

  expect((await project.run('status')).stdout).toMatch(
    new RegExp(`comparison finished\n +Base +${base.url}.*--compare`, 's'),
  );
  for (const flags of [[], ['--compare']]) expect((await project.run('report', ...flags)).stdout).toStartWith(headline);
  const [{ id, command }] = apps.comparison().findings;
  expect(await project.run('--finding', id)).toMatchObject({ code: 2, stderr: expect.stringContaining(command) });

  await using github = serveGitHub();
  Object.assign(project.env, github.env);
  await project.run('issue', id);
  expect(github.issues[0].body).toMatch(/1\. Open \/invoices.*June: 560\.00 → 540\.00.*Compared with: /s);

  const stateDir = project.path('.runner');
  await using dashboard = serveDashboard(
    { stateDir, configDir: project.dir, state: compareFolder(stateDir) },
    0,
    () => {},
  );
  const { sweep } = await (await fetch(`${dashboard.url}view.json`)).json();
  const picture = await fetch(dashboard.url + sweep.summary.findings[0].attachments[0].path);
  expect([sweep.headline, picture.headers.get('content-type')]).toEqual([headline, 'image/jpeg']);

  await project.run('reset');
  expect((await project.run('report', '--compare')).stderr).toContain('There is no comparison yet');
});

test("a comparison neither reads the sweeps' history nor adds to it", async () => {
  await using apps = twoApps(BEFORE, AFTER);
  const { project } = apps;
  await project.run();
  const stored = () =>
    [...new Bun.Glob('{*.json*,history/*,snapshots/**}').scanSync(project.path('.runner'))]
      .sort()
      .map((file) => project.read(`.runner/${file}`));
  const before = stored();

  await apps.compare();
  await apps.compare('--fresh', '--route', '/about');
  expect(apps.comparison()).toMatchObject({ comparedWith: 'nothing', trend: [] });
  expect(stored()).toEqual(before);
  expect(await project.run('report')).toMatchObject({
    stdout: expect.stringContaining('All 2 routes passed'),
    stderr: expect.stringContaining('add --compare'),
  });
});

test('after kill -9, the same command compares only the routes that have no result', async () => {
  const routes = numbered(21);
  const pages = Object.fromEntries(routes.map((route) => [route, `<h1>Page ${route}</h1>`]));
  await using apps = twoApps({ ...pages }, { ...pages, '/p21': () => new Promise(() => {}) });
  const running = apps.project.start(apps.args);
  await until(() => apps.head.hits.includes('/p21'));
  await running.kill();

  const journal = apps.project.read('.runner/compare/events.jsonl');
  const finished = [...journal.matchAll(/"job-finished".*?"route":"(.*?)"/g)].map(([, route]) => route);
  expect(finished).toContain('/p2');
  apps.head.pages['/p21'] = pages['/p21'];
  apps.head.hits.length = 0;
  expect(await apps.compare()).toMatchObject({ code: 0, stderr: expect.stringContaining('Resuming the comparison') });
  // The health check asks for the first route.
  expect(apps.head.hits.filter((hit) => hit !== '/p1' && finished.includes(hit))).toEqual([]);
  expect(apps.comparison().routesPassed).toBe(21);
});

test('stop ends a comparison with its routes pending, and the same command finishes it', async () => {
  await using apps = twoApps({ ...BEFORE }, AFTER);
  apps.base.pages['/about'] = ({ headers }) => {
    if (headers.has('sec-fetch-dest')) apps.project.write('.runner/.stop', '');
    return BEFORE['/about'];
  };
  expect(await apps.compare()).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('Stopped with 2 routes pending'),
  });
  Object.assign(apps.base.pages, BEFORE);
  expect(await apps.compare()).toMatchObject({ code: 1, stderr: expect.stringContaining('Resuming the comparison') });
});

test('resetData runs for both versions, but not in a shard, since other shards use the same apps', async () => {
  await using apps = twoApps(BEFORE, BEFORE, { resetData: 'echo "$APP_URL" >> resets.log' });
  expect((await apps.compare('--shard', '1/2')).stderr).toContain('resetData is not run');
  expect(apps.project.has('resets.log')).toBe(false);
  await apps.compare();
  expect(apps.project.read('resets.log').split('\n').slice(0, 2)).toEqual([apps.base.url, apps.head.url]);
});

test.each(['base', 'head'])(
  'an outage of the %s is no difference, and the comparison resumes after it',
  async (side) => {
    await using apps = twoApps({ ...BEFORE }, { ...BEFORE }, { appTimeout: 300 });
    const { pages } = apps[side];
    const unavailable = () => html('<h1>Service unavailable</h1>', { status: 503 });
    // The outage begins once the first page has been served, whether it was rendered or only fetched.
    pages['/invoices'] = (request) => {
      if (request.headers.get('user-agent').includes('Chrome'))
        Object.assign(pages, { '/invoices': unavailable, '/about': unavailable, '*': unavailable });
      return invoices();
    };
    pages['/about'] = unavailable;

    expect((await apps.compare()).code).toBe(3);
    expect(apps.comparison()).toMatchObject({ state: 'halted', findings: [], routesFailed: 0 });
    Object.assign(pages, BEFORE, { '*': undefined });
    expect((await apps.compare()).code).toBe(0);
    expect(apps.comparison()).toMatchObject({ routesPassed: 2, findings: [] });
  },
);

test('shards merge into one comparison with its pictures, unless their bases differ', async () => {
  await using apps = twoApps(BEFORE, AFTER);
  await using otherBase = serveApp(BEFORE);
  const { project } = apps;
  for (const [folder, shard, { url }] of [
    ['one', '1/2', apps.base],
    ['two', '2/2', apps.base],
    ['other', '2/2', otherBase],
  ]) {
    await project.run('compare', '--base-url', url, '--shard', shard);
    renameSync(project.path('.runner'), project.path(folder));
  }

  expect(await project.run('merge', 'one', 'other')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('differ in: base'),
  });
  expect(await project.run('merge', 'one')).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('Shard 2/2 is missing'),
  });
  expect(await project.run('merge', 'one', 'two/compare')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(`1 difference in behaviour from ${apps.base.url}`),
  });
  expect(project.read('.runner/compare/report.html')).toContain('data:image/jpeg');
  expect(['events.jsonl', 'history'].filter((name) => project.has(`.runner/${name}`))).toEqual([]);
});

test("a login saved at the config's address works on both hosts, with the config's headers, and cookies stay apart", async () => {
  const cookies = { base: new Set(), head: new Set() };
  const pagesOf = (side) => ({
    '/invoices'({ headers }) {
      cookies[side].add(headers.get('cookie'));
      if (!headers.get('cookie')?.includes('session=saved') || !headers.has('x-preview')) return redirect('/login');
      return html(invoices(side === 'head' ? 20 : 0), { headers: { 'set-cookie': `${side}=1` } });
    },
  });
  await using base = serveApp(pagesOf('base'));
  const config = { appUrl: base.url, headers: { 'x-preview': 'open' }, auth: { storageState: { main: 'login.json' } } };
  await using apps = twoApps(pagesOf('base'), pagesOf('head'), config);
  apps.project.write(
    'login.json',
    JSON.stringify({ cookies: [{ name: 'session', value: 'saved', domain: '127.0.0.1' }] }),
  );

  const { code, stdout } = await apps.project.run(
    'compare',
    '--base-url',
    base.url,
    '--url',
    `http://localhost:${apps.head.port}`,
  );
  expect([code, stdout]).toEqual([1, expect.stringContaining('120.00 → 100.00')]);
  expect([...cookies.base].join()).not.toContain('head=');
  expect([...cookies.head].join()).not.toContain('base=');
});

test('if every route is skipped, nothing was compared, and that is exit 3', async () => {
  const pages = { '/logout': '<h1>Signed out</h1>' };
  await using apps = twoApps(pages, pages, { auth: { storageState: { main: 'login.json' } } });
  apps.project.write('login.json', '{ "cookies": [] }');
  expect(await apps.compare()).toMatchObject({ code: 3, stdout: expect.stringContaining('Nothing compared') });
});

test('the library compares, and rejects if the versions hold different data', async () => {
  const pagesOf = (extra) =>
    Object.fromEntries(
      ['/rents', '/fees', '/wages', '/taxes'].map((route, index) => [
        route,
        invoices(extra * (index + 1), route).replace('Total', route.slice(1)),
      ]),
    );
  await using apps = twoApps(pagesOf(0), pagesOf(7));
  const config = {
    appUrl: apps.head.url,
    projectDir: apps.project.dir,
    workers: 2,
    routes: { main: Object.keys(pagesOf(0)) },
  };
  const baseUrl = apps.base.url;

  expect(await runCompare(config, { baseUrl, route: ['/fees'] })).toMatchObject({
    routesFailed: 1,
    base: { name: baseUrl },
  });
  await expect(runCompare(config, { baseUrl, fresh: true })).rejects.toThrow('do not hold the same data');
});
