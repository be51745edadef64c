import { expect, test } from 'bun:test';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { openingExample, runExample } from '../docs/opening-example.ts';
import { PREVIEW_KEY, serveExportApp, TOTP_KEY } from '../export/app.ts';
import { account, freePort } from '../rig/app.ts';
import { runExported, typeErrorsIn } from '../rig/exported.ts';
import { Project, ROOT } from '../rig/project.ts';

const SECRETS = {
  CLERK_PASSWORD: 'ada-s3cret',
  BOSS_PASSWORD: 'bob-s3cret',
  BOSS_TOTP_SECRET: TOTP_KEY,
  X_PREVIEW_HEADER: PREVIEW_KEY,
  INVITE: 'golden-ticket-77',
};

test('an export passes under Playwright on the healthy app, and fails on each of its bugs', async () => {
  const port = await freePort();
  await using app = serveExportApp(port);
  await using project = new Project({
    appUrl: app.url,
    driver: 'direct',
    inbox: { port },
    headers: { 'x-preview': PREVIEW_KEY },
    auth: {
      authPaths: ['/login'],
      logins: { clerk: account('ada'), boss: { ...account('bob'), totpSecret: TOTP_KEY } },
    },
    routes: {
      public: [
        '/chart',
        { path: '/old', expectRedirect: '/', rejectText: 'Error' },
        { path: '/forbidden', expectStatus: 403 },
      ],
      clerk: [{ path: '/orders', expectText: ['5.00', /Someone/] }],
    },
  });
  cpSync(join(ROOT, 'test/export/flows'), project.path('flows'), { recursive: true });
  // `runExported` stands in for the example's other commands, which would download packages and a browser.
  const [command] = openingExample('export.md').commands;
  const [{ code, stdout }] = await runExample(project, { commands: [command] });
  expect([code, stdout]).toEqual([0, expect.stringContaining('Exported 4 routes and 8 flows to playwright-export.')]);
  const variables = project
    .read('playwright-export/.env.example')
    .replace(/\w+(?==)=/g, (line) => line + SECRETS[line.slice(0, -1)]);
  project.write('playwright-export/.env', variables);

  const [healthy, typeErrors] = await Promise.all([
    runExported(project, { args: ['--workers=2'] }),
    typeErrorsIn(project.path('playwright-export')),
  ]);
  expect(typeErrors).toBe('');
  expect(healthy.filter(({ status }) => status !== 'passed')).toEqual([]);
  expect(healthy).toHaveLength(14);
  expect(healthy.find(({ name }) => name === 'order').steps).toEqual([
    'Order a large gift for {unique}, with a note.',
    'Expect: the list has that order, with a total of 30.00.',
  ]);
  // The other site got one request, by a redirect and with no key, and none for the picture in the mail.
  expect(app.state.otherSiteKeys).toEqual([null]);

  app.state.hasBugs = true;
  const buggy = await runExported(project, {
    args: ['--no-deps', '--workers=3', '--grep', 'chart|like|log|notes|gift|pay|stock'],
  });
  expect(Object.fromEntries(buggy.map(({ title, errors }) => [title, errors.join()]))).toEqual({
    '/chart': expect.stringMatching(/draw is not defined.*GET \/down answered 500/s),
    like: expect.stringContaining('toBeVisible'),
    log: expect.stringContaining('there is one in a scrolled list'),
    notes: expect.stringContaining('to be absent, but 1 found'),
    'Order a gift': expect.stringMatching(/to show "30.00", but it reads "\w+ 3 130.00/),
    pay: expect.stringContaining('to have changed by 25, but it is still 35'),
    stock: expect.stringContaining('to show "In stock", but it reads "Stock"'),
  });
  // The failed test has removed its own order, and not the one that the broken search offered.
  expect([...app.orders.keys()]).toEqual(['Someone else']);
});
