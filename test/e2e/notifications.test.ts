import { expect, test } from 'bun:test';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { numbered, serveApp } from '../rig/app.ts';
import { audits } from '../rig/claude/puppet.ts';
import { certificate, startMailbox } from '../rig/mail.ts';
import { Project, until } from '../rig/project.ts';
import { puppetProject } from '../rig/puppet-project.ts';

const routes = { main: ['/a'] };

test('a fast sweep sends two mails and two webhook calls, failures first, with page text as text', async () => {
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

test.each([
  ['STARTTLS', false],
  ['TLS', true],
])('mail goes out over %s, to a server whose certificate is trusted', async (_, secure) => {
  await using scratch = new Project();
  const { certFile, ...tls } = certificate(scratch.dir);
  await using mailbox = await startMailbox({ tls, secure });
  await using project = await puppetProject({ routes, notifications: mailbox.notifications });

  expect(await project.run()).toMatchObject({ code: 0, stderr: expect.stringContaining('smtp.ignoreCertErrors') });
  await project.start([], { env: { NODE_EXTRA_CA_CERTS: certFile } }).done;
  expect(mailbox.mails.at(-1)).toMatchObject({ secure: true, subject: expect.stringContaining('finished') });
});

test.each([
  [{ secure: true }, 'Set smtp.secure: false'],
  [{ pass: 'outdated' }, 'Check smtp.user and smtp.pass'],
  [{ host: '' }, 'smtp.host is empty'],
])('bad settings %p are reported at the start, and fail no sweep', async (smtp, hint) => {
  await using mailbox = await startMailbox();
  const { notifications } = mailbox;
  const told = Promise.withResolvers();
  await using project = await puppetProject(
    { routes, notifications: { ...notifications, smtp: { ...notifications.smtp, ...smtp } } },
    (spawn) => told.promise.then(() => audits(spawn)),
  );
  const running = project.start();
  told.resolve(await running.says(hint));
  expect((await running.done).code).toBe(0);
});

test('mail that is turned away for now is sent again', async () => {
  let refusals = 2;
  const onMailFrom = (_address, _session, done) =>
    done(refusals-- > 0 ? Object.assign(new Error('Later'), { responseCode: 451 }) : undefined);
  await using mailbox = await startMailbox({ onMailFrom });
  await using project = await puppetProject({ routes, notifications: mailbox.notifications });
  await project.run();
  expect(mailbox.mails.at(-1).text).toMatch(/Sweep finished.*Sweep started/s);
  expect(project.read('.runner/runner.log')).toContain('451');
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

test('a refused recipient is reported, and a dropped TLS handshake is tried again', async () => {
  await using scratch = new Project();
  const onRcptTo = ({ address }, _, done) => done(address === 'gone@shop.test' ? new Error('No such user') : undefined);
  await using mailbox = await startMailbox({ tls: certificate(scratch.dir), secure: true, onRcptTo });
  const { smtp } = mailbox.notifications;
  let connections = 0;
  await using relay = createServer((socket) => {
    socket.on('error', () => {});
    if (connections++ === 0) socket.once('data', () => socket.destroy());
    else socket.pipe(connect(smtp.port, smtp.host).on('error', () => {})).pipe(socket);
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  const notifications = {
    to: ['team@shop.test', 'gone@shop.test'],
    smtp: { ...smtp, port: relay.address().port, ignoreCertErrors: true },
  };
  await using project = await puppetProject({ routes, notifications }, (spawn) =>
    until(() => mailbox.mails.length > 0).then(() => audits(spawn)),
  );
  expect((await project.run()).stderr).toContain('refused gone@shop.test');
  expect(mailbox.subjects()[0]).toContain('Sweep started');
});

test('a password goes to another machine without TLS only with allowInsecureAuth', async () => {
  await using mailbox = await startMailbox();
  // This spelling reaches loopback, but is not known as this machine.
  const smtp = { ...mailbox.notifications.smtp, host: '::ffff:127.0.0.1' };
  await using project = await puppetProject({ routes, notifications: { ...mailbox.notifications, smtp } });
  expect([(await project.run()).stderr.includes('set smtp.allowInsecureAuth'), mailbox.mails.length]).toEqual([
    true,
    0,
  ]);
  project.configure({
    routes,
    notifications: { ...mailbox.notifications, smtp: { ...smtp, allowInsecureAuth: true } },
  });
  await project.run();
  expect(mailbox.subjects().at(-1)).toContain('Sweep finished');
});
