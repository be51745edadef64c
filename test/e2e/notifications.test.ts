// Notifications from the real CLI. test/notify/mail.test.ts has each way in which a mail can fail.
import { expect, test } from 'bun:test';
import { numbered, serveApp } from '../rig/app.ts';
import { audits } from '../rig/claude/puppet.ts';
import { certificate, startMailbox } from '../rig/mail.ts';
import { Project, until } from '../rig/project.ts';
import { puppetProject } from '../rig/puppet-project.ts';

const routes = { main: ['/a'] };

test.concurrent('a fast sweep sends two mails and two webhook calls, failures first, with page text as text', async () => {
  const posted = [];
  await using hook = serveApp({ '*': async (request) => posted.push(await request.json()) && 'ok' });
  await using mailbox = await startMailbox();
  const notifications = { ...mailbox.notifications, webhookUrl: hook.url };
  const config = {
    appName: 'Shop\r\nBcc: x@shop.test',
    heartbeatEveryNRoutes: 2,
    notifications,
    routes: { one: numbered(3), two: numbered(3, '/q') },
  };
  await using project = await puppetProject(config, async (spawn, route) => {
    await until(() => mailbox.mails.length > 0 && posted.length > 0);
    await audits(spawn, { errors: route === '/q2' ? ['<b>No</b> <!channel>'] : [] });
  });
  await project.run();

  expect(mailbox.subjects()).toEqual([
    'Shop Bcc: x@shop.test: Sweep started: 6 routes to go',
    'Shop Bcc: x@shop.test: Sweep finished: 1 failed, 5 of 6 passed',
  ]);
  const { text, html, headers } = mailbox.mails[1];
  expect(text).toMatch(
    /Failing\n {2}\/q2 — <b>No<\/b>.*Section one finished: 3 passed.*Progress: 6 of 6.*Section two finished: 2 passed, 1 failed/s,
  );
  expect([html.includes('<b>No'), headers.has('bcc')]).toEqual([false, false]);
  expect(posted).toMatchObject([
    { milestone: 'started' },
    { milestone: 'finished', routesFailed: 1, text: expect.stringContaining('&lt;!channel&gt;') },
  ]);
});

test.concurrent.each([
  ['STARTTLS', false],
  ['TLS', true],
])('mail goes out over %s, to a server whose certificate is trusted', async (_, secure) => {
  await using scratch = new Project();
  const { certFile, ...tls } = certificate(scratch.dir);
  await using mailbox = await startMailbox({ tls, secure });
  await using project = await puppetProject({ routes, notifications: mailbox.notifications });

  await project.start([], { env: { NODE_EXTRA_CA_CERTS: certFile } }).done;
  expect(mailbox.mails.at(-1)).toMatchObject({ secure: true, subject: expect.stringContaining('finished') });
});

test.concurrent.each([
  ['goes silent in mid-send', () => ({ onData: () => {} }), 'could not be delivered'],
  ['expects TLS from the start', (tls) => ({ tls, secure: true }), 'set smtp.secure: true'],
])('a server that %s holds up neither the sweep nor its exit', async (_, options, words) => {
  await using scratch = new Project();
  await using mailbox = await startMailbox(options(certificate(scratch.dir)));
  const { notifications } = mailbox;
  await using project = await puppetProject({
    routes,
    notifications: { ...notifications, smtp: { ...notifications.smtp, secure: false } },
  });
  expect(await project.run()).toMatchObject({ code: 0, stderr: expect.stringContaining(words) });
});

test.concurrent('bad settings are reported at the start, and fail no sweep', async () => {
  await using mailbox = await startMailbox();
  const { notifications } = mailbox;
  const told = Promise.withResolvers();
  await using project = await puppetProject(
    { routes, notifications: { ...notifications, smtp: { ...notifications.smtp, pass: 'outdated' } } },
    (spawn) => told.promise.then(() => audits(spawn)),
  );
  const running = project.start();
  told.resolve(await running.says('Check smtp.user and smtp.pass'));
  expect((await running.done).code).toBe(0);
  expect(project.read('.runner/runner.log')).toContain('refused the login');
});
