// Flows in report.html and on the dashboard, in real Chromium.
import { afterAll, expect, test } from 'bun:test';
import axe from 'axe-core';
import { launchChrome } from '../../src/browser/engines/launch-chrome.ts';
import {
  APP_URL,
  CHANGE,
  failedFlow,
  ITEMS,
  journalOf,
  passed,
  passedFlow,
  repairedFlow,
} from '../report/flow-journal.ts';
import { QUICKEST_CHROME } from '../rig/browsers.ts';
import { Project } from '../rig/project.ts';

const NASTY = '</script><img src=x onerror="window.hacked = 1">';
const browser = await launchChrome({ executable: QUICKEST_CHROME, headless: true });
afterAll(() => browser.close());

async function sweptProject() {
  const project = new Project({ appUrl: APP_URL, driver: 'direct', routes: { main: ['/'] } });
  const flows = {
    create: failedFlow({ error: NASTY }),
    edit: repairedFlow(),
    refuse: passedFlow({ title: 'Refuse an empty order', answerOnly: 'Nothing is stored.' }),
  };
  const lines = journalOf({ '/': passed(), ...flows }).map((event) => `${JSON.stringify(event)}\n`);
  project.write('.runner/events.jsonl', lines.join(''));

  await using page = await browser.newPage({ viewport: { width: 640, height: 360 } });
  const image = await page.screenshot({ type: 'jpeg' });
  for (const { path, name, contentType } of Object.values(flows).flatMap(({ attachments }) => attachments)) {
    project.write(`.runner/${path}`, contentType === 'image/jpeg' ? image : name === 'repair' ? CHANGE : name);
  }
  return project;
}

test("a flow's finding opens on the step that failed, and the page is clean under axe", async () => {
  await using project = await sweptProject();
  expect((await project.run('report')).stdout).toContain('1 failed, 1 of 1 route and 2 of 3 flows passed, 1 warning');
  expect((await project.run('status')).stdout).toMatch(/1 route and 3 flows\n.*4 of 4 done/);
  await using page = await browser.newPage();
  await page.goto(`file://${project.path('.runner/report.html')}`);

  const finding = page.locator('details[open]');
  expect(await finding.locator('.flow-item > p').allInnerTexts()).toEqual(ITEMS);
  expect(await finding.getByRole('button', { pressed: true }).innerText()).toContain('to contain "30.00"');
  expect(await finding.locator('.flow-step.failed .notice').innerText()).toBe(NASTY);
  expect(await finding.locator('.flow-step.not-run').innerText()).toMatch(/click the link.*not run/s);
  expect(await finding.locator('.flow-clean-up').innerText()).toContain('click the button "Delete"');
  expect(await finding.getByRole('img', { name: /Where it failed|The page/ }).count()).toBe(1);
  await finding.getByRole('button', { name: 'reload' }).press('Enter');
  expect(await finding.getByRole('img', { name: 'After the step: reload' }).getAttribute('src')).toStartWith('data:');
  await finding
    .getByText(`npx playwright show-trace ${project.path('.runner/artifacts/k00000000-trace.zip')}`)
    .waitFor();

  await page.locator('summary[data-key="route edit"]').click();
  expect(await page.locator('.change .good').innerText()).toBe('+ click the button "Place order"');
  await page.getByText(/^claude-runner approve \w{8}$/).waitFor();
  await page.locator('summary[data-key="route refuse"]').click();
  await page.getByText('Nothing is stored.').waitFor();
  expect(await page.locator(`a[href^="${APP_URL}"]`).count()).toBe(0);

  for (const [colorScheme, width] of [
    ['light', 1280],
    ['dark', 360],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const violations = await page.evaluate(`${axe.source}; axe.run().then(({ violations }) => violations)`);
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
  }
  expect(await page.evaluate('window.hacked')).toBeUndefined();

  await page.getByRole('searchbox').fill('empty order');
  expect(await page.locator('summary[data-key^="route"] code').allInnerTexts()).toEqual(['refuse']);
});

test('the dashboard serves the trace, and shows a repair with its button', async () => {
  await using project = await sweptProject();
  const [url] = await project.start(['dashboard', '--port', '0']).says(/http:\S+/);
  await using page = await browser.newPage();
  await page.goto(url);

  await page.getByText(`show-trace ${project.path('.runner/artifacts/k00000000-trace.zip')}`).waitFor();
  const trace = await fetch(new URL(await page.getByRole('link', { name: 'the trace' }).getAttribute('href'), url));
  expect([trace.headers.get('content-type'), await trace.text()]).toEqual(['application/zip', 'trace']);

  await page.locator('summary[data-key^="finding"]', { hasText: 'repaired' }).click();
  expect(await page.locator('.change .bad').innerText()).toBe('- click the button "Save"');
  await page.getByRole('button', { name: 'Approve' }).waitFor();
});
