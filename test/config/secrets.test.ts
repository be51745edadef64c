import { expect, test } from 'bun:test';
import * as fc from 'fast-check';
import { resolveConfig } from '../../src/config/resolve.ts';
import { createRedactor } from '../../src/config/secrets.ts';
import { withoutSecrets } from '../../src/system/redactor.ts';
import { forAll } from '../rig/properties.ts';

const redactorWith = (password, routes = ['/']) =>
  createRedactor(
    resolveConfig({
      appUrl: 'http://app.test',
      routes: { main: routes },
      auth: { logins: { main: { username: 'ada', password } } },
    }),
  ).redact;
const ENCODINGS = [
  String,
  encodeURIComponent,
  JSON.stringify,
  (text) => Buffer.from(`ada:${text}!`).toString('base64'),
];

test('no piece of a secret is left, in any encoding, wherever it is cut', () =>
  forAll(
    fc.stringMatching(/^[A-Z]\d[!-~]{10,90}\d$/),
    fc.constantFrom(...ENCODINGS),
    fc.nat(),
    (secret, encode, cutAt) => {
      const whole = encode(secret);
      const shown = whole.slice(0, 20 + (cutAt % whole.length));
      const redacted = redactorWith(secret)(`→ ${shown} ←`);
      expect(redacted).toContain('[secret]');
      expect(shown.match(/.{12}/g).filter((piece) => redacted.includes(piece))).toEqual([]);
    },
  ));

test.each([
  ['admin', 'GET /admin/users failed for admin', 'GET /admin/users failed for admin'],
  ['admin', 'POST user=ada&password=admin', 'POST user=ada&password=[secret]'],
  ['fern', 'fern at /key/fern?a%3Dfern, fernery', '[secret] at /key/[secret]?a%3D[secret], fernery'],
  ['pa', 'Check the password', 'Check the password'],
  ['correct-horse-battery', 'That is correct.', 'That is correct.'],
])('with the password %p, %p reads %p', (password, text, redacted) => {
  expect(redactorWith(password, ['/admin/users'])(text)).toBe(redacted);
});

test('every text of an event is redacted, in fields that nobody listed too', () => {
  const event = { type: 'note', later: { texts: ['s3cret-word'] } };
  expect(withoutSecrets(event, redactorWith('s3cret-word'))).toEqual({ type: 'note', later: { texts: ['[secret]'] } });
});
