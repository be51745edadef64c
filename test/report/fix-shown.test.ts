// A stored fix in report.html, on the dashboard, and in the commands that read or steer it.
import { afterAll, expect, test } from 'bun:test';
import { rmSync } from 'node:fs';
import axe from 'axe-core';
import { launchChrome } from '../../src/browser/engines/launch-chrome.ts';
import { report } from '../../src/cli/commands/report.ts';
import { serveDashboard } from '../../src/dashboard/server.ts';
import { progressOfFix } from '../../src/report/fix-progress.ts';
import { progressSchema } from '../../src/results/progress.ts';
import { writeFix } from '../../src/state/fix-file.ts';
import { stateFolder } from '../../src/state/folder.ts';
import { acquireLock } from '../../src/state/lock.ts';
import { writeFixReports } from '../../src/sweep/finish.ts';
import { QUICKEST_CHROME } from '../rig/browsers.ts';
import { Project, until } from '../rig/project.ts';
import { sampleFix, writeAttachments } from './sample-fix.ts';

const browser = await launchChrome({ executable: QUICKEST_CHROME, headless: true });
afterAll(() => browser.close());

/** Takes the lock, and stores a fix that runs under it. */
async function startFix(project) {
  const lock = await acquireLock(project.path('.runner'), {
    kind: 'fix',
    appName: 'Shop',
    state: 'running',
    startedAt: new Date().toISOString(),
  });
  const owner = JSON.parse(project.read('.runner/.lock-owner')).mark;
  const fix = sampleFix({ state: 'running', owner, activity: 'Proving try 2.' });
  writeFix(project.path('.runner'), fix);
  return { ...lock, fix };
}

const picturesLoad = (page) =>
  page.waitForFunction(
    () => [...document.querySelectorAll('.shot img')].filter((one) => one.naturalWidth).length === 2,
  );

test('the report holds all of a fix in one file, and is clean under axe on a narrow, dark screen', async () => {
  await using project = new Project();
  const stateDir = project.path('.runner');
  writeAttachments(stateDir);
  await writeFixReports(stateDir, sampleFix({ pullRequest: 'https://github.test/shop/pull/3' }));
  rmSync(project.path('.runner/fix/artifacts'), { recursive: true });
  expect(project.read('.runner/fix/fix.md')).toContain('```diff');

  await using page = await browser.newPage({ colorScheme: 'dark', viewport: { width: 360, height: 2000 } });
  await page.goto(`file://${project.path('.runner/fix/report.html')}`);
  expect(await page.locator('header').innerText()).toMatch(
    /3 of 5 fixed.*\$1\.70.*empty catch.*uncommitted.*draft pull request.*git merge claude-runner\/fix-0301/s,
  );
  expect(await page.locator('main').innerText()).toMatch(
    /c0ffee1 Give an order.*not proved\s+The API.*Check before you merge: It adds.*only try was refused.*does not show/s,
  );
  expect(await page.locator('.diff .good').first().innerText()).toContain('order.lines ?? []');
  await picturesLoad(page);
  await page.getByText('has lost the heading').click();
  await page.getByText('npm test failed.').waitFor();
  await page.getByText('The total is not needed.').waitFor();

  const violations = await page.evaluate(`${axe.source}; axe.run().then(({ violations }) => violations)`);
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test('the dashboard follows a fix and steers it, and still leads to the sweep', async () => {
  await using project = new Project();
  const stateDir = project.path('.runner');
  await using running = await startFix(project);
  writeAttachments(stateDir);
  const paths = { stateDir, configDir: project.dir, snapshotDir: stateDir, state: stateFolder(stateDir) };
  await using server = serveDashboard(paths, 0, () => {});
  await using page = await browser.newPage();
  await page.goto(server.url.href);
  await picturesLoad(page);

  await page.getByLabel('from the next patch on').fill('Leave the API alone.');
  await page.getByRole('button', { name: 'Send' }).click();
  await page.getByText('claude gets this from the next patch on.').waitFor();
  await page.getByRole('button', { name: 'Pause' }).click();
  await page.getByText('Pausing before the next patch · Proving try 2.').waitFor();
  await page.getByRole('button', { name: 'Stop' }).click();
  await until(() => project.has('.runner/.stop'));
  expect(project.read('.runner/guidance.txt')).toBe('Leave the API alone.');
  await page.getByText('Stopping before the next patch').waitFor();

  writeFix(stateDir, { ...running.fix, state: 'stopped' });
  await page.getByText('No fix is running').waitFor();
  await page.getByLabel('Sweep to show').selectOption('Latest sweep');
  await page.getByText('No sweep yet').waitFor();
});

test('status, pause and resume speak of a fix while it runs, and after that until there is a newer sweep', async () => {
  await using project = new Project();
  const said = async (...args) => (await project.run(...args)).stdout;
  const sweepAt = (updatedAt) =>
    project.write('.runner/progress.json', JSON.stringify({ ...progressOfFix(sampleFix()), updatedAt }));
  sweepAt('2025-03-02T00:00:00.000Z');
  {
    await using _ = await startFix(project);
    expect(await said('status')).toMatch(/^Shop: fix running\n.*3 of 5 fixed.*Proving try 2.*fix-0301.*\$1\.70/s);
    expect(await said('pause')).toBe('The fix pauses before its next attempt. Go on with: claude-runner resume\n');
    expect(await said('resume')).toBe('The fix goes on.\n');
  }
  expect(await said('status')).toStartWith('Shop: finished\n');

  sweepAt('2025-03-01T00:00:00.000Z');
  const { kind, ...progress } = JSON.parse(await said('status', '--json'));
  expect(kind).toBe('fix');
  expect(progressSchema.parse(progress)).toMatchObject({ state: 'interrupted', passed: 3, failed: 1, skipped: 1 });
  expect(await said('resume')).toStartWith('No fix is running.');
});

test('report --fix writes the report again, and says so if there is no fix', async () => {
  await using project = new Project();
  const configPath = project.path('runner.config.ts');
  project.configure({ appUrl: 'http://127.0.0.1:1', routes: { main: ['/'] } });
  await expect(report({ config: configPath, fix: true })).rejects.toThrow('There is no fix yet.');
  writeFix(project.path('.runner'), sampleFix({ items: [] }));
  await report({ config: configPath, fix: true });
  expect(project.read('.runner/fix/report.html')).toContain('<title>Shop: Nothing to fix</title>');
});
