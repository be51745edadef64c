import { deepStrictEqual, strictEqual } from 'node:assert';
import { median } from '../../src/results/statistics.ts';
import { account } from '../rig/app.ts';
import { writeLauncher } from '../rig/claude/launcher.ts';
import { connectToRunner } from '../rig/claude/runner-tools.ts';
import { ROOT, until } from '../rig/project.ts';
import { playwrightProject, projectOnShell } from './contenders.ts';
import { ROUNDS, show, timed } from './measure.ts';
import { serveRenderedShop, serveSinglePageShop } from './shops.ts';

const QUANTITIES = Array.from({ length: 50 }, (_, index) => index + 1);
const BOUND = 1.3;
const USER = account('ada');

export async function flows() {
  await race('a single-page app', serveSinglePageShop());
  await race('the same, signed in', serveSinglePageShop({ needsSignIn: true }), { isSignedIn: true });
  await race('a server-rendered app', serveRenderedShop());

  const bytes = await bytesOfLook();
  show('look, on a page with 100 rows', `${bytes} bytes`, ['6 KB', bytes < 6000]);
}

async function race(name, shop, { isSignedIn = false } = {}) {
  await using stack = new AsyncDisposableStack();
  stack.use(shop);
  const enter = (contender) => stack.use(contender.project) && contender;
  const timeOf = async ({ start }) => {
    const { ms, value } = await timed(() => start().done);
    strictEqual(value.code, 0, value.output);
    deepStrictEqual(shop.removed.splice(0).sort(), QUANTITIES.toSorted());
    return ms;
  };
  const suites = [];
  for (const workers of [1, 2, 3, 4]) {
    const contender = enter(suite(shop.url, workers, isSignedIn));
    suites.push({ ...contender, workers, ms: await timeOf(contender) });
  }
  const [best] = suites.sort((a, b) => a.ms - b.ms);
  const field = [enter(recordings(shop.url, isSignedIn)), best];

  const times = field.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, contender] of field.entries()) times[index].push(await timeOf(contender));
  }
  const [ours, theirs] = times.map(median);
  show(`${QUANTITIES.length} flows on ${name}`, `${(ours / 1000).toFixed(1)} s`);
  show(`  @playwright/test, ${best.workers} workers`, `${(theirs / 1000).toFixed(1)} s`);
  show('  the flows against it', `${(theirs / ours).toFixed(2)}×`, [`${BOUND}×`, theirs / ours >= BOUND]);
}

function recordings(appUrl, isSignedIn) {
  const project = projectOnShell();
  project.configure({ appUrl, driver: 'direct', ...(isSignedIn && { auth: { logins: { staff: USER } } }) });
  for (const quantity of QUANTITIES) {
    const row = { role: 'row', has: '{unique}' };
    const steps = [
      { goto: '/' },
      { fill: { label: 'Customer' }, value: '{unique}' },
      { fill: { label: 'Quantity' }, value: quantity },
      { click: { role: 'button', name: 'Save' } },
      { expect: 'visible', target: { text: 'Saved' } },
      { reload: true },
      { expect: 'text', target: row, value: `$${quantity * 10}.00` },
      { click: { role: 'button', name: 'Delete', in: row } },
      { expect: 'visible', target: { text: 'Deleted' } },
    ];
    const flow = { as: isSignedIn ? 'staff' : undefined, steps };
    project.write(`flows/order-${quantity}.flow.yaml`, JSON.stringify(flow));
  }
  return { project, start: () => project.start(['--fresh']) };
}

/** It signs in once, in a set-up project, as Playwright's guide recommends. */
function suite(appUrl, workers, isSignedIn) {
  const projects = [
    { name: 'setup', testMatch: 'sign-in.setup.mjs' },
    { name: 'orders', dependencies: ['setup'], use: { storageState: 'staff.json' } },
  ];
  const { project, start } = playwrightProject({ workers, ...(isSignedIn && { projects }) });
  project.write(
    'sign-in.setup.mjs',
    `import { expect, test } from '@playwright/test';
    test('sign in', async ({ page }) => {
      await page.goto('${appUrl}/login');
      await page.getByLabel('Email').fill('${USER.username}');
      await page.locator('[type=password]').fill('${USER.password}');
      await page.getByRole('button', { name: 'Sign in' }).click();
      await expect(page.getByRole('heading', { name: 'Orders' })).toBeVisible();
      await page.context().storageState({ path: 'staff.json' });
    });`,
  );
  project.write(
    'orders.spec.mjs',
    `import { expect, test } from '@playwright/test';
    for (const quantity of ${JSON.stringify(QUANTITIES)}) {
      test('order ' + quantity, async ({ page }) => {
        const unique = crypto.randomUUID();
        const row = page.getByRole('row').filter({ hasText: unique });
        await page.goto('${appUrl}');
        await page.getByLabel('Customer').fill(unique);
        await page.getByLabel('Quantity').fill(String(quantity));
        await page.getByRole('button', { name: 'Save' }).click();
        await expect(page.getByText('Saved', { exact: true })).toBeVisible();
        await page.reload();
        await expect(row).toContainText('$' + quantity * 10 + '.00');
        await row.getByRole('button', { name: 'Delete' }).click();
        await expect(page.getByText('Deleted', { exact: true })).toBeVisible();
      });
    }`,
  );
  return { project, start };
}

async function bytesOfLook() {
  await using shop = serveSinglePageShop({ rows: 100 });
  await using project = projectOnShell();
  const box = project.path('box');
  const command = writeLauncher(project.path('relay'), [
    process.execPath,
    `${ROOT}/test/rig/claude/relay.ts`,
    box,
    'claude',
  ]);
  project.configure({ appUrl: shop.url, driver: 'direct', claude: { command } });
  project.write('flows/list.flow.md', '1. Expect: the orders are listed.');
  project.start(['record']);
  await until(() => project.has('box/task.json'));
  await using runner = await connectToRunner(JSON.parse(project.read('box/task.json')).server);
  const { text } = await runner.call('look');
  strictEqual(/and 9\d more/.test(text), true, text);
  return Buffer.byteLength(text);
}
