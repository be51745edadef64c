// report.html and the dashboard, in real Chromium.
import { afterAll, expect, test } from 'bun:test';
import { request } from 'node:http';
import axe from 'axe-core';
import { launchChrome } from '../../src/browser/engines/launch-chrome.ts';
import { numbered, serveApp } from '../rig/app.ts';
import { QUICKEST_CHROME } from '../rig/browsers.ts';
import { audits, events } from '../rig/claude/puppet.ts';
import { inProcess } from '../rig/in-process.ts';
import { Project, until } from '../rig/project.ts';
import { puppetProject } from '../rig/puppet-project.ts';

const NASTY = '\x1b[31mred\x1b[0m \x1b ]]> \0 </script><img src=x onerror="window.hacked = 1">';
const browser = await launchChrome({ executable: QUICKEST_CHROME, headless: true });
afterAll(() => browser.close());

async function open(url, options = {}) {
  const page = await browser.newPage(options);
  const troubles = [];
  page.on('pageerror', ({ message }) => troubles.push(message));
  page.on('request', (one) => one.url().startsWith('http') && !one.url().startsWith(url) && troubles.push(one.url()));
  await page.goto(url);
  return Object.assign(page, { troubles });
}

async function violationsOn(page) {
  const violations = await page.evaluate(`${axe.source}; axe.run().then(({ violations }) => violations)`);
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

test('the report shows any message as text, filters by keyboard, and is clean under axe', async () => {
  await using project = inProcess(
    await puppetProject(
      { appName: '<i>Shop</i>', routes: { main: ['/orders', '/cart', '/team', '/crash'] } },
      (spawn, route) =>
        route === '/crash' ? spawn.exit(1) : audits(spawn, { errors: route === '/cart' ? [NASTY] : [] }),
    ),
  );
  await project.run();
  const { stdout } = await project.run();
  expect(stdout).toContain('red \ufffd ]]> \ufffd </script>');

  await using page = await open(`file://${project.path('.runner/report.html')}`);
  expect(await page.locator('h1').innerText()).toBe('1 failed (0 new), 1 skipped, 2 of 4 passed');
  expect(await page.locator('main').innerText()).toMatch(
    /\]\]> \ufffd <\/script><img src=x.*Claude's steps.*the page script/s,
  );
  const rows = () => page.locator('summary[data-key^="route"] code').allInnerTexts();
  await page.getByRole('button', { name: '1 Still failing' }).press('Enter');
  expect(await rows()).toEqual(['/cart']);
  await page.getByRole('button', { name: 'All 4' }).press('Space');
  await page.getByRole('searchbox').pressSequentially('TEAM');
  expect(await rows()).toEqual(['/team']);
  await page.locator('summary[data-key="route /team"]').press('Enter');
  await page.getByText('$0.020, 1,200 tokens').waitFor();

  for (const [colorScheme, width] of [
    ['light', 1280],
    ['dark', 360],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    expect(await violationsOn(page)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
  }
  expect([page.troubles, await page.evaluate('window.hacked')]).toEqual([[], undefined]);

  // Chromium's own strict XML parser reads junit.xml back.
  await using blank = await browser.newPage();
  const cases = await blank.evaluate((xml) => {
    const root = new DOMParser().parseFromString(xml, 'application/xml');
    return [...root.querySelectorAll('parsererror, testcase')].map((one) => [
      one.getAttribute('name'),
      one.firstElementChild?.localName,
      one.textContent.trim(),
    ]);
  }, project.read('.runner/junit.xml'));
  expect(cases).toEqual([
    ['/orders', undefined, ''],
    ['/cart', 'failure', expect.stringContaining(']]> \ufffd </script>')],
    ['/team', undefined, ''],
    ['/crash', 'skipped', expect.stringContaining('crashed')],
  ]);
  expect((await project.run('report', '--format', 'markdown')).stdout).not.toMatch(/(?<!\\)</);
});

test('the dashboard follows a sweep, and pauses, guides and stops it', async () => {
  const gates = { '/a': Promise.withResolvers(), '/b': Promise.withResolvers() };
  await using project = inProcess(
    await puppetProject({ routes: { main: ['/a', '/b', '/c'] } }, async (spawn, route) => {
      await spawn.print(events.text(`Opening ${route} now`));
      await gates[route]?.promise;
      await audits(spawn);
    }),
  );
  const [url] = await project.start(['dashboard', '--port', '0']).says(/http:\S+/);
  await using page = await open(url);
  await page.getByText('No sweep yet').waitFor();

  const sweep = project.start();
  await page.getByText('Opening /a now').waitFor();
  await page.getByLabel('Guidance for claude').fill('Close the cookie banner first');
  await page.getByRole('button', { name: 'Send' }).click();
  await page.getByText('claude gets this').waitFor();
  await page.getByRole('button', { name: 'Pause' }).click();
  await page.getByText('Pausing after /a').waitFor();
  gates['/a'].resolve();
  await page.getByText('Paused', { exact: true }).waitFor();
  expect(await violationsOn(page)).toEqual([]);

  await page.getByRole('button', { name: 'Resume' }).click();
  await until(() => project.tried.includes('/b'));
  await page.getByRole('button', { name: 'Stop' }).click();
  await page.getByText('Stopping after /b').waitFor();
  gates['/b'].resolve();
  expect((await sweep.done).code).toBe(0);
  expect(project.puppet.spawns.map(({ prompt }) => prompt.includes('cookie banner'))).toEqual([false, true]);
  expect(await (await fetch(`${url}runner.log`)).text()).toContain('✓ /b');

  await project.run('--fresh');
  await page.getByText('All 3 routes passed').waitFor();
  await page.getByLabel('Sweep to show').selectOption({ index: 1 });
  await page.getByText('1 pending, 2 of 3 passed').waitFor();
  expect(page.troubles).toEqual([]);
});

test('the dashboard obeys no other page, and serves nothing but results', async () => {
  await using project = inProcess(new Project({ appUrl: 'localhost:9', routes: { main: ['/'] } }));
  project.write('.runner/logins/admin.json', '{}');
  const [url] = await project.start(['dashboard', '--port', '0']).says(/http:\S+/);
  const { port, origin } = new URL(url);
  const statusOf = (method, path, headers = {}) =>
    new Promise((resolve) =>
      request({ host: '127.0.0.1', port, method, path, headers }, ({ statusCode }) => resolve(statusCode)).end(),
    );

  expect(await statusOf('GET', '/view.json')).toBe(200);
  expect(await statusOf('GET', '/view.json', { host: `shop.test:${port}` })).toBe(403);
  expect(await statusOf('POST', '/guidance', { origin: 'http://shop.test' })).toBe(403);
  expect(await statusOf('POST', '/guidance')).toBe(403);
  expect(await statusOf('POST', '/stop', { origin })).toBe(409);
  for (const path of [
    '/stop',
    '/logins/admin.json',
    '/artifacts/../logins/admin.json',
    '/artifacts/..%2f..%2frunner.config.ts',
  ]) {
    expect(await statusOf('GET', path)).toBe(404);
  }
});

test('a half-swept matrix reads the same everywhere, in an older browser, by search and by keyboard', async () => {
  await using app = serveApp({
    '/cart': '<h1>Cart</h1><script>throw new Error("No total")</script>',
    '*'({ headers }) {
      if (headers.get('user-agent').includes('iPhone')) project.write('.runner/.stop', '');
      return '<h1>Hi</h1>';
    },
  });
  const config = { appUrl: app.url, driver: 'direct', workers: 1, routes: { main: ['/a', '/cart', '/b'] } };
  await using project = inProcess(new Project(config));
  await project.run();
  project.configure({ ...config, devices: ['desktop', 'iPhone 15'] });
  await project.run();
  expect((await project.run('status')).stdout).toMatch(/Jobs +4 of 6 done: 3 passed/);

  await using page = await browser.newPage();
  await page.addInitScript('delete Object.groupBy; delete Map.groupBy; delete String.prototype.toWellFormed');
  await page.goto(`file://${project.path('.runner/report.html')}`);
  expect(await page.locator('h1').innerText()).toBe('1 failed (0 new), 2 pending, 3 of 6 jobs passed');
  expect(await page.locator('summary[data-key="route /b"]').innerText()).toMatch(
    /desktop: passed.*iPhone 15: pending/s,
  );
  for (const [typed, count] of [
    ['iphone', 3],
    [project.summary.findings[0].id, 1],
    [`${app.url}/cart`, 1],
  ]) {
    await page.getByRole('searchbox').fill(typed);
    expect(await page.locator('summary[data-key^="route"]').count()).toBe(count);
  }
  await page.getByTitle('Enlarge').press('Enter');
  expect(await page.locator('dialog[open]').count()).toBe(1);
  await page.keyboard.press('Escape');
  expect(await page.evaluate(() => document.activeElement.title)).toBe('Enlarge');
  await page.locator('.trend button').first().focus();
  await page.locator('.readout', { hasText: '2 passed, 1 failed' }).waitFor();
});

test('the dashboard undoes nothing, and says when a sweep was killed or it is no longer live', async () => {
  const gates = { '/p2': Promise.withResolvers(), '/p3': Promise.withResolvers() };
  await using project = await puppetProject({ routes: { main: numbered(60) } }, async (spawn, route) => {
    await Promise.race([gates[route]?.promise, spawn.hang()]);
    await audits(spawn, { errors: route === '/p2' ? ['Broken'] : [] }).catch(() => {});
  });
  const [url] = await project.start(['dashboard', '--port', '0']).says(/http:\S+/);
  const killed = project.start();
  await using page = await open(url);
  await page.getByText('1 of 60 passed').waitFor();
  await page.getByRole('button', { name: 'Show more' }).press('Enter');
  await page.waitForFunction(() => document.activeElement.dataset.key === 'route /p51');
  const row = page.locator('summary[data-key="route /p2"]');
  await row.click();
  await row.locator('code').selectText();
  gates['/p2'].resolve();
  await page.getByText('1 failed, 58 pending').waitFor();
  expect([await page.evaluate(() => `${getSelection()}`), await row.evaluate((one) => one.parentNode.open)]).toEqual([
    '/p2',
    true,
  ]);

  project.write('.runner/guidance.txt', 'From another tab');
  await until(async () => (await page.getByLabel('Guidance for claude').inputValue()) === 'From another tab');
  await killed.kill();
  project.start(['--fresh']);
  await page.getByLabel('Sweep to show').selectOption({ index: 1 });
  await page.getByText('This is an earlier sweep').waitFor();
  expect([await page.locator('header').innerText(), await page.getByRole('button', { name: 'Stop' }).count()]).toEqual([
    expect.stringContaining('interrupted'),
    0,
  ]);
  await page.route('**/view.json*', (route) => route.fulfill({ status: 500, body: 'Disk error' }));
  await page
    .getByRole('alert')
    .getByText(/no longer live.*500. Disk error/)
    .waitFor();
});
