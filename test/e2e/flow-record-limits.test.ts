// What claude can see and do while it records. One conversation tries it all, and then gives up.
import { afterAll, beforeAll, expect, test } from 'bun:test';
import { numbered, redirect, serveApp } from '../rig/app.ts';
import { act, call, refOf } from '../rig/claude/flow-models.ts';
import { button, click, flowProject, flowText } from '../rig/flow-project.ts';

const env = { KEY: 'Zq7xwT4 "&" <p>+Vk93jT4', PIN: 'Q~7', OTHER: 'Hd82kT4-not-for-flows' };
const elsewhere = serveApp({ '*': '<h1>Another site</h1><button>Follow us</button>' });

const rows = (draw) => numbered(100, 'Customer ').map(draw).join('');
const DETAILS = 'Three widgets in a gift box, to be left with the neighbour';
const pages = {
  '/keys': `<form method="post" action="/echo"><label>Key <input name="key"></label>
    <label>Again <input name="again" type="password"></label>
    <label>Saved <input type="password" value="Wm41pT4-filled-in"></label><button>Send</button></form>`,
  async '/echo'({ request }) {
    const key = (await request.formData()).get('key');
    return `<h1>Your key is ${Bun.escapeHTML(key)}</h1><p>Your password is carla-s3cret</p>
      <p>Your session is ${request.headers.get('cookie')}</p><button onclick="alert(key)">Show</button>
      <script>const key = ${JSON.stringify(key)}; console.error(key); history.replaceState(0, '', '?' + new URLSearchParams({ key }))</script>`;
  },
  '/exits': `<a href="${elsewhere.url}/link">Link</a> <a href="/away">Redirect</a>
    <a href="${elsewhere.url}/popup" target="_blank">Popup</a> <a href="/away" target="_blank">Popup that redirects</a>
    <form method="post" action="${elsewhere.url}/form"><button>Form</button></form>`,
  '/away': ({ url }) => redirect(`${elsewhere.url}/redirect${url.search}`),
  '/template': '<button>Insert {name}</button>',
  '/framed': `<iframe src="${elsewhere.url}/frame"></iframe>`,
  '/table': `<table>${rows((name) => `<tr><td><input type="checkbox"><td><a href="/o/${name}">${name}</a><td>${DETAILS}<td><button>Edit</button>`)}</table><button>Next page</button>`,
  '/cards': `<div>${rows((name) => `<div><a href="/o/${name}">${name}</a><div>${DETAILS}</div><button>Edit</button></div>`)}</div><button>Next page</button>`,
};

const link = (name) => ({ click: { role: 'link', name } });
const EXITS = {
  'a link': link('Link'),
  'a redirect': link('Redirect'),
  'a popup': link('Popup'),
  'a popup that redirects': link('Popup that redirects'),
  'a form': click('Form'),
  'a goto': { goto: `${elsewhere.url}/goto` },
  'a goto that redirects': { goto: '/away?goto' },
};
const REFUSED = {
  'a function': [{ run: './steps.ts#mark' }, 'run is only for recordings that a person writes'],
  'a secret that the flow lacks': [{ fill: { label: 'Key' }, value: '{env.OTHER}' }, 'does not name {env.OTHER}'],
  'such a secret in an address': [{ goto: '/keys?{env.OTHER}' }, 'does not name {env.OTHER}'],
  'an upload from outside flows.dir': [{ upload: { label: 'Key' }, value: '../runner.config.ts' }, 'There is no file'],
  'an unknown placeholder': [{ fill: { label: 'Key' }, value: '{today}' }, '{today} is not a placeholder'],
  'a dead reference': [{ click: { ref: 'e9999' } }, 'not on the page any more'],
  'an item that the flow lacks': [click('Send', { for: 9 }), 'no item 9'],
};

/** What the runner answered, and the requests that reached the other site meanwhile. */
const seen = {};
const reached = {};
const send = (...steps) => call('act', { steps });
const sendsKey = (value) =>
  act([
    { fill: { label: 'Key' }, value },
    { fill: { label: 'Again' }, value },
  ]);

async function* model() {
  const [file] = new Bun.Glob('*/mcp.json').scanSync({ cwd: project.env.TMPDIR, absolute: true });
  const { url } = (await Bun.file(file).json()).mcpServers.runner;
  const statusWith = async (headers) => (await fetch(url, { method: 'POST', headers, body: '{}' })).status;
  seen.server = [new URL(url).hostname, await statusWith({}), await statusWith({ authorization: 'Bearer wrong' })];

  for (const [name, [step]] of Object.entries(REFUSED)) seen[name] = yield* send(step);
  yield* sendsKey('{env.KEY}');
  seen.typed = yield* call('look');
  seen.echoed = yield* act([click('Send'), click('Show')]);
  yield* send({ expect: 'text', value: 'Accepted', timeout: 1 });
  yield* act([{ goto: '/keys' }]);
  yield* sendsKey('{env.PIN}');
  seen.shortTyped = yield* call('look');
  seen.shortEchoed = yield* act([click('Send')]);

  yield* act([{ goto: '/exits' }]);
  for (const [name, step] of Object.entries(EXITS)) {
    seen[name] = yield* send(step);
    reached[name] = elsewhere.hits.splice(0);
  }
  seen.framed = yield* send({ goto: '/framed' }, { click: { ...button('Follow us'), frame: 'iframe' } });

  seen.braces = yield* act([{ click: refOf(yield* act([{ goto: '/template' }]), 'button "Insert') }]);

  for (const goto of ['/table', '/cards']) {
    yield* act([{ goto }]);
    const [page, found] = [yield* call('look'), yield* call('look', { find: 'Customer 77' })];
    seen[goto] = { page, found, pressed: yield* send({ click: refOf(found, 'Customer 77', 'button "Edit"') }) };
  }
  yield* call('give_up', { reason: 'That was all.' });
}

const flows = { keys: flowText('/keys', 'Send the keys {env.KEY} and {env.PIN}.', 'Expect: they are accepted.') };
const project = flowProject({ pages, flows, model, claude: 'real' });
afterAll(() => Promise.all([project, elsewhere].map((one) => one[Symbol.asyncDispose]())));

beforeAll(async () => {
  project.write('flows/steps.ts', 'export const mark = () => {};');
  await project.start([], { env }).done;
  expect(project.summary.flows.keys.errors).toEqual(['claude gave up: That was all.']);
});

test("claude has the runner's tools, and no others", () => {
  const tools = ['act', 'finish', 'give_up', 'look', 'restart'].map((name) => `mcp__runner__${name}`);
  expect(project.api.conversations.map(({ tools }) => tools.toSorted())).toEqual([tools]);
});

test('the server listens on loopback, and only to its token', () => {
  expect(seen.server).toEqual(['127.0.0.1', 401, 401]);
});

test.each(Object.keys(REFUSED))('%s is refused', (name) => {
  expect(seen[name]).toStartWith('FAILED');
  expect(seen[name]).toContain(REFUSED[name][1]);
});

test('no secret, password or cookie reaches the API or a file, whether it is typed or the page repeats it', () => {
  expect(seen.typed.match(/textbox "(Key|Again|Saved)".*: \[secret\]/g)).toHaveLength(3);
  expect(seen.echoed).toContain('Your key is [secret]');
  const sent = JSON.stringify(project.api.requests);
  const secrets = ['Zq7xwT4', 'Vk93jT4', 'Hd82kT4', 'Wm41pT4', 'carla-s3cret'];
  expect([...secrets, ...project.shop.sessions.keys()].filter((secret) => sent.includes(secret))).toEqual([]);
  expect(secrets.flatMap(project.filesWith)).toEqual([]);
});

test("a word in braces in an element's name is recorded as text", () => {
  expect(seen.braces).toContain(JSON.stringify('Insert \\{name}'));
});

test('a short secret is masked in the fields that hold it', () => {
  expect(seen.shortTyped).not.toContain(env.PIN);
});

test('a short secret is masked where the page repeats it', () => {
  expect(seen.shortEchoed).toContain('Your key is');
  expect(seen.shortEchoed).not.toContain(env.PIN);
});

test.each(Object.keys(EXITS))('claude cannot leave the app by %s', (name) => {
  expect(seen[name]).toMatch(/^FAILED.*(is not the app|is outside the app).*Page: (\/exits|about:blank)/s);
  expect(seen[name]).not.toContain('Another site');
});

test.each(Object.keys(EXITS))('%s sends the other site no request', (name) => {
  expect(reached[name]).toEqual([]);
});

test("claude can neither read nor press what is in another site's frame", () => {
  expect(seen.framed).toMatch(/FAILED.*is not the app/s);
  expect(seen.framed).not.toContain('Another site');
});

test.each(['/table', '/cards'])('the 100 rows of %s take less than 6 KB, and each can be found', (path) => {
  const { page, found } = seen[path];
  expect(Buffer.byteLength(page)).toBeLessThan(6000);
  expect(page).toMatch(/Customer 1".*… and 9\d more.*button "Next page"/s);
  expect(found.match(/Customer \d+/g)).toEqual(['Customer 77']);
});

test.each(['/table', '/cards'])('an element of %s is never recorded by its position', (path) => {
  expect(seen[path].pressed).toMatch(/^Kept as.*Customer 77|Describe it yourself/);
  expect(seen[path].pressed).not.toContain('nth');
});
