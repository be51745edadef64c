import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { scaffoldWith } from '../rig/extensions.ts';
import { Project, ROOT } from '../rig/project.ts';
import { PATIENCE, STEPS, TEXTS } from './site.ts';

/** What `@playwright/test` runs on by default, and the runner too where it has no extension. */
const SHELL = Bun.which('chromium-headless-shell');

export function projectOnShell(): Project {
  if (!SHELL) throw new Error("Install Debian's chromium-headless-shell.");
  const project = new Project();
  project.env.CHROME_PATH = SHELL;
  return project;
}

function sweeping(project) {
  const failed = () =>
    Object.entries(project.verdicts).flatMap(([route, verdict]) => (verdict === 'passed' ? [] : route));
  return { project, start: () => project.start(['--fresh']), failed };
}

/** Each sets up a project, and gives how to start it and how to read the routes that it failed. */
export function runner(appUrl, routes, settings = {}) {
  const project = projectOnShell();
  const main = routes.map((path) => ({ path, expectText: TEXTS }));
  project.configure({ appUrl, driver: 'direct', routes: { main }, ...settings });
  return sweeping(project);
}

/** The headless shell loads no extensions, so this one runs on the full Chromium. */
export function runnerWithPanel(appUrl, routes) {
  const project = new Project();
  const extensionDir = scaffoldWith(project.path('extension'), { routes: { page: '/:page' }, tests: { page: STEPS } });
  project.configure({ appUrl, driver: 'direct', extensionDir, routes: { main: routes } });
  return sweeping(project);
}

const REUSED_TAB = `base.extend({
  tab: [async ({ browser }, use) => use(await browser.newPage()), { scope: 'worker' }],
  page: ({ tab }, use) => use(tab),
})`;

/** A project for `@playwright/test`, and how to start it. */
export function playwrightProject({ use = {}, ...settings }) {
  const project = projectOnShell();
  symlinkSync(join(ROOT, 'node_modules'), project.path('node_modules'));
  const launchOptions = { executablePath: project.env.CHROME_PATH };
  const config = { fullyParallel: true, reporter: 'json', ...settings, use: { ...use, launchOptions } };
  project.write('playwright.config.mjs', `export default ${JSON.stringify(config)};`);
  return {
    project,
    start: () => project.start([], { command: ['node', 'node_modules/@playwright/test/cli.js', 'test'] }),
  };
}

export function playwright(appUrl, routes, { workers, reusesTab = false }) {
  const { project, start } = playwrightProject({ workers, expect: { timeout: PATIENCE } });
  // A failed test costs Playwright its worker, so the tuned suite gathers its failures and fails no test.
  project.write(
    'routes.spec.mjs',
    `import { expect, test as base } from '@playwright/test';
    const test = ${reusesTab ? REUSED_TAB : 'base'};
    for (const route of ${JSON.stringify(routes)}) {
      test(route, async ({ page }) => {
        await page.goto('${appUrl}' + route);
        await expect(page.locator('h1')).toBeAttached();
        await expect(page.getByText('Quarterly orders')).toBeVisible();
        await expect(page.locator('tbody tr').nth(39)).toBeAttached();
        await expect(page.getByText('Loaded from the API')).toBeVisible();
        await expect(page.locator('button.save')).toBeAttached()${reusesTab ? ".catch(() => test.info().annotations.push({ type: 'failed' }))" : ''};
      });
    }`,
  );
  const failed = ({ stdout }) =>
    JSON.parse(stdout).suites[0].specs.flatMap(({ ok, title, tests }) =>
      ok && tests[0].annotations.length === 0 ? [] : title,
    );
  return { project, start, failed };
}

export function floor(appUrl, routes) {
  const project = projectOnShell();
  const start = () =>
    project.start([appUrl, ...routes], { command: [process.execPath, join(import.meta.dir, 'floor.ts')] });
  return { project, start, failed: ({ stdout }) => JSON.parse(stdout) };
}
