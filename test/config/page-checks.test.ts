import { expect, test } from 'bun:test';
import { enabledChecks } from '../../src/config/page-checks.ts';
import { resolveConfig } from '../../src/config/resolve.ts';
import { requireTestData } from '../../src/config/test-data.ts';

const configOf = (more) => resolveConfig({ appUrl: 'http://app.test', routes: { main: ['/'] }, ...more });

test.each([
  [false, { controls: true }, ['status', 'controls']],
  [{ visual: true }, false, ['status']],
  [
    { consoleErrors: false, outline: false },
    { looksBroken: false },
    ['status', 'uncaughtErrors', 'failedRequests', 'blankPage'],
  ],
])("the config's %j and a route's %j give %j", (pageChecks, own, names) => {
  const config = configOf({ pageChecks, routes: { main: [{ path: '/', pageChecks: own }] } });
  expect(enabledChecks(config.pageChecks, config.routes.main[0])).toEqual(names);
});

test.each([
  ['http://localhost:3000', true],
  ['https://pr-17.preview.shop.test/admin', true],
  ['https://staging.shop.test', true],
  ['https://shop.test', false],
  ['http://pr-17.preview.shop.test', false],
  ['https://pr-17.preview.shop.test:8443', false],
  ['https://pr-17.other.preview.shop.test', false],
  ['https://pr-17.preview.shop.test.other.test', false],
])('whether the buttons of %s may be pressed: %p', (appUrl, mayBePressed) => {
  const config = configOf({ appUrl, testData: ['https://pr-*.preview.shop.test', 'Staging.shop.test/'] });
  const check = expect(() => requireTestData(config, 'controls'));
  (mayBePressed ? check.not : check).toThrow('testData');
});
