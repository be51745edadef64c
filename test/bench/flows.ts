import { deepStrictEqual, strictEqual } from 'node:assert';
import { median } from '../../src/results/statistics.ts';
import { html, serveApp } from '../rig/app.ts';
import { writeLauncher } from '../rig/claude/launcher.ts';
import { connectToRunner } from '../rig/claude/runner-tools.ts';
import { ROOT, until } from '../rig/project.ts';
import { playwrightProject, projectOnShell } from './contenders.ts';
import { ROUNDS, show, timed } from './measure.ts';
import { FUNCTIONS } from './site.ts';

const QUANTITIES = Array.from({ length: 10 }, (_, index) => index + 1);

export async function flows() {
  await using shop = serveShop(20);
  await using projects = new AsyncDisposableStack();
  const race = async ({ start }) => {
    const before = shop.removed.length;
    const { ms, value } = await timed(() => start().done);
    strictEqual(value.code, 0, value.output);
    deepStrictEqual(shop.removed.slice(before).sort(), QUANTITIES.toSorted());
    return ms;
  };
  const enter = (contender) => projects.use(contender.project) && contender;
  const atItsBest = async (name, use) => {
    const tries = [];
    for (const workers of [1, 2, 3, 4]) {
      const contender = enter(suite(shop.url, { workers, use }));
      tries.push({ workers, contender, ms: await race(contender) });
    }
    const [{ workers, contender }] = tries.sort((a, b) => a.ms - b.ms);
    return [`${name}, ${workers} workers`, contender];
  };
  const field = [
    ['ten flows', enter(recordings(shop.url))],
    await atItsBest('@playwright/test'),
    await atItsBest('@playwright/test keeping traces of failures', { trace: 'retain-on-failure' }),
  ];

  const times = field.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, [, contender]] of field.entries()) times[index].push(await race(contender));
  }
  const [ours, usual] = times.map(median);
  for (const [index, [name]] of field.entries()) show(name, `${(median(times[index]) / 1000).toFixed(1)} s`);
  show('the flows against @playwright/test', `${(usual / ours).toFixed(2)}×`, ['1×', ours <= usual]);

  const bytes = await bytesOfLook();
  show('look, on a page with 100 rows', `${bytes} bytes`, ['6 KB', bytes < 6000]);
}

function recordings(appUrl) {
  const project = projectOnShell();
  project.configure({ appUrl, driver: 'direct' });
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
    project.write(`flows/order-${quantity}.flow.yaml`, JSON.stringify({ steps }));
  }
  return { project, start: () => project.start(['--fresh']) };
}

function suite(appUrl, settings) {
  const { project, start } = playwrightProject(settings);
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
  await using shop = serveShop(100);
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

const SCRIPT = `${FUNCTIONS.join('\n')}
const call = (method, body) => fetch('/api', { method, body: JSON.stringify(body) }).then((answer) => answer.json());
function draw(orders, status = '') {
  document.querySelector('tbody').innerHTML = orders
    .map(({ customer, quantity }) => \`<tr><td><a href="#">\${customer}</a><td>\${quantity}<td>$\${quantity * 10}.00<td><button>Delete</button>\`)
    .join('');
  document.querySelector('output').textContent = status;
}
document.forms[0].onsubmit = (event) => {
  event.preventDefault();
  call('POST', Object.fromEntries(new FormData(event.target))).then((orders) => draw(orders, 'Saved'));
};
document.querySelector('tbody').onclick = ({ target }) =>
  call('DELETE', { customer: target.closest('tr').cells[0].textContent }).then((orders) => draw(orders, 'Deleted'));
call('GET').then(draw);`;

/** A single-page app with a 100 KB script, whose API takes 50 ms. `removed` has the quantity of each deleted order. */
function serveShop(rows) {
  let orders = Array.from({ length: rows }, (_, index) => ({ customer: `Customer ${index}`, quantity: 1 }));
  const removed = [];
  const app = serveApp({
    '/': () =>
      html(`<h1>Orders</h1><output></output>
        <form><label>Customer <input name="customer"></label><label>Quantity <input name="quantity"></label><button>Save</button></form>
        <table><thead><tr><th>Customer<th>Quantity<th>Total<th><tbody></table><script src="/app.js"></script>`),
    '/app.js': () => new Response(SCRIPT, { headers: { 'content-type': 'text/javascript' } }),
    async '/api'(request) {
      await Bun.sleep(50);
      const sent = request.method === 'GET' ? {} : await request.json();
      if (request.method === 'POST') orders.unshift(sent);
      if (request.method === 'DELETE') {
        removed.push(Number(orders.find(({ customer }) => customer === sent.customer).quantity));
        orders = orders.filter(({ customer }) => customer !== sent.customer);
      }
      return Response.json(orders);
    },
  });
  return { ...app, removed };
}
