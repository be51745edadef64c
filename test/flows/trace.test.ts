import { expect, test } from 'bun:test';
import { zipSync } from 'fflate';
import { maskedArchive } from '../../src/flows/replay/trace.ts';
import { Redactor } from '../../src/system/redactor.ts';
import { entriesOf } from '../rig/flow-project.ts';

const SECRET = 'Kx7 "q&z" <9>\\w';
const COOKIE = 'f3b1c9d27a6e48c5b0d4e8a1';
const TOKEN = 'eyJh9ZxQ4mT7vB2nK8pL5wRd';

const asLines = (...events) => events.map((event) => `${JSON.stringify(event)}\n`).join('');

async function masked(files) {
  const redactor = new Redactor();
  redactor.add(SECRET);
  const archive = zipSync(Object.fromEntries(Object.entries(files).map(([name, data]) => [name, Buffer.from(data)])));
  return Object.fromEntries(entriesOf(await maskedArchive(archive, redactor)));
}

test('a secret is masked in events, which stay JSON, and in each encoding of a body', async () => {
  const files = await masked({
    'trace.trace': asLines({ params: { value: SECRET } }, { html: ['P', {}, `It is ${SECRET}.`] }),
    'resources/form.dat': `${new URLSearchParams({ key: SECRET })}`,
    'resources/body.json': JSON.stringify({ key: SECRET }),
    'resources/page.html': `<p>${Bun.escapeHTML(SECRET)}</p>`,
  });
  expect(Object.values(files).map(String)).toEqual([
    asLines({ params: { value: '[secret]' } }, { html: ['P', {}, 'It is [secret].'] }),
    'key=[secret]',
    '{"key":"[secret]"}',
    '<p>[secret]</p>',
  ]);
});

test('cookies and credentials that the runner has never seen are masked, also where a page repeats them', async () => {
  const headers = [
    { name: 'Cookie', value: `sid=${COOKIE}; short=Zq1` },
    { name: 'Authorization', value: `Bearer ${TOKEN}` },
    { name: 'X-CSRF-Token', value: 'Zq2' },
    { name: 'Accept', value: 'text/html' },
  ];
  const cookies = [
    { name: 'sid', value: COOKIE },
    { name: 'short', value: 'Zq1' },
  ];
  const files = await masked({
    'resources/page.html': `<script>start('${COOKIE}', '${TOKEN}')</script>`,
    'trace.trace': asLines({ options: { storageState: { origins: ['Zq3'] }, httpCredentials: { password: 'Zq4' } } }),
    'trace.network': asLines({ snapshot: { request: { headers, cookies } } }),
  });
  const all = Object.values(files).join('\n');
  expect(all).not.toMatch(new RegExp(`${COOKIE}|${TOKEN}|Zq\\d`));
  expect(all).toContain('text/html');
});

test('a binary file stays as it is, unless it holds a secret', async () => {
  const picture = Buffer.from([0xff, 0xd8, 0xff, 0, 0x80]);
  const files = await masked({
    'resources/a.jpg': picture,
    'resources/b.bin': Buffer.concat([picture, Buffer.from(SECRET)]),
  });
  expect(files).toEqual({ 'resources/a.jpg': picture });
});
