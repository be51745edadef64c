import { expect, test } from 'bun:test';
import { confirms } from '../../src/compare/flows/press-for-real.ts';
import { staysInData } from '../../src/compare/flows/real-presses.ts';
import { redirect, serveApp } from '../rig/app.ts';
import { inProcess } from '../rig/in-process.ts';
import { Project } from '../rig/project.ts';

const seed = () => ({ notes: ['Apples', 'Bread', 'Cheese'], tags: ['Dairy', 'Fruit', 'Grain'], stars: 3 });

function serveNotes(isFaulty: boolean) {
  const data = seed();
  const writes: string[] = [];
  const button = (action, name) => `<form method="post" action="${action}"><button>${name}</button></form>`;
  const table = (title, rows) =>
    `<main><h1>${title}</h1><table><tr><th>Name</th><th>More</th></tr>${rows.join('')}</table>`;
  const row = (name, more) => `<tr><td>${name}</td><td>${more}</td></tr>`;
  const app = serveApp({
    '/reset': () => Object.assign(data, seed()) && 'Done',
    '/tags': () =>
      table(
        'Tags',
        data.tags.map((tag) => row(tag, `${tag} products`)),
      ),
    '/notes': () =>
      `${table(
        'Notes',
        data.notes.map((note, id) => row(note, `<a href="/notes/${id}/delete">Delete</a>`)),
      )}
      <p>Stars: ${data.stars}</p>${button('/star', 'Star')}${button('/invite', 'Invite the team')}`,
    '*'({ method }, { pathname }) {
      if (method !== 'POST') return `<main><h1>Are you sure?</h1>${button(pathname, 'Yes')}</main>`;
      writes.push(pathname);
      if (pathname === '/star') data.stars += isFaulty ? 2 : 1;
      if (pathname.endsWith('/delete')) data.notes.splice(Number(pathname.split('/')[2]), 1);
      if (pathname.endsWith('/delete') && isFaulty) data.tags.pop();
      return redirect('/notes');
    },
  });
  return { ...app, data, writes };
}

test('with resetData, a button that writes and a delete with its confirmation are pressed for real', async () => {
  await using base = serveNotes(false);
  await using head = serveNotes(true);
  const resetData = `bun -e "await fetch(process.env.APP_URL + '/reset')"`;
  const routes = { main: ['/notes', '/tags'] };
  await using project = inProcess(new Project({ appUrl: head.url, driver: 'direct', routes, resetData }));

  const { code } = await project.run('compare', '--base-url', base.url);

  const { findings } = JSON.parse(project.read('.runner/compare/summary.json'));
  expect(findings.map(({ difference }) => difference.steps).sort()).toEqual([
    ['Open /notes', 'Press "Delete", and confirm.', 'Open /tags'],
    ['Open /notes', 'Press "Star".'],
  ]);
  expect(code).toBe(1);
  expect([...new Set([...base.writes, ...head.writes])].sort()).toEqual(['/notes/0/delete', '/star']);
  expect([base.data, head.data]).toEqual([seed(), seed()]);
});

test.each([
  ['Save', '/notes/7', 'title=Milk&next=http%3A%2F%2Fapp.test%2Fnotes', true],
  ['Archive', '/orders/7/archive', '', true],
  ['Log out', '/leave', '', false],
  ['Save', '/changePassword', '', false],
  ['Send reminder', '/orders/7', '', false],
  ['Test', '/hooks/2', '', false],
  ['Disable', '/admin/users/2', '', false],
  ['Save', '/feeds/2', 'source=https%3A%2F%2Fnews.example', false],
  ['Save', '/orders/7', '{"to":"ann@shop.example"}', false],
  ['Save', 'https://other.example/orders', '', false],
])('a press of %s that posts to %s with "%s" stays in the data: %p', (name, address, body, stays) => {
  const appUrl = 'http://app.test';
  const held = [{ method: 'POST', url: new URL(address, appUrl).href, body }];
  expect(staysInData(name, { appUrl, url: `${appUrl}/`, held })).toBe(stays);
});

test.each([
  ["Yes, I'm sure", true],
  ['Delete note', true],
  ['Delete account', false],
  ['Yes, and notify the members', false],
  ['Yes, log out', false],
])('%s is pressed to confirm a delete: %p', (name, isPressed) => {
  expect(confirms({ name })).toBe(isPressed);
});
