import { expect, test } from 'bun:test';
import { guardsAccess, touchesAccess, whyKeptOff } from '../../src/explore/forms/safety.ts';
import { kindsFor } from '../../src/explore/forms/values.ts';
import { namesOf, screenAt } from '../../src/explore/naming.ts';
import { Lesson } from '../../src/explore/writing/lesson.ts';
import { outOfDate } from '../../src/flows/attempt/out-of-date.ts';

const field = (key, type = 'text') => ({ key, label: '', type, value: '', limits: {} });
const form = (...fields) => ({ fields, action: '', buttons: [{ name: 'Save' }] });

test.each([
  ['/admin/desk/ticket/add/', 'desk-ticket'],
  ['/tickets/17/edit', 'tickets'],
  ['/transaction/qDtD_CYjywY', 'transaction'],
  ['/bankAccounts/new', 'bank-accounts'],
  ['/edit.php?table=alias', 'alias'],
  ['/notepads/edit.php?n=handbook', 'notepads'],
  ['/', 'home'],
])('the form at %s is named %s', (route, name) => {
  expect(namesOf({ route, form: form(), isMain: true })[0]).toBe(name);
});

test('pages with random ids are one screen, and words in camel case are not', () => {
  expect(screenAt('/transaction/RcwxxLBkgiq')).toBe(screenAt('/transaction/-BHypqJvNFH'));
  expect(screenAt('/user/bankAccounts')).not.toBe(screenAt('/user/creditCards'));
});

test.each([
  ['/settings/hooks/new', form(field('target')), 'other hosts'],
  ['/directories/new', form(field('name'), field('source[host]'), field('source[port]')), 'other hosts'],
  ['/repo/migrate', form(field('address')), 'other hosts'],
  [
    '/users/2/password',
    form(field('usable', 'radio'), field('one', 'password'), field('two', 'password')),
    'changes a password',
  ],
  ['/me', form(field('name'), field('new_password', 'password'), field('again', 'password')), 'changes a password'],
  ['/login', form(field('user'), field('secret', 'password')), 'signs in'],
  ['/me', form(field('old', 'password'), field('new', 'password'), field('again', 'password')), 'changes a password'],
])('the form at %s is left alone', (route, one, words) => {
  expect(whyKeptOff(one, route)).toContain(words);
});

test('a form that makes an account is used, but the fields that guard access are not changed', () => {
  expect(
    whyKeptOff(form(field('name'), field('one', 'password'), field('two', 'password')), '/users/new'),
  ).toBeUndefined();
  expect(['is_active', 'smtp_host', 'first_name'].map((key) => guardsAccess(field(key)))).toEqual([true, true, false]);
});

test.each([
  ['title', '', 'phrase'],
  ['user[email]', '', 'email'],
  ['contact', 'Enter a valid e-mail address.', 'email'],
  ['reference', 'Must contain 9 digits', 'digits'],
])('the field %s with the complaint %p first gets a %s', (key, complaint, kind) => {
  expect(kindsFor(field(key), complaint)[0]).toBe(kind);
});

test('a flow loses an optional part whole, and never an item that makes it what it is', () => {
  const [act, check] = [[{ reload: true }], [{ expect: 'text', value: 'Saved' }]];
  const lesson = new Lesson('edit', 'Edit').do('Save.', act).expect('it is saved.', check);
  lesson.optionally(() => lesson.do('Cancel.', act).expect('it stays.', check));
  expect([lesson.leaveOut([2, 4]), lesson.leaveOut([undefined]), lesson.items.length]).toEqual([false, false, 4]);
  expect(lesson.leaveOut([4])).toBe(true);
  expect(lesson.items.map(({ text }) => text)).toEqual(['Save.', 'Expect: it is saved.']);
});

test('the rows of users are left alone, but not every link that has a token', () => {
  const routes = ['/users', '/list?table=admin', '/list?table=alias'];
  const toggle = { name: 'Yes', href: '/toggle?id=2&token=abc' };
  expect(routes.map((route) => touchesAccess(toggle, route))).toEqual([true, true, false]);
});

test.each([
  [{ click: { role: 'link', has: 'aa{unique}' } }, undefined],
  [{ click: { css: 'a.edit', in: { css: 'li', has: 'aa{unique}' } } }, 'out-of-date'],
  [{ remember: 'row', target: { css: 'li', has: 'aa{unique}' } }, 'out-of-date'],
])('a missing element in the step %j gives the skip %p', (step, reason) => {
  const played = { step, error: { kind: 'missing', message: '' } };
  expect(outOfDate({ isExplored: true }, played)?.reason).toBe(reason);
});
