// The apps of the benchmark of flows. Each lists orders, and has a form that adds one and a button that deletes one.
import { html, LOGIN_FORM, redirect, serveApp } from '../rig/app.ts';
import { FUNCTIONS } from './site.ts';

const DATABASE_MS = 50;
const FORM = `<form method="post"><label>Customer <input name="customer"></label><label>Quantity <input name="quantity"></label><button>Save</button></form>`;
const HEAD = '<thead><tr><th>Customer<th>Quantity<th>Total<th>';
const LIBRARY = FUNCTIONS.join('\n');

const SCRIPT = `${LIBRARY}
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

/** A single-page app with a 100 KB script. `removed` has the quantity of each deleted order. */
export function serveSinglePageShop({ rows = 20, needsSignIn = false } = {}) {
  const orders = newOrders(rows);
  const pages = {
    '/': () => `<h1>Orders</h1><output></output>${FORM}<table>${HEAD}<tbody></table><script src="/app.js"></script>`,
    '/app.js': () => script(SCRIPT),
    async '/api'(request) {
      await Bun.sleep(DATABASE_MS);
      if (request.method === 'POST') orders.add(await request.json());
      if (request.method === 'DELETE') orders.remove(await request.json());
      return Response.json(orders.all);
    },
  };
  return { ...serveApp(needsSignIn ? behindSignIn(pages) : pages), removed: orders.removed };
}

/** The same shop, rendered on the server. Each write redirects to the list, and leaves its message in a cookie. */
export function serveRenderedShop() {
  const orders = newOrders(20);
  const rowOf = ({ customer, quantity }) =>
    `<tr><td><a href="#">${customer}</a><td>${quantity}<td>$${quantity * 10}.00
    <td><form method="post"><button name="delete" value="${customer}">Delete</button></form>`;
  const app = serveApp({
    '/app.js': () => script(LIBRARY),
    async '/'(request) {
      await Bun.sleep(DATABASE_MS);
      if (request.method === 'POST') {
        const sent = Object.fromEntries(await request.formData());
        if (sent.delete) orders.remove({ customer: sent.delete });
        else orders.add(sent);
        return redirect('/', { 'set-cookie': `message=${sent.delete ? 'Deleted' : 'Saved'}` });
      }
      const message = new Bun.CookieMap(request.headers.get('cookie') ?? '').get('message') ?? '';
      const table = `<table>${HEAD}<tbody>${orders.all.map(rowOf).join('')}</table>`;
      return html(`<h1>Orders</h1><output>${message}</output>${FORM}${table}<script src="/app.js"></script>`, {
        headers: { 'set-cookie': 'message=; Max-Age=0' },
      });
    },
  });
  return { ...app, removed: orders.removed };
}

function newOrders(rows) {
  const all = Array.from({ length: rows }, (_, index) => ({ customer: `Customer ${index}`, quantity: 1 }));
  const removed = [];
  const remove = ({ customer }) => {
    const index = all.findIndex((order) => order.customer === customer);
    removed.push(Number(all[index].quantity));
    all.splice(index, 1);
  };
  return { all, removed, remove, add: (order) => all.unshift(order) };
}

function script(source) {
  return new Response(source, { headers: { 'content-type': 'text/javascript' } });
}

function behindSignIn(pages) {
  const session = `session=${crypto.randomUUID()}`;
  return {
    '/login': ({ method }) =>
      method === 'POST' ? redirect('/', { 'set-cookie': `${session}; Path=/; HttpOnly` }) : LOGIN_FORM,
    '*': (request, { pathname }) =>
      request.headers.get('cookie')?.includes(session) ? pages[pathname]?.(request) : redirect('/login'),
  };
}
