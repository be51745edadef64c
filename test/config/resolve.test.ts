import { expect, test } from 'bun:test';
import * as fc from 'fast-check';
import { resolveConfig } from '../../src/config/resolve.ts';
import { routeOf, routeUrl } from '../../src/config/routes.ts';
import { createRedactor } from '../../src/config/secrets.ts';
import { SetupError } from '../../src/system/errors.ts';
import { forAll } from '../rig/properties.ts';

const LEAST = { appUrl: 'http://localhost:3000/portal/', routes: { main: ['/'] } };
const resolve = (settings) => resolveConfig({ ...LEAST, ...settings });
const routesOf = (...main) => resolve({ routes: { main } }).routes.main.map(({ path }) => path);

test('a full config for the claude driver loads with no warning', () => {
  const config = resolveConfig({
    appUrl: 'http://localhost:3000',
    appName: 'Shop',
    projectDir: process.cwd(),
    routes: { admin: ['/admin'], customer: ['/orders'] },
    auditPanel: {
      panelId: 'p',
      modeSelectId: 'm',
      pageSelectId: 's',
      runButtonId: 'r',
      abortButtonId: 'a',
      logAreaId: 'l',
      resultsId: 'd',
      trackerStorageKey: 'k',
    },
    auth: { authPaths: ['/login'], accountMap: { admin: 'ADMIN', customer: 'CUSTOMER' } },
    notifications: {
      enabled: false,
      to: '',
      smtp: { host: '', port: 587, secure: false, user: '', pass: '', from: '' },
    },
    ...{ delayBetweenRoutes: 3000, delayAfterCrash: 5000, delayAuthRetry: 3000, maxAuthRetries: 10 },
    ...{ maxConsecutiveCrashes: 5, pollInterval: 5000, maxPolls: 40, heartbeatEveryNRoutes: 15 },
  });
  expect(config).toMatchObject({ warnings: [], driver: 'claude', workers: 1, deadline: 200_000 });
});

test('routes are taken as they were meant', () => {
  const spellings = [
    'users',
    ' /users ',
    './users',
    'http://localhost:3000/portal/users',
    'localhost:3000/portal/users',
  ];
  expect(routesOf(...spellings)).toEqual(['/users']);
  const distinct = ['/#/orders', '/#/users', '/?view=a', '/?view=b', '/time/12:30', '/?filter=[a]'];
  expect(routesOf(...distinct)).toEqual(distinct);
});

test.each([
  ['/users/:id', ':id is a placeholder'],
  ['/posts/[slug]', '[slug] is a placeholder'],
  ['/books/<int:pk>/', '<int:pk> is a placeholder'],
  ['https://elsewhere.test/portal/users', 'outside the app'],
  ['//elsewhere.test/', 'outside the app'],
  ['http://localhost:3000/portals', 'outside the app'],
  ['/../admin', 'outside the app'],
  ['javascript:alert(1)', 'outside the app'],
  ['/a\n/b', 'line break'],
])('the route %j is refused', (route, why) => {
  expect(() => routesOf(route)).toThrow(why);
});

test('what is past a limit is refused', () => {
  expect(() => routesOf(`/${'a'.repeat(8192)}`)).toThrow('8 KB at most');
  expect(() => resolve({ routes: { main: Array(100_001).fill('/') } })).toThrow('100,000 at most');
});

test('whatever is typed as a route is refused in plain words, or stays on the app', () =>
  forAll(
    fc.array(fc.constantFrom('/', '\\', '..', '%2e', '@', ':', '?', '#', 'a', ' ', 'http:', 'evil.test')),
    (parts) => {
      try {
        const { appUrl, routes } = resolve({ routes: { main: [parts.join('')] } });
        expect(routeOf(appUrl, routeUrl(appUrl, routes.main[0].path))).toBeDefined();
      } catch (error) {
        if (!(error instanceof SetupError)) throw error;
      }
    },
  ));

test.each([
  [{ workers: '4' }, 'workers is "4"; it must be a number. Remove the quotes.'],
  [{ routes: { main: '/' } }, 'routes.main is "/"; it must be a list in [ ]. Put it in square brackets.'],
  [{ routes: { main: [] } }, 'routes is empty.'],
  [{ driver: 'playwright' }, 'it must be "claude" or "direct"'],
  [{ until: '7:30pm' }, "a 24-hour time such as '07:30'"],
  [{ notifications: { smtp: { pass: 123456 } } }, 'notifications.smtp.pass is a number; it must be text in quotes.'],
  [{ stateDir: '.' }, 'holds the project itself'],
  [{ appUrl: 'http://ada:secret@localhost' }, 'contains a user name or password'],
])('%j gets its place and its remedy', (settings, message) => {
  expect(() => resolve(settings)).toThrow(message);
});

test('a mistyped key, and a setting with no effect, get a warning', () => {
  expect(resolve({ auth: { acountMap: {}, accountMap: { mian: 'A' } }, workers: 4 }).warnings).toEqual([
    'auth.acountMap is not a known key. Did you mean accountMap?',
    'auth.accountMap.mian names no section of routes. Did you mean main?',
    'workers is used by the direct driver only; claude takes one route at a time.',
  ]);
});

test('a password is masked however a page or a request spells it', () =>
  forAll(fc.string({ minLength: 8 }), (text) => {
    const password = `7${text}!`;
    const { redact } = createRedactor(resolve({ auth: { logins: { main: { username: 'ada', password } } } }));
    expect([password, encodeURIComponent(password)].map(redact)).toEqual(['[secret]', '[secret]']);
    expect(redact(`${new URLSearchParams({ p: password })}`)).toBe('p=[secret]');
  }));
