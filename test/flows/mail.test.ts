import { afterAll, expect, test } from 'bun:test';
import { createTransport } from 'nodemailer';
import { parseRecording } from '../../src/flows/files/recording-file.ts';
import { Inbox } from '../../src/flows/mail/inbox.ts';
import { prove } from '../../src/flows/proof/prove.ts';
import { failedStep, replay } from '../../src/flows/replay/replay.ts';
import { freePort, redirect, serveApp } from '../rig/app.ts';
import { flowBrowser } from '../rig/flow-context.ts';

const shared = new AsyncDisposableStack();
afterAll(() => shared.disposeAsync());

const inbox = shared.use(Inbox.on(await freePort()));
await inbox.open();
const transport = createTransport({ host: '127.0.0.1', port: inbox.port, auth: { user: 'any', pass: 'thing' } });
const send = (mail) => transport.sendMail({ from: 'shop@example.com', ...mail });

const hits = [];
const elsewhere = shared.use(serveApp({ '*': (_, { pathname }) => hits.push(pathname) && 'Elsewhere' }));
const confirmed = new Set();
/** The mail that the app sends for an address. */
let mailFor = (_to) => undefined;
const app = shared.use(
  serveApp({
    '/': () => '<h1>Sign up</h1><form method="post" action="/join"><input name="email"><button>Join</button></form>',
    async '/join'(request) {
      const to = (await request.formData()).get('email');
      const mail = mailFor(to);
      // As from a queue, after the answer.
      if (mail) setTimeout(() => send({ to, ...mail }), 100);
      return redirect('/');
    },
    '/confirm': (_, { searchParams }) =>
      confirmed.add(searchParams.get('who')) && `<h1>Welcome, ${searchParams.get('who')}</h1>`,
    '/pixel': () => hits.push('pixel') && '',
  }),
);
const browser = shared.use(flowBrowser(app.url));
const context = { ...browser.contextOf('join'), inbox };

const JOIN = ['{ fill: { field: email }, value: "{unique}@example.com" }', 'submit: { field: email }'];
const OPEN = '{ mail: { to: "{unique}@Example.com" }, timeout: 3000 }';
const recordingOf = (steps) => parseRecording(['steps:', ...steps].join('\n  - '));
const linkOf = (to) => `${app.url}/confirm?from=mail&who=${to}`;

async function play(mail, ...steps) {
  mailFor = mail;
  const done = await replay(context, recordingOf([...JOIN, ...steps]));
  return { ...done, error: failedStep(done.steps)?.error.message };
}

test('a flow follows the link of a mail, and the proof accepts that', async () => {
  mailFor = (to) => ({
    subject: 'Confirm',
    html: `<a target="_blank" href="${Bun.escapeHTML(linkOf(to))}">Confirm it</a>`,
  });
  const steps = [
    ...JOIN,
    OPEN,
    'click: { role: link, name: Confirm it }',
    '{ expect: text, value: "Welcome, {unique}" }',
  ];
  expect(await prove(context, recordingOf(steps))).toMatchObject({ kind: 'proved' });
});

test('a mail in plain text has links, a heading, and a code to remember', async () => {
  const { error, steps } = await play(
    (to) => ({ subject: 'Grüße <b>', text: `Your code is 004213.\nOr open ${linkOf(to)}` }),
    OPEN,
    '{ expect: visible, target: { role: heading, name: "Grüße <b>" } }',
    '{ remember: code, pattern: "code is {code}" }',
    'click: { role: link }',
    'goto: /confirm?who={code}',
  );
  expect(error).toBeUndefined();
  expect(steps[3].address).toBe('the mail');
  expect([...confirmed].slice(-2)).toEqual([expect.stringMatching(/@example\.com$/), '004213']);
});

test('a mail runs no script and loads nothing, and that is no error of the app', async () => {
  const html = `<html><head><meta http-equiv="refresh" content="0; url=${elsewhere.url}/refresh">
    <link rel="stylesheet" href="${elsewhere.url}/style"><style>@import "${elsewhere.url}/import";
    body { background: url(${elsewhere.url}/background) }</style></head>
    <body onload="document.body.append('Ran')"><script>document.write('Ran')</script><p>Hello</p>
    <img src="${elsewhere.url}/picture" alt="Logo" onerror="document.body.append('Ran')"><img src="${app.url}/pixel">
    <iframe src="${elsewhere.url}/frame"></iframe><a href="${elsewhere.url}/offer?token=1">Offer</a></body></html>`;
  const { error, log } = await play(
    () => ({ html }),
    OPEN,
    'reload',
    '{ expect: text, value: Hello }',
    '{ expect: absent, target: { css: body, has: Ran } }',
    'click: { text: Offer }',
  );
  expect(error).toEndWith(`the link leads to ${elsewhere.url}, which is neither the app nor listed in testData.`);
  expect(hits).toEqual([]);
  expect([...log.consoleErrors, ...log.requestErrors, ...log.otherSiteErrors]).toEqual([]);
});

test('a link that a template has escaped can be followed, whatever the name of the sending machine', async () => {
  const href = `${app.url}/confirm?copy=1&amp;who=a&amp;amp;b`.replaceAll('/', '&#x2F;').replaceAll('=', '&#x3D;');
  const { error } = await play(
    () => ({ from: 'shop@my_app', html: `<a href="${href}">Confirm</a>` }),
    OPEN,
    'click: { role: link }',
    '{ expect: url, value: "/confirm?copy=1&who=a&amp;b" }',
  );
  expect(error).toBeUndefined();
});

test('a link with no host is not followed, and its token is not shown', async () => {
  const { error } = await play(
    () => ({ html: '<a href="/confirm/s3cret">Confirm</a>' }),
    OPEN,
    'click: { role: link }',
  );
  expect(error).toEndWith(
    'the link leads to an address with no host, which is neither the app nor listed in testData.',
  );
});

test('a mail from before the replay, or to someone else, does not count', async () => {
  await send({ to: 'boss@example.com', text: 'Old' });
  const { error } = await play(() => ({ text: 'New' }), '{ mail: { to: boss@example.com }, timeout: 300 }');
  expect(error).toBe(`Expected a mail to boss@example.com, but none came to the inbox on port ${inbox.port}.`);
});

test('a second write waits for its own mail, and a subject picks an earlier one', async () => {
  let count = 0;
  const { error } = await play(
    () => ({ subject: `Mail ${++count}`, text: 'Hello' }),
    OPEN,
    'goto: /',
    ...JOIN,
    OPEN,
    '{ expect: text, value: Mail 2, timeout: 0 }',
    '{ mail: { to: "{unique}@example.com", subject: Mail 1 }, timeout: 0 }',
    '{ mail: { to: "{unique}@example.com", subject: Bill }, timeout: 0 }',
  );
  expect(error).toEndWith('with "Bill" in its subject, but only "Mail 1", "Mail 2" came.');
});

test('an earlier mail does not pass for one that a later write should have sent', async () => {
  let count = 0;
  const again = '{ mail: { to: "{unique}@example.com" }, timeout: 300 }';
  const { error } = await play(
    () => ++count === 1 && { subject: 'First', text: 'Hi' },
    OPEN,
    'goto: /',
    ...JOIN,
    again,
  );
  expect(error).toContain(`only "First" came, before the flow's latest write`);
});

test('an inbox whose port is taken says so, and a shared one closes with its last user', async () => {
  await using taken = Inbox.on(Number(new URL(app.url).port));
  await expect(taken.open()).rejects.toThrow('The inbox cannot listen on port');

  await Inbox.on(inbox.port)[Symbol.asyncDispose]();
  const before = performance.now();
  await send({ to: 'a@example.com', bcc: 'Hidden@example.com', text: 'Still open' });
  expect(inbox.since(before).at(-1).to).toEqual(['a@example.com', 'hidden@example.com']);
});
