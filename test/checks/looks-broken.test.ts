import { expect, test } from 'bun:test';
import { blankPage } from '../../src/checks/blank-page.ts';
import { badValues } from '../../src/checks/looks-broken/bad-values.ts';
import { likeMissingPage } from '../../src/checks/looks-broken/missing-page.ts';
import { SAYS_ERROR, SAYS_FORBIDDEN, SAYS_MISSING } from '../../src/checks/looks-broken/phrases.ts';
import { applyRules } from '../../src/checks/looks-broken/rules.ts';
import { impossibleRoute } from '../../src/checks/looks-broken/samples.ts';
import { tidyFailure } from '../../src/checks/run-checks.ts';
import { BROKEN, HEALTHY, SPARSE, storedModels } from './pages.ts';

const models = storedModels();
const messagesOn = (path) => applyRules(models[path]).map(({ found }) => found.message);

test.each(Object.entries(BROKEN))('%s looks broken, and the message says why', (path, [, words]) => {
  expect(messagesOn(path)).toEqual([expect.stringContaining(words)]);
});

test.each(Object.keys(HEALTHY))('%s looks healthy', (path) => {
  expect([messagesOn(path), blankPage(models[path])]).toEqual([[], undefined]);
});

test.each(Object.entries(SPARSE))('whether %s is blank', (path, [, isBlank]) => {
  expect(blankPage(models[path]) !== undefined).toBe(isBlank);
});

const pageSaying = (texts, { regions = [], isMarkedMissing = false } = {}) => ({
  ...models['/nothing'],
  lines: texts.map((text) => ({ text, regions })),
  appearance: { ...models['/nothing'].appearance, isMarkedMissing },
});

test('a secret that an error page shows is masked wherever the failure holds it', () => {
  const [{ found }] = applyRules(pageSaying(['KeyError: no account for sk-live-123']));
  const failure = tidyFailure({ ...found, check: 'looksBroken' }, (text) => text.replace('sk-live-123', '***'));
  expect(failure.quote).toBe('KeyError: no account for ***');
  expect(JSON.stringify(failure)).not.toContain('sk-live');
});

const NOINDEX = { isMarkedMissing: true };
const LOST = ['Hups', 'Sivua ei löytynyt'];
const ok = (model) => ({ status: 200, model });
const [lost, markedLost, home] = [pageSaying(LOST), pageSaying(LOST, NOINDEX), ok(pageSaying(['Welcome']))];
const markedHome = pageSaying(['Welcome'], NOINDEX);

test.each([
  ['the same, with 404', lost, { status: 404, model: lost }, home, true],
  ['the same, with noindex', markedLost, ok(markedLost), home, true],
  ['the same, with noindex as on every page', markedLost, ok(markedLost), ok(markedHome), false],
  ['the same, with no sign of being missing', lost, ok(lost), home, false],
  ['another page', markedLost, { status: 404, model: pageSaying(['Ei mitään']) }, home, false],
  ['the home page', markedHome, ok(markedHome), ok(markedHome), false],
  ['the same, and the home page answers 401', markedLost, ok(markedLost), { ...home, status: 401 }, false],
  ['the same, and the home page does not open', markedLost, ok(markedLost), undefined, false],
])('a page in an unknown language, where an impossible address shows %s', async (_, page, missing, home, isMissing) => {
  const fault = await likeMissingPage(page, missing, async () => home);
  expect(fault?.quote).toBe(isMissing ? 'Hups' : undefined);
});

const isBad = (text, isTitle = false) => badValues(pageSaying([text], { regions: isTitle ? ['link'] : [] })).length > 0;

test.each([
  'NaN',
  'Owner: null',
  '$NaN',
  'NaN%',
  'NaN €',
  'NaN Bytes',
  'undefined Orders',
  'Total: NaN',
  'Total: NaN EUR',
  'Users (Total: NaN)',
  'Summe: undefined',
  'undefined undefined',
  'Welcome back, undefined!',
  'Signed in as undefined',
  'Showing 1 to NaN of NaN',
  'Page NaN of 3',
  'Updated NaN days ago',
  'You have undefined new messages',
  'opened NaN years ago by ada',
  'Published Invalid Date',
  'Owner [object Object]',
  'Hello, {{ user.name }}! You have {{count}} messages',
  '{% if user %}',
  'Namespace {{namespace}} is currently not enabled for archival.',
  'User accounts (Total: %{count})',
  '<bound method User.get_name of <User: ada>>',
  'Buyer #<User:0x00007f9a1c0b2e48>',
  'com.shop.Order@1b6d3586',
  'System.Collections.Generic.List`1[Shop.Order]',
  'NaN/NaN/NaN',
  'Took NaNms',
  'Created 0001-01-01 00:00:00',
  'None None',
  '%!d(string=0) open issues',
  'Paid%!(EXTRA int=3)',
  'Welcome, {name}!',
  'Deleted %d orders',
  '{0} results',
  '#4 opened %[1]s by %[3]s',
  'Order #12: {{ status }}',
  'Sent to %1$s',
  '{count, plural, one {# order} other {# orders}}',
  'Are you sure that you want to delete the {{ kind }} “{{ name }}” and all that it holds?',
  // biome-ignore lint/suspicious/noTemplateCurlyInString: a template that was not filled in
  'Order ${order.id}',
])('%p shows no real value', (text) => expect(isBad(text)).toBe(true));

test.each([
  'The total shows NaN',
  'undefined is not a function',
  'TypeError: undefined is not an object',
  'This leads to undefined behavior',
  'Fix: NaN in totals',
  'NaN values are left out.',
  'Default: undefined',
  'Send it to /dev/null',
  'null hypothesis',
  'Infinity',
  'null',
  'Infinity pool, 3 nights',
  'Nancy',
  'nullable',
  'Use {{name}} for the name of the buyer',
  'It printed "NaN"',
  'Owner: None',
  'Mail starts with {{name}} #12',
  'GET /orders/{id}',
  'The set {x} has one member',
  '{draft}',
  'Up 5%s',
  'Date format: %d',
  'Dates like %d/%m',
  'I turn [object Object] into receipts.',
  'ada@beefed.example',
  'The log shows <function total at 0x7f>',
  '{{name}} is not replaced in mails',
  'Available: {{name}}, {{email}}',
  'The mail shows {{name}} and {{total}} to the buyer',
])('%p is ordinary text', (text) => expect(isBad(text)).toBe(false));

test.each([
  'Cart shows Total: NaN',
  'NaN totals',
  'NaN Values',
  'Total: NaN #12',
  'Handle [object Object]',
  'Mail shows {{name}}',
])('the title %p only talks about it', (text) => expect(isBad(text, true)).toBe(false));

test.each([
  [
    SAYS_ERROR,
    [
      'Oops! Something went wrong.',
      '500 Internal Server Error',
      'Error 503',
      'Application error: a client-side exception',
      'Une erreur est survenue',
      'This section failed to load',
      'Orders could not be loaded.',
      "This page couldn't load",
    ],
    [
      'Something went wrong in the checkout',
      'Error rates',
      '500 orders',
      'Server error logs',
      'Images failed to load in Safari',
    ],
  ],
  [
    SAYS_MISSING,
    [
      '404 - Page Not Found',
      'Order not found',
      "Sorry, we couldn't find that page.",
      'Seite nicht gefunden',
      'Error 404',
    ],
    ['No orders found', 'Not found pages report', '404 visitors'],
  ],
  [
    SAYS_FORBIDDEN,
    [
      '403 Forbidden',
      "You don't have permission to view this page.",
      'You do not have permission to view or edit anything.',
      'Accès refusé',
    ],
    ['Forbidden words', 'Access control', "You don't have access to any projects yet."],
  ],
])('a message is matched as a whole sentence (%#)', (pattern, messages, others) => {
  expect([...messages, ...others].filter((text) => pattern.test(text))).toEqual(messages);
});

test.each([
  ['/', undefined],
  ['/orders/17/edit', '/orders/2147480404/edit'],
  ['/blog/first/?tab=2#top', '/blog/no-such-page-zq/'],
  ['/docs/install.html', '/docs/no-such-page-zq.html'],
  ['/#/users/ada', '/#/users/no-such-page-zq'],
  ['/view.php?id=5', '/view.php?id=2147480404'],
])('an address like %p that cannot exist is %p', (route, impossible) =>
  expect(impossibleRoute(route)).toBe(impossible),
);
