// Mail through the outbox to a real SMTP server on loopback.
import { expect, test } from 'bun:test';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { resolveConfig } from '../../src/config/resolve.ts';
import { compose } from '../../src/notify/message.ts';
import { channelsOf } from '../../src/notify/notifier.ts';
import { Outbox } from '../../src/notify/outbox.ts';
import { summarize } from '../../src/results/summary.ts';
import { foldEvents } from '../../src/results/sweep.ts';
import { journalOf, passed } from '../report/flow-journal.ts';
import { certificate, startMailbox } from '../rig/mail.ts';
import { Project } from '../rig/project.ts';

const SUMMARY = summarize(foldEvents(journalOf({ '/': passed() })));

/** Sends the start and the end of a sweep, with `smtp` laid over the right settings. Returns the warnings. */
async function send({ notifications }, smtp = {}, more = {}) {
  const settings = { ...notifications, smtp: { ...notifications.smtp, ...smtp }, ...more };
  const [channel] = channelsOf(
    resolveConfig({ appUrl: 'http://shop.test', routes: { main: ['/'] }, notifications: settings }),
  );
  const warnings = [];
  const note = (level, text) => level === 'warning' && warnings.push(text);
  const outbox = new Outbox({ channel, note, compose: (milestones) => compose(milestones, SUMMARY) });
  for (const kind of ['started', 'finished']) outbox.add({ kind, at: 0, title: `Sweep ${kind}` });
  await outbox.close(60_000);
  return warnings.join('\n');
}

test.each([
  [{ secure: true }, 'Set smtp.secure: false'],
  [{ pass: 'outdated' }, 'Check smtp.user and smtp.pass'],
  [{ host: '' }, 'smtp.host is empty'],
])('the bad setting %p is named', async (smtp, hint) => {
  await using mailbox = await startMailbox();
  expect(await send(mailbox, smtp)).toContain(hint);
});

test.each([
  ['STARTTLS', false],
  ['TLS', true],
])('over %s, a certificate that is not trusted gets no mail', async (_, secure) => {
  await using scratch = new Project();
  await using mailbox = await startMailbox({ tls: certificate(scratch.dir), secure });
  expect(await send(mailbox)).toContain('smtp.ignoreCertErrors');
  expect(mailbox.mails).toEqual([]);
});

test.concurrent('mail that is turned away for now is sent again', async () => {
  let refusals = 1;
  const onMailFrom = (_address, _session, done) =>
    done(refusals-- > 0 ? Object.assign(new Error('Later'), { responseCode: 451 }) : undefined);
  await using mailbox = await startMailbox({ onMailFrom });
  expect(await send(mailbox)).toContain('451');
  expect(mailbox.mails.at(-1).text).toMatch(/Sweep finished.*Sweep started/s);
});

test.concurrent('a refused recipient is reported, and a dropped TLS handshake is tried again', async () => {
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

  const to = ['team@shop.test', 'gone@shop.test'];
  const warnings = await send(mailbox, { port: relay.address().port, ignoreCertErrors: true }, { to });
  expect(warnings).toContain('refused gone@shop.test');
  expect(mailbox.mails[0].text).toContain('Sweep started');
});

test('a password goes to another machine without TLS only with allowInsecureAuth', async () => {
  await using mailbox = await startMailbox();
  // This spelling reaches loopback, but is not known as this machine.
  const host = '::ffff:127.0.0.1';
  expect(await send(mailbox, { host })).toContain('set smtp.allowInsecureAuth');
  expect(mailbox.mails).toEqual([]);
  await send(mailbox, { host, allowInsecureAuth: true });
  expect(mailbox.subjects().at(-1)).toContain('Sweep finished');
});
