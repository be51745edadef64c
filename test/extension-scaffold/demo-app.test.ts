import { afterAll, expect, test } from 'bun:test';
import { DEMO_ROUTES, PLANTED_BUGS, serveDemoApp } from '../../src/demo/app.ts';
import { scaffoldWith } from '../rig/extensions.ts';
import { audit, openChrome, scratchFolder } from './panel-rig.ts';

const app = serveDemoApp();
afterAll(app.stop);
const source = await Bun.file(new URL('../../src/demo/tests.js', import.meta.url)).text();
const browser = await openChrome(scaffoldWith(scratchFolder(), { source }));

test('the demo app has its planted bugs, and nothing else wrong', async () => {
  const tab = await browser.newPage();
  const problems = [];
  const note = (problem) => problems.push([new URL(tab.url()).pathname, problem]);
  tab.on('pageerror', (error) => note(error.name));
  tab.on('requestfailed', (request) => note(request.url()));
  tab.on('console', (message) => message.text().includes('status of 500') || note(message.text()));

  for (const route of Object.values(DEMO_ROUTES).flat()) {
    const record = await audit(tab, app.url + route);
    expect(record.passCount).toBeGreaterThan(1);
    record.errors.forEach(note);
    const { status } = await fetch(app.url + route);
    if (status !== 200) note(status);
  }

  expect(problems).toEqual([
    ['/reports', 'TypeError'],
    ['/reports', "Uncaught TypeError: Cannot read properties of undefined (reading 'map')"],
    ['/inventory', 'Warns of low stock: Text not found: "Low stock"'],
    ['/billing', 500],
  ]);
  expect([...new Set(problems.map(([route]) => route))]).toEqual(Object.keys(PLANTED_BUGS));
});
