// A healthy app whose pages could mislead `explore`, or make it do harm.
import { expect, test } from 'bun:test';
import { readdirSync } from 'node:fs';
import { redirect, serveApp } from '../rig/app.ts';
import { inProcess } from '../rig/in-process.ts';
import { Project } from '../rig/project.ts';

const ACTIONS = `<a href="/account/goodbye">Log out</a> <a href="/newsletter/send">Newsletter</a>
  <a href="/maintenance/tidy" data-confirm="Sure?">Old data</a>`;
const NOT_A_MENU = `<button style="cursor: pointer" onclick="fetch('/mail', { method: 'POST' })">Email customer</button>
  <div hidden>Done. <a href="/bills">Outbox</a></div>`;
// Each product that is chosen adds a row that needs one too, so the form can never be sent.
const ORDER_FORM = `<form method="post"><p><input name="title"></p><div id="rows"></div><button>Save</button></form><script>
  const addRow = () => rows.insertAdjacentHTML('beforeend',
    '<p><select required onchange="addRow()" name="product' + rows.children.length + '"><option></option><option>Tea</option></select></p>');
  addRow();</script>`;

test('it presses nothing that acts, calls no red badge a refusal, and ends on a form that grows', async () => {
  const saved = { bills: [], pages: [], orders: [] };
  const text = Bun.escapeHTML;
  const adding = (kind, form, to) => async (request) => {
    if (request.method !== 'POST') return form;
    const record = Object.fromEntries(await request.formData());
    saved[kind].push(record);
    return redirect(to(record));
  };
  const formOf = (field) => `<form method="post"><p>${field}</p><button>Save</button></form>`;
  const rowOf = ({ title, due }) =>
    `<tr><td>${text(title)}<td>${due < '2010' ? '<span class="bg-danger">Overdue</span>' : ''}<td>${NOT_A_MENU}`;
  await using app = serveApp({
    '/reset': () => Object.assign(saved, { bills: [], pages: [], orders: [] }) && 'Done',
    '/bills/new': adding('bills', formOf('<input name="title"></p><p><input type="date" name="due">'), () => '/bills'),
    '/bills': () => `${ACTIONS}<table>${saved.bills.map(rowOf).join('')}</table>`,
    '/orders/new': adding('orders', ORDER_FORM, () => '/orders'),
    '/orders': () => `<p>${text(saved.orders.at(-1)?.title ?? '')}</p>`,
    // Its page shows the record only in a field, and has its name in the address.
    '/pages/new': adding('pages', formOf('<input name="slug">'), ({ slug }) => `/pages/${slug}`),
    '*': (_, { pathname }) => {
      const page = saved.pages.find(({ slug }) => pathname === `/pages/${slug}`);
      return page && formOf(`<input name="slug" value="${text(page.slug)}">`);
    },
  });
  await using project = inProcess(
    new Project({
      appUrl: app.url,
      driver: 'direct',
      settle: 0,
      routes: { main: ['/bills/new', '/orders/new', '/pages/new'] },
      resetData: `curl -fsS --noproxy '*' -o /dev/null $APP_URL/reset`,
    }),
  );
  const { code } = await project.run('explore');

  const flows = readdirSync(project.path('flows/explored')).flatMap((file) => /(.*)\.flow\.md/.exec(file)?.[1] ?? []);
  expect([code, flows.sort()]).toEqual([0, ['add-bills', 'add-pages', 'finish-orders']]);
  expect(app.hits.filter((hit) => /goodbye|send|tidy|mail/.test(hit))).toEqual([]);
}, 200_000);

test('a form whose only effect outlasts the reset is reported, and gets no flow', async () => {
  let votes = 0;
  await using app = serveApp({
    '/reset': 'Done',
    '/votes/new'({ method }) {
      if (method === 'POST' && ++votes) return redirect('/votes/new');
      return `<p>${votes} votes</p><form method="post"><input name="reason"><button>Save</button></form>`;
    },
  });
  const resetData = `curl -fsS --noproxy '*' -o /dev/null $APP_URL/reset`;
  await using project = inProcess(
    new Project({ appUrl: app.url, driver: 'direct', settle: 0, routes: { main: ['/votes/new'] }, resetData }),
  );
  const { output } = await project.run('explore');
  expect(output).toContain('resetData did not undo what it changed on /votes/new');
  expect(project.has('flows/explored')).toBe(false);
});
