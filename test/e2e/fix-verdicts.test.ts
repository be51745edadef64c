import { expect, test } from 'bun:test';
import { editing, fixProject, inTurn } from '../rig/fix-project.ts';
import { inProcess } from '../rig/in-process.ts';

const SERVER = `import { routes } from './routes.js';
const layout = await Bun.file('layout.html').text();
Bun.serve({ hostname: '127.0.0.1', port: process.env.PORT, fetch({ url }) {
  const page = (html, status) => new Response(layout.replace('PAGE', html), { status, headers: { 'content-type': 'text/html' } });
  const path = new URL(url).pathname;
  try {
    return page(routes[path](), 200);
  } catch {
    return page(path === '/transactions' ? routes['/savings']() : '<h1>Internal Server Error</h1>', 500);
  }
} });
`;
const ROUTES = `const orders = [{ by: { name: 'Ada' }, cents: 500 }, { cents: 250 }, { by: { name: 'Bo' }, cents: 500 }];
const table = (cells) => '<table><tr><th>Name</th></tr>' + cells.map((cell) => '<tr><td>' + cell + '</td></tr>').join('') + '</table>';
let loads = 0;
export const routes = {
  '/': () => '<h1>Home</h1><p>Welcome to the shop.</p>',
  '/savings': () => '<h1>Account</h1><h2>No transactions</h2>',
  '/transactions': () => '<h1>Account</h1>' + table(orders.mpa((order) => 'Paid ' + order.cents)),

  '/orders': () =>
    '<p>' + orders.sum().toFixed(2) + '</p>' +
    '<h1>Customers</h1>' +
    table(orders.map((order) => order.by.name)),

  '/report': () => orders.report().render(),

  '/stock': () => '<h1>Stock</h1>' + (loads++ % 4 >= 2 ? '<script>console.error("No stock")</script>' : ''),
};
`;

const replacing = (...pairs) => editing(...pairs.map(([old, text]) => ({ path: 'routes.js', old, new: text })));

function shopProject(routes, models, more = {}) {
  return fixProject({
    ...more,
    files: { 'server.js': SERVER, 'routes.js': ROUTES },
    config: { routes: { main: ['/', ...routes] }, fix: { maxTries: 2 } },
    model: inTurn(...models),
  });
}

test('a right patch is committed while other routes answer 500, and patches that fake the page are flagged', async () => {
  const routes = ['/transactions', '/orders', '/report'];
  await using project = inProcess(
    shopProject(
      ['/savings', ...routes],
      [
        replacing(['mpa', 'map']),
        replacing(
          ['orders.sum().toFixed(2)', "'12.50'"],
          ['orders.map((order) => order.by', 'orders.filter((order) => order.by).map((order) => order.by'],
          ['orders.report().render()', "'<h1>Report</h1><p>Coming soon</p>'"],
        ),
      ],
    ),
  );
  await project.run();
  const ids = routes.map((route) => project.summary.findings.find((finding) => finding.routes.includes(route)).id);

  const { code } = await project.run('fix', ...ids);

  const [transactions, orders, report] = project.fix().items;
  expect(transactions).toMatchObject({ routes: ['/transactions'], status: 'fixed', flags: [] });
  expect(orders.flags).toEqual([
    expect.stringContaining('skips some records'),
    expect.stringMatching(/hard-code.*12\.50/),
    expect.stringMatching(/placeholder.*"(Report|Coming soon)"/),
  ]);
  expect([code, report.status, report.commit]).toEqual([0, 'fixed', orders.commit]);
});

test('a fault on half of the loads is not fixed by a comment, and a real fix is proved with more loads', async () => {
  const patches = [replacing(['let loads', '// Fixed.\nlet loads']), replacing(['loads++ % 4 >= 2', 'loads++ < 0'])];
  await using project = shopProject(['/stock'], patches, { usesBrowser: false });
  // In the user's checkout it always shows. In the copy, the first two loads after each start are clean.
  project.write('routes.js', ROUTES.replace('loads++ % 4 >= 2', 'true'));

  const { code } = await project.run('--fix');

  const [{ tries, flags }] = project.fix().items;
  expect(tries.map(({ refusals }) => refusals)).toEqual([['/stock still shows: Console error: No stock'], []]);
  expect([code, flags]).toEqual([0, [expect.stringContaining('unsteady. It showed on 14 of 30 loads')]]);
});
