import { afterAll, beforeAll, expect, test } from 'bun:test';
import { click, entriesOf, flowProject, sees } from '../rig/flow-project.ts';

// Each encoding of the key keeps its two ends.
const env = { KEY: 'Zq7xwT4 "&" <p>+Vk93jT4', PIN: 'Q~7' };

const pages = {
  '/keys': `<form method="post" action="/echo"><label>Key <input name="key"></label>
    <label>Again <input name="again" type="password"></label><button>Send</button></form>`,
  async '/echo'({ request }) {
    const key = (await request.formData()).get('key');
    const cookie = Bun.escapeHTML(request.headers.get('cookie'));
    return `<h1>Your key is ${Bun.escapeHTML(key)}</h1><p data-session="${cookie}">Your password is carla-s3cret</p>
      <script>const key = ${JSON.stringify(key)}; console.log(key); localStorage.key = key;
      fetch('/api/key?' + new URLSearchParams({ key }), { method: 'PUT', body: JSON.stringify({ key }) })</script>`;
  },
  '/api/key': ({ url }) => Response.json(url.searchParams, { headers: { 'set-cookie': 'token=8d1fc0a97be34f62' } }),
};
const sends = (secret, expected) => [
  { goto: '/keys' },
  { fill: { label: 'Key' }, value: secret },
  { fill: { label: 'Again' }, value: secret },
  click('Send'),
  sees(expected, { target: { role: 'heading' }, timeout: 300 }),
];
const flows = {
  passes: sends('{env.KEY}', 'Your key is {env.KEY}'),
  fails: sends('{env.KEY}', 'Accepted {env.KEY}'),
  short: sends('{env.PIN}', 'Accepted'),
};

const project = flowProject({ pages, flows });
afterAll(() => project[Symbol.asyncDispose]());
let output: string;
beforeAll(async () => {
  ({ output } = await project.start([], { env }).done);
});

test('the app gets the secret, while the output and the files do not', () => {
  expect(project.flowVerdicts()).toEqual({ passes: 'passed', fails: 'failed', short: 'failed' });
  expect(project.summary.flows.fails.errors[0]).toContain('"Accepted {env.KEY}", but it reads "Your key is [secret]"');
  for (const secret of ['Zq7xwT4', 'Vk93jT4', 'carla-s3cret']) {
    expect(project.filesWith(secret)).toEqual([]);
    expect(output).not.toContain(secret);
  }
});

test("a failed flow's trace has its pages and requests, and no cookie", () => {
  const entries = entriesOf(project.attachment('fails', 'trace'));
  const holding = (text) => entries.filter(([, bytes]) => bytes.includes(text)).map(([name]) => name);
  expect(holding('Your key is')).toContain('trace.trace');
  expect(holding('/api/key')).toContain('trace.network');
  for (const cookie of [...project.shop.sessions.keys(), '8d1fc0a97be34f62']) expect(holding(cookie)).toEqual([]);
});

test('with a secret that is too short to be masked, no trace is kept, and the result says so', () => {
  expect(project.attachment('short', 'trace')).toBeUndefined();
  expect(project.summary.flows.short.note).toContain('No trace was kept');
});

test('a short secret that the page repeats is in no file either', () => {
  // Three bytes can be anywhere in a picture.
  expect(project.filesWith(env.PIN).filter((file) => !file.endsWith('.jpg'))).toEqual([]);
  expect(output).not.toContain(env.PIN);
});
