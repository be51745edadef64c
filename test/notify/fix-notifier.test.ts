import { expect, mock, test } from 'bun:test';
import { createFixNotifier } from '../../src/notify/fix-notifier.ts';
import { channelsOf, openOutboxes as openChannels } from '../../src/notify/notifier.ts';
import { diffOf, PIXEL, sampleFix, writeAttachments } from '../report/sample-fix.ts';
import { startMailbox } from '../rig/mail.ts';
import { Project, until } from '../rig/project.ts';

function notifierFor(project, notifications) {
  const config = { stateDir: project.path('.runner'), notifications: { ...notifications, to: [notifications.to] } };
  const openOutboxes = mock((settings) => openChannels(channelsOf(config), settings));
  const update = createFixNotifier({ config, openOutboxes }, () => {});
  return { update, close: openOutboxes.mock.results[0].value.close };
}

test('a fix tells of its start, of a usage limit once, and of its end with the diffs and the pictures', async () => {
  await using project = new Project();
  await using mailbox = await startMailbox();
  const calls = [];
  await using webhook = Bun.serve({
    hostname: '127.0.0.1',
    port: 0,
    fetch: async (request) => new Response(`${calls.push(await request.json())}`),
  });
  writeAttachments(project.path('.runner'));
  const notifier = notifierFor(project, { ...mailbox.notifications, webhookUrl: webhook.url.href });
  const items = sampleFix().items.map((item) => ({ ...item, status: 'pending', tries: [], flags: [] }));
  const running = sampleFix({ state: 'running', items });
  const waiting = { ...running, state: 'waiting', waitingUntil: '2025-03-01T03:00:00.000Z' };

  for (const [sent, updates] of [
    [running, running],
    [waiting, waiting],
  ].entries()) {
    for (const fix of updates) notifier.update(fix);
    await until(() => mailbox.mails.length > sent && calls.length > sent);
  }
  for (const fix of [running, waiting, running, sampleFix(), sampleFix()]) notifier.update(fix);
  await notifier.close();

  expect(mailbox.subjects()).toEqual([
    'Shop: Fix started: 5 to go',
    expect.stringContaining('Shop: Waiting on the usage limit until'),
    'Shop: Fix finished: 3 of 5 fixed (1 flagged), 1 not fixed, 1 not reproduced',
  ]);
  const { text, html, attachments } = mailbox.mails[2];
  expect(text).toMatch(/Its only try was refused.*\$1\.70.*\+ {2}const total = \(order\.lines/s);
  expect(html).toContain('return &lt;Total amount');
  expect(html).toContain('report --open --fix');
  // The parser puts an image in the place of each `cid:` that it finds.
  expect(html.split(`src="data:image/png;base64,${PIXEL.toString('base64')}"`)).toHaveLength(3);
  expect(attachments.map(({ filename }) => filename)).toEqual(['before-1.png', 'after-1.png']);
  expect(calls.map(({ milestones }) => milestones.map(({ kind }) => kind))).toEqual([
    ['started'],
    ['usage-limit'],
    ['finished'],
  ]);
  expect(calls[2].fix).toMatchObject({ branch: 'claude-runner/fix-0301', items: { 3: { status: 'not-fixed' } } });
});

test('the mail of a halt says why, and leaves a large picture and the end of a long diff to the report', async () => {
  await using project = new Project();
  await using mailbox = await startMailbox();
  writeAttachments(project.path('.runner'), { after: Buffer.alloc(1_000_001) });
  const fix = sampleFix({ state: 'halted', detail: 'Three in a row were not fixed.' });
  fix.items[0].tries[1].diff = diffOf('long.ts', ...Array.from({ length: 200 }, (_, index) => `+line ${index}`));
  const notifier = notifierFor(project, mailbox.notifications);
  notifier.update(fix);
  await notifier.close();

  expect(mailbox.subjects()).toEqual(['Shop: Fix halted: Three in a row were not fixed.']);
  const { html, attachments } = mailbox.mails[0];
  expect(html).toMatch(/line 114<.*The report has 85 more lines.*This picture did not fit into the mail/s);
  expect(html).not.toContain('line 115');
  expect(attachments.map(({ filename }) => filename)).toEqual(['before-1.png']);
});
