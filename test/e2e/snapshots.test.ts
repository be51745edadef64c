import { expect, test } from 'bun:test';
import { readdirSync } from 'node:fs';
import { serveApp } from '../rig/app.ts';
import { Project } from '../rig/project.ts';

const table = (rows) =>
  `<table><thead><tr><th>Name</th><th>Role</th></tr></thead><tbody>${rows.map((name) => `<tr><td>${name}</td><td><button>Edit ${name}</button></td></tr>`).join('')}</tbody></table>`;
const cards = (titles) =>
  `<div class="posts">${titles.map((title) => `<div class="card"><h3>${title}</h3></div>`).join('')}</div>`;
const FORM = '<form aria-label="Invite"><label>Email <input></label><button>Send</button></form>';

function shop() {
  const site = {
    search: '<button>Search</button>',
    users: ['Ada', 'Bo'],
    form: FORM,
    day: 'Monday 3 May',
    posts: ['One', 'Two', 'Three'],
    extra: '',
  };
  const framed = (content) => `<header><a href="/">Shop</a>${site.search}</header><main>${content}</main>${site.extra}`;
  const app = serveApp({
    '/': 'Up',
    '/users': () => framed(`<h1>Users (${site.users.length})</h1>${table(site.users)}${site.form}`),
    '/news': () => framed(`<h1>News of ${site.day}</h1>${cards(site.posts)}`),
  });
  return { site, app };
}

const projectOf = (app, pageChecks, more = {}) =>
  new Project({ appUrl: app.url, driver: 'direct', pageChecks, routes: { main: ['/users', '/news'] }, ...more });
const findingsOf = (project) => project.summary.findings.map(({ message, routes }) => `${message}: ${routes}`).sort();

test('what two sweeps saw and is gone is reported by name, until it is approved', async () => {
  const { site, app } = shop();
  await using _app = app;
  await using project = projectOf(app, { outline: true }, { snapshotDir: 'committed' });
  await project.run();
  await project.run();
  const files = () =>
    readdirSync(project.path('committed/no-role/desktop')).map((name) =>
      project.read(`committed/no-role/desktop/${name}`),
    );
  const learnt = files();

  Object.assign(site, {
    users: ['Cy', 'Bo', 'Di'],
    day: 'Friday 12 June',
    posts: ['Four'],
    extra: '<button>New</button>',
  });
  expect([(await project.run()).code, files()]).toEqual([0, learnt]);

  await project.run('reset');
  Object.assign(site, { users: [], form: '', search: '', posts: [], extra: '' });
  expect((await project.run()).code).toBe(1);
  expect(findingsOf(project)).toEqual([
    'The button "Search" is gone from the header: /users,/news',
    'The form "Invite" is gone: /users',
    'The list "News of" had rows, and has none: /news',
    'The table "Users" had rows, and has none: /users',
  ]);

  const { approve } = project.summary.findings.find(({ message }) => message.includes('Search'));
  expect((await project.run(...approve.split(' ').slice(1))).code).toBe(0);
  await project.run('approve', '/news');
  await project.run();
  expect(findingsOf(project)).toEqual([
    'The form "Invite" is gone: /users',
    'The table "Users" had rows, and has none: /users',
  ]);
  expect(await project.run('approve')).toMatchObject({ code: 2, stderr: expect.stringContaining('Invite') });
  expect((await project.run('approve', '/nowhere')).code).toBe(2);
});

test('a warning fails no route and stays, and a job that failed teaches nothing', async () => {
  const { site, app } = shop();
  await using _app = app;
  await using project = projectOf(app, {});
  await project.run();
  await project.run();
  site.extra = '<button>Debug</button><script>throw new Error("Broken")</script>';
  await project.run();
  await project.run();
  Object.assign(site, { extra: '', form: '' });
  for (const _ of [1, 2, 3]) {
    expect([(await project.run()).code, findingsOf(project)]).toEqual([0, ['The form "Invite" is gone: /users']]);
  }
  expect(project.summary.findings[0].severity).toBe('warning');
});

test('a screenshot is compared once it is approved', async () => {
  const { site, app } = shop();
  await using _app = app;
  const changing = () =>
    `<p id="clock" style="width: 200px">${Math.random()}</p><p style="animation: blink 1s infinite">On</p><style>@keyframes blink { to { opacity: 0 } }</style>`;
  await using project = projectOf(app, { visual: { mask: ['#clock'] }, outline: false });
  site.extra = changing();
  expect((await project.run()).code).toBe(0);
  expect(findingsOf(project)).toEqual([expect.stringMatching(/no approved screenshot.*users,\/news/)]);
  const unmatched = project.summary.testsPassed;

  await project.run('approve', '--all');
  site.extra = changing();
  await project.run();
  expect([findingsOf(project), project.summary.testsPassed]).toEqual([[], unmatched + 2]);

  site.users = ['Ada', 'Cy'];
  expect((await project.run()).code).toBe(1);
  const [finding] = project.summary.findings;
  expect(finding.routes).toEqual(['/users']);
  expect(finding.attachments.map(({ name }) => name)).toContainValues(['before', 'after', 'difference']);
  await project.run('approve', finding.id);
  expect((await project.run()).code).toBe(0);
});

test('tables under one heading are told apart', async () => {
  const { site, app } = shop();
  await using _app = app;
  const invites = (rows) => table(rows).replace('Name', 'Invited');
  await using project = projectOf(app, { outline: true });
  site.form = invites(['Cy']);
  await project.run();
  await project.run();
  site.form = invites([]);
  await project.run();
  expect(findingsOf(project)).toEqual(['The table "Users: Invited" had rows, and has none: /users']);
});

test('a form among comments and a link drawn as a button are remembered, and a tag is not', async () => {
  const link = (name, height) =>
    `<a href="/" style="display: inline-block; height: ${height}px; background: teal">${name}</a>`;
  let parts = `${link('Export', 36)}${link('urgent', 20)}<div class="comment"><form><textarea></textarea><button>Reply</button></form></div>`;
  await using app = serveApp({ '/': 'Up', '/order': () => `<main><h1>Order</h1>${parts}</main>` });
  await using project = projectOf(app, { outline: true }, { routes: { main: ['/order'] } });
  await project.run();
  await project.run();
  parts = '';
  await project.run();
  expect(findingsOf(project)).toEqual(['The button "Export" is gone: /order', 'The form "Reply" is gone: /order']);
});

test('each list under a heading is remembered, as are a menu of links, an article and a drawn field', async () => {
  const list = (name, count) =>
    `<div class="${name}-list">${'<div class="item"><b>Open</b></div>'.repeat(count)}</div>`;
  const others = `<div class="side menu"><a href="/">Profile</a> <a href="/">Keys</a></div><div class="markdown"><p>Welcome.</p></div>`;
  const form = (more) => `<form>${more}<input name="title"><button>Save</button></form>`;
  let parts = list('state', 2) + list('order', 1) + others + form('<label>Owner</label><div tabindex="0">Ada</div>');
  await using app = serveApp({ '/': 'Up', '/orders': () => `<main>${parts}</main>` });
  await using project = projectOf(app, { outline: true }, { routes: { main: ['/orders'] } });
  await project.run();
  await project.run();
  // One list has new markup, in a new wrapper.
  parts = `<section>${list('status', 2)}</section>${parts.slice(list('state', 2).length)}`;
  expect((await project.run()).code).toBe(0);

  parts = list('state', 2) + list('order', 0) + form('');
  await project.run();
  expect(findingsOf(project)).toEqual([
    'The field "Owner" is gone from the form "Save": /orders',
    'The list (div.order-list > div.item) had rows, and has none: /orders',
    'The navigation "Profile Keys" is gone: /orders',
    'The page had a written text, such as an article, and has none: /orders',
  ]);
});

test('a column or a select whose values are all gone is reported, and one with fewer is not', async () => {
  const page = (mails, roles) =>
    `<h1>Users</h1><select aria-label="Role"><option value="">Any${roles.map((role) => `<option>${role}`).join('')}</select>
    <table><tr><th>Id<th>Mail${mails.map((mail, id) => `<tr><td>${id}<td><a href="/">${mail}</a>`).join('')}</table>`;
  let content = page(['ada@shop.test', 'bo@shop.test'], ['Admin', 'Buyer']);
  await using app = serveApp({ '/': 'Up', '/users': () => content });
  await using project = projectOf(app, { outline: true }, { routes: { main: ['/users'] } });
  await project.run();
  await project.run();
  content = page(['ada@shop.test', ''], ['Admin']);
  expect((await project.run()).code).toBe(0);
  content = page(['', ''], []);
  await project.run();
  expect(findingsOf(project)).toEqual([
    'The column "Mail" had values, and has none: /users',
    'The field "Role" had values, and has none: /users',
  ]);
});

test('controls of one name are told apart by their sections', async () => {
  const ADD = '<button>Add key</button>';
  let [ssh, gpg, title] = [ADD, '', 'SSH'];
  const page = () => `<main><h2>${title}</h2><p>${ssh}</p><h2>GPG</h2><p>${gpg}</p></main>`;
  await using app = serveApp({ '/': 'Up', '/keys': page });
  await using project = projectOf(app, { outline: true }, { routes: { main: ['/keys'] } });
  const sweep = () => project.run().then(() => findingsOf(project));
  expect([await sweep(), await sweep()]).toEqual([[], []]);
  gpg = ADD;
  expect([await sweep(), await sweep()]).toEqual([[], []]);
  title = 'Shell access';
  expect(await sweep()).toEqual([]);
  [ssh, title] = ['', 'SSH'];
  expect(await sweep()).toEqual(['The button "SSH: Add key" is gone: /keys']);
});

test('what is folded away is not gone, and what is taken from the fold is', async () => {
  let [open, form] = ['open', FORM];
  const page = () =>
    `<main><h1>Team</h1><details ${open}><summary>More</summary><h2>Users</h2>${table(['Ada', 'Bo'])}<ul><li>One</li></ul>${form}</details></main>`;
  await using app = serveApp({ '/': 'Up', '/team': page });
  await using project = projectOf(app, { outline: true }, { routes: { main: ['/team'] } });
  const sweep = () => project.run().then(() => findingsOf(project));
  await sweep();
  await sweep();
  open = '';
  expect(await sweep()).toEqual([]);
  form = '';
  expect(await sweep()).toEqual(['The form "Invite" is gone: /team']);
});
