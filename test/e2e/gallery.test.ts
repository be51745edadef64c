// The gallery, the comparison of screenshots, and approving, in real Chromium.
import { afterAll, expect, test } from 'bun:test';
import { copyFileSync, renameSync, rmSync } from 'node:fs';
import axe from 'axe-core';
import { launchChrome } from '../../src/browser/engines/launch-chrome.ts';
import { htmlOf } from '../../src/notify/mail-html.ts';
import { compose } from '../../src/notify/message.ts';
import { fromSummaryJson } from '../../src/results/summary-json.ts';
import { numbered, serveApp } from '../rig/app.ts';
import { QUICKEST_CHROME } from '../rig/browsers.ts';
import { inProcess } from '../rig/in-process.ts';
import { Project, ROOT, until } from '../rig/project.ts';

const browser = await launchChrome({ executable: QUICKEST_CHROME, headless: true });
afterAll(() => browser.close());

async function open(url) {
  const page = await browser.newPage();
  await page.goto(url);
  return page;
}

/** A copy of the report, away from `artifacts/`: it shows only what it embeds. */
function openCopyOfReport(project) {
  copyFileSync(project.path('.runner/report.html'), project.path('copy.html'));
  return open(`file://${project.path('copy.html')}`);
}

const captionsOn = async (page) =>
  (await page.locator('.gallery .caption').allInnerTexts()).map((text) => text.replace(/\s+/g, ' '));
const widthsOf = (images) =>
  images.evaluateAll((all) =>
    Promise.all(
      all.map((image) =>
        Object.assign(image, { loading: 'eager' })
          .decode()
          .then(() => image.naturalWidth),
      ),
    ),
  );
const violationsOn = (page) =>
  page.evaluate(`${axe.source}; axe.run().then(({ violations }) => violations.map(({ id }) => id))`);

test('the gallery puts what is urgent first, and a warning shows everywhere with its command', async () => {
  let button = '<button>&lt;i&gt;Invite</button>';
  await using app = serveApp({
    '/': 'Up',
    '/fine': `<main><h1>Fine</h1><button onclick="fetch('/', { method: 'POST' })">Save</button></main>`,
    '/moved': () => Response.redirect('/fine'),
    '/team': () => `<main><h1>Team</h1><p>Ada and Bo</p>${button}</main>`,
    '/cart': '<h1>Cart</h1><script>throw new Error("No total")</script>',
  });
  const config = { appUrl: app.url, driver: 'direct', routes: { main: ['/fine', '/moved', '/team', '/cart'] } };
  await using project = inProcess(new Project(config));
  await project.run();
  await project.run();
  button = '';
  project.configure({ ...config, pageChecks: { controls: true, outline: 'warn' } });
  const { stdout } = await project.run();

  const { id, approve, message } = project.summary.findings.find(({ check }) => check === 'outline');
  expect(stdout).toContain(`/team — ${message} [${id}]\n    To approve it: ${approve}\n`);
  expect((await project.run('report', '--format', 'markdown')).stdout).toContain(`To approve it: \`${approve}\``);
  const mail = htmlOf(compose([{ kind: 'finished', at: 0, title: 'Finished' }], fromSummaryJson(project.summary)));
  expect(mail).toMatch(new RegExp(`Warnings.*&lt;i&gt;Invite.*<code>${approve}</code>`));
  const junit = project.read('.runner/junit.xml');
  expect(junit).toMatch(new RegExp(`<testcase name="/team"[^>]*>\\s*<system-out>${id} warning, new`));
  expect(junit + mail).not.toContain('thumbnail');

  await using page = await openCopyOfReport(project);
  expect(await captionsOn(page)).toEqual(['/cart failed', '/team warning', '/moved skipped', '/fine']);
  expect(await widthsOf(page.locator('.gallery img'))).toEqual([320, 320, 320, 320]);
  expect(await page.locator('summary[data-key="route /fine"]').innerText()).toContain('note');

  const dialog = page.getByRole('dialog');
  await page.getByRole('button', { name: '/team warning' }).press('Enter');
  expect(await dialog.innerText()).toMatch(new RegExp(`<i>Invite.*${approve}`, 's'));
  expect(await dialog.getByRole('heading').allInnerTexts()).not.toContain('thumbnail');
  expect(await dialog.getByRole('button', { name: 'Approve' }).count()).toBe(0);
  await page.keyboard.press('Escape');
  await page.locator('.sheet').waitFor({ state: 'detached' });
  expect(await page.evaluate(() => document.activeElement.innerText)).toContain('/team');
  await page.locator('.gallery button', { hasText: '/fine' }).click();
  expect(await dialog.innerText()).toMatch(/Not fully checked.*Save/);
});

test('a changed screenshot shows beside the approved one, and the dashboard approves it', async () => {
  let price = 10;
  await using app = serveApp({ '/': 'Up', '/shop': () => `<h1>Shop</h1><h2>${'Tea '.repeat(price)}</h2>` });
  await using project = inProcess(
    new Project({
      ...{ appUrl: app.url, driver: 'direct', routes: { main: ['/shop'] } },
      ...{ pageChecks: { visual: true, outline: false }, snapshotDir: 'committed' },
    }),
  );
  await project.run();
  const [url] = await project.start(['dashboard', '--port', '0']).says(/http:\S+/);
  await using page = await open(url);
  const titles = () => page.locator('.comparison h3').allInnerTexts();
  const approve = async (answer) => {
    await page.getByRole('button', { name: 'Approve' }).click();
    await page.getByRole('status').getByText(answer).waitFor();
  };
  expect(await titles()).toEqual(['The page now']);
  await approve('Approved. The next sweep expects this.');

  price = 40;
  expect((await project.run()).code).toBe(1);
  const [{ id, approve: command }] = project.summary.findings;
  expect(command).toMatch(new RegExp(`^claude-runner approve ${id}@\\w+$`));
  await using report = await openCopyOfReport(project);
  await report.locator('summary[data-key="route /shop"]').click();
  await until(async () => (await report.locator('.comparison').count()) === 2);
  expect(await widthsOf(report.locator('.comparison .shot img'))).toHaveLength(6);
  await report.getByRole('button', { name: 'Difference: /shop' }).first().click();
  await report.getByRole('dialog', { name: 'Difference: /shop' }).waitFor();

  await page.reload();
  expect(await titles()).toEqual(['Before', 'After', 'Difference']);
  await page.setViewportSize({ width: 360, height: 800 });
  expect(await violationsOn(page)).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);

  const post = async (body, headers) => (await fetch(`${url}approve`, { method: 'POST', body, headers })).status;
  expect(await post(id, { origin: 'http://shop.test' })).toBe(403);
  expect(await post('00000000', { origin: new URL(url).origin })).toBe(404);
  renameSync(project.path('committed/.latest'), project.path('away'));
  await approve('Not approved. This machine does not have the snapshots of /shop');
  renameSync(project.path('away'), project.path('committed/.latest'));
  await approve('Approved.');
  expect((await project.run()).code).toBe(0);
});

test('a thumbnail leaves the tab on its device, merged shards keep theirs, and each job says what sets it apart', async () => {
  await using app = serveApp({
    '*': `<meta name="viewport" content="width=device-width"><h1>Hi</h1><script>
      const size = [innerWidth, screen.width, devicePixelRatio].join();
      if (navigator.userAgent.includes('iPhone') && size !== '393,393,3') throw new Error(size);</script>`,
  });
  const devices = ['desktop', 'iPhone 15'];
  const routes = { main: ['/a', '/b', '/c'] };
  await using project = inProcess(new Project({ appUrl: app.url, driver: 'direct', workers: 1, devices, routes }));
  for (const index of [1, 2]) {
    await project.run('--shard', `${index}/2`);
    renameSync(project.path('.runner'), project.path(`shard-${index}`));
  }
  expect((await project.run('merge', 'shard-1', 'shard-2')).code).toBe(0);

  await using page = await openCopyOfReport(project);
  expect((await captionsOn(page)).sort()).toEqual(
    routes.main.flatMap((route) => [`${route} desktop`, `${route} iPhone 15`]),
  );
  expect(await widthsOf(page.locator('.gallery img'))).toHaveLength(6);
  await page.getByRole('button', { name: '/b iPhone 15' }).click();
  expect(await page.locator('.sheet .run').first().innerText()).toContain('iPhone 15');
});

test('thumbnails that do not fit crowd out no evidence, and the report says that they are left out', async () => {
  await using app = serveApp();
  await using project = inProcess(new Project({ appUrl: app.url, driver: 'direct', routes: { main: numbered(900) } }));
  await project.start([], { command: [process.execPath, `${ROOT}/test/bench/instant-sweep.ts`] }).done;
  await project.run('report');
  rmSync(project.path('.runner/artifacts'), { recursive: true });

  await using page = await open(`file://${project.path('.runner/report.html')}`);
  const embedded = await page.evaluate(() => Object.keys(JSON.parse(document.getElementById('view').text).files));
  const failed = Object.values(project.summary.results).filter(({ status }) => status === 'failed');
  expect(failed).toHaveLength(90);
  expect(embedded).toContainValues(failed.flatMap(({ attachments }) => attachments.map(({ path }) => path)));
  const leftOut = 900 - embedded.filter((path) => path.includes('thumbnail')).length;
  await page.getByText(`This file leaves out ${leftOut} thumbnails`).waitFor();
  expect(await captionsOn(page)).toHaveLength(20);
});
