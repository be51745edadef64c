// What counts as a loss is tested on stored page models, in test/checks/outline.test.ts.
import { expect, test } from 'bun:test';
import { readdirSync } from 'node:fs';
import { html, serveApp } from '../rig/app.ts';
import { inProcess } from '../rig/in-process.ts';
import { Project } from '../rig/project.ts';

const table = (rows) =>
  `<table><thead><tr><th>Name</th><th>Role</th></tr></thead><tbody>${rows.map((name) => `<tr><td>${name}</td><td><button>Edit ${name}</button></td></tr>`).join('')}</tbody></table>`;
const cards = (titles) =>
  `<div class="posts">${titles.map((title) => `<div class="card"><h3>${title}</h3></div>`).join('')}</div>`;
const FORM = '<form aria-label="Invite"><label>Email <input></label><button>Send</button></form>';

const findingsOf = (project) => project.summary.findings.map(({ message, routes }) => `${message}: ${routes}`).sort();

test('a part that two sweeps saw is reported by name when it is gone, until that is approved', async () => {
  const site = {
    search: '<button>Search</button>',
    users: ['Ada', 'Bo'],
    form: FORM,
    day: 'Monday 3 May',
    posts: ['One', 'Two', 'Three'],
    extra: '',
  };
  const framed = (content) => `<header><a href="/">Shop</a>${site.search}</header><main>${content}</main>${site.extra}`;
  const visits = { count: 0, drafts: 0, beforeOutage: 0, actions: 0 };
  await using app = serveApp({
    '/': 'Up',
    '/users': () => framed(`<h1>Users (${site.users.length})</h1>${table(site.users)}${site.form}`),
    '/news': () => framed(`<h1>News of ${site.day}</h1>${cards(site.posts)}`),
    '/warns': () => `<h1>Team</h1>${site.form}`,
    '/throws': () => (site.form ? '<h1>Debug</h1><button>Dump</button><script>nope()</script>' : '<h1>Debug</h1>'),
    // Once the test of variants is on, only every third new visitor gets the form. Other routes really lose
    // a form of the same name, which says nothing about this one.
    '/variants'({ headers }) {
      const variant =
        /variant=(\w)/.exec(headers.get('cookie'))?.[1] ?? (site.form || ++visits.count % 3 === 0 ? 'a' : 'b');
      const page = `<h1>Join</h1>${variant === 'a' ? FORM : ''}<script>fetch('/drafts', { method: 'POST' })</script>`;
      return html(page, { headers: { 'set-cookie': `variant=${variant}; HttpOnly` } });
    },
    // The app goes down just after the form is lost, and its error page has a form like it.
    '/goes-down': () =>
      site.form || visits.beforeOutage++ === 0 ? `<h1>Team</h1>${site.form}` : html(FORM, { status: 503 }),
    '/tasks/7/toggle': () => `<h1>Toggled ${++visits.actions} times</h1>${site.form}`,
    '/drafts': () => Response.json(++visits.drafts),
  });
  const main = [
    '/users',
    '/news',
    { path: '/warns', pageChecks: { outline: 'warn' } },
    '/throws',
    '/variants',
    '/goes-down',
    '/tasks/7/toggle',
  ];
  await using project = inProcess(
    new Project({ appUrl: app.url, driver: 'direct', workers: 1, routes: { main }, snapshotDir: 'committed' }),
  );
  await project.run();
  await project.run();
  const files = () =>
    readdirSync(project.path('committed/no-role/desktop')).map((name) =>
      project.read(`committed/no-role/desktop/${name}`),
    );
  const learned = files();

  Object.assign(site, {
    users: ['Cy', 'Bo', 'Di'],
    day: 'Friday 12 June',
    posts: ['Four'],
    extra: '<button>New</button>',
  });
  await project.run();
  expect([findingsOf(project), files()]).toEqual([[expect.stringMatching(/nope.*: \/throws$/)], learned]);

  await project.run('reset');
  Object.assign(site, { users: [], form: '', search: '', posts: [], extra: '' });
  Object.assign(visits, { drafts: 0, actions: 0 });
  expect((await project.run()).code).toBe(1);
  expect(findingsOf(project)).toEqual([
    'The button "Search" is gone from the header: /users,/news',
    'The form "Invite" is gone: /users,/warns,/goes-down,/tasks/7/toggle',
    'The list "News of" had rows, and has none: /news',
    'The table "Users" had rows, and has none: /users',
  ]);
  // A job that failed has taught nothing, so /throws has not lost its button.
  expect(project.verdicts).toMatchObject({
    '/users': 'failed',
    '/warns': 'passed',
    '/throws': 'passed',
    '/variants': 'passed',
  });
  expect(visits).toMatchObject({ count: 3, drafts: 1, actions: 1 });

  const { approve } = project.summary.findings.find(({ message }) => message.includes('Search'));
  expect((await project.run(...approve.split(' ').slice(1))).code).toBe(0);
  await project.run('approve', '/news', '/goes-down', '/tasks/7/toggle');
  visits.beforeOutage = 0;
  await project.run();
  expect(findingsOf(project)).toEqual([
    'The form "Invite" is gone: /users,/warns',
    'The table "Users" had rows, and has none: /users',
  ]);
  expect(await project.run('approve')).toMatchObject({ code: 2, stderr: expect.stringContaining('Invite') });
  expect((await project.run('approve', '/nowhere')).code).toBe(2);
});

test('a screenshot is compared once it is approved', async () => {
  const site = { name: 'Bo', grey: '#e5e7eb' };
  const scrolling = (last, title = 'Team') =>
    `<body style="margin: 0"><main style="height: 100vh; overflow: auto"><h1>${title}</h1><div style="height: 500px"></div><p>${last}</p></main>`;
  await using app = serveApp({
    '/': 'Up',
    '/steady': () =>
      `<p id="clock" style="width: 200px">${Math.random()}</p><p style="animation: blink 1s infinite">On</p><style>@keyframes blink { to { opacity: 0 } }</style>`,
    '/users': () => table(['Ada', site.name]),
    '/grey': () => `<h1>Team</h1><div style="height: 40vh; background: ${site.grey}"></div>`,
    '/scrolls': () => scrolling(site.name),
    '/scrolls-steady': scrolling('Ada'),
    // These two are approved with only their first screen, as earlier releases took them.
    '/first-screen': () => scrolling('Ada', site.name),
    '/first-screen-steady': scrolling('Ada'),
  });
  const main = Object.keys(app.pages).slice(1);
  const pageChecks = { visual: { mask: ['#clock'], fullPage: true }, outline: false };
  // Encoding and comparing pictures costs CPU for each pixel.
  const devices = [{ width: 400, height: 300 }];
  const config = { appUrl: app.url, driver: 'direct', devices, pageChecks, routes: { main } };
  const atFirst = main.map((path) => (path.startsWith('/first') ? { path, pageChecks: { visual: true } } : path));
  await using project = inProcess(new Project({ ...config, routes: { main: atFirst } }));
  expect((await project.run()).code).toBe(0);
  expect(findingsOf(project)).toEqual([expect.stringMatching(`no approved screenshot.*: ${main}$`)]);
  const passesWithoutPictures = project.summary.testsPassed;

  await project.run('approve', '--all');
  project.configure(config);
  Object.assign(site, { name: 'Cy', grey: 'white' });
  expect((await project.run()).code).toBe(1);
  const { findings, testsPassed } = project.summary;
  expect(findings.map(({ severity, routes }) => `${severity} ${routes}`).sort()).toEqual([
    'error /first-screen',
    'error /grey',
    'error /scrolls',
    'error /users',
    'warning /first-screen-steady',
  ]);
  expect(testsPassed).toBe(passesWithoutPictures + 2);
  expect(findings[0].attachments.map(({ name }) => name)).toContainValues(['before', 'after', 'difference']);

  await project.run('approve', ...findings.map(({ id }) => id));
  expect([(await project.run()).code, findingsOf(project)]).toEqual([0, []]);
});
