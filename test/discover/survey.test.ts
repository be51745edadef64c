import { expect, test } from 'bun:test';
import { resolveConfig } from '../../src/config/resolve.ts';
import { Patterns } from '../../src/discover/patterns.ts';
import { NO_SCREEN } from '../../src/discover/screen.ts';
import { surveyOf } from '../../src/discover/survey.ts';
import { account } from '../rig/app.ts';

const crawlOf = (role, screens) => ({
  ...{ role, sections: [role ? 'member' : 'main'], leftOut: new Map(), patterns: new Patterns() },
  pages: Object.entries(screens).map(([route, screen]) => ({
    route,
    status: 200,
    screen: { ...NO_SCREEN, ...screen },
  })),
});
const MEMBER = crawlOf('ada', { '/': { title: 'Dashboard' }, '/about': {}, '/issues': { buttons: ['New issue'] } });
const VISITOR = crawlOf('', { '/': { title: 'Welcome' }, '/about': {}, '/issues': {} });

test.each([
  ['to whoever sees more', [MEMBER, VISITOR], {}, { member: ['/', '/issues'], main: ['/', '/about'] }],
  ['only once', [MEMBER, VISITOR], { member: ['/'], main: ['/', '/about', '/issues'] }, {}],
  ['only once, after an interruption too', [MEMBER], { main: ['/about'] }, { member: ['/', '/issues'] }],
])('a page that a role and a visitor can open goes %s', (_, crawls, routes, missing) => {
  const input = { appUrl: 'app.test', driver: 'direct', routes, auth: { logins: { member: account('ada') } } };
  expect(surveyOf(crawls, resolveConfig(input, { overrides: { mayLackRoutes: true } })).missing).toEqual(missing);
});

test('a record in the config stands for its pattern, but a parameter does not stand for its other values', () => {
  const config = resolveConfig({ appUrl: 'app.test', routes: { main: ['/users/9', '/p?do=show'] } });
  expect(surveyOf([crawlOf('', { '/users/1': {}, '/p?do=admin': {} })], config).missing).toEqual({
    main: ['/p?do=admin'],
  });
});

test('an access key in an address that is left out is masked', () => {
  const routes = [
    '/feed.atom?key=861a4e4bf9b0&assigned_to=somebody',
    '/a?api_token=s3cret-one',
    '/a?api_token=s3cret-two',
  ];
  const crawl = { ...crawlOf('', {}), leftOut: new Map(routes.map((route) => [route, { why: 'it is a file' }])) };
  expect(surveyOf([crawl], resolveConfig({ appUrl: 'app.test', routes: { main: ['/'] } })).leftOut).toMatchObject([
    { pattern: '/feed.atom?key=***&assigned_to=somebody', examples: ['/feed.atom?key=***&assigned_to=somebody'] },
    { pattern: '/a?api_token', examples: ['/a?api_token=***', '/a?api_token=***'] },
  ]);
});

test('a route of the config that redirects is named, unless the config expects that', () => {
  const config = resolveConfig({ appUrl: 'app.test', routes: { main: ['/', { path: '/old', expectRedirect: true }] } });
  const crawl = crawlOf('', { '/': {}, '/old': {} });
  for (const page of crawl.pages) page.redirectsTo = '/graph';
  expect(surveyOf([crawl], config).redirected).toEqual([{ path: '/', expectRedirect: '/graph' }]);
});
