import { html, LOGIN_FORM, redirect, serveApp } from './app.ts';

const MENU = '<nav><a href="/">Home</a> <a href="/orders">All orders</a> <a href="/help">Help</a></nav>';
const FIELDS = '<label>Customer <input name="customer"></label><label>Quantity <input name="quantity"></label>';

/** The customers whose orders are there from the start. No flow may remove them. */
export const REGULARS = ['Acme', 'Globex'];

/**
 * A shop that keeps orders, behind the sign-in of `account()`. `/orders` posts a form, redirects, and says "Order saved"
 * once. `/spa` uses `fetch`, and draws the new row and a toast by itself. A test may change the shop's fields at any time.
 * `pages` are further pages: HTML, or a function of `{ request, url, user }`.
 */
export function serveShop(pages = {}) {
  const shop = {
    orders: REGULARS.map((customer, index) => ({ id: index + 1, customer, total: '10.00' })),
    /** Such as `add Acme` and `remove Acme`. */
    changes: [] as string[],
    sessions: new Map<string, { user: string; flash?: string }>(),
    logins: [] as string[],
    price: 10,
    saveLabel: 'Save',
    /** It says that it has saved, and has not. */
    losesOrders: false,
    /** Called once an order is stored, and awaited before the answer. */
    onOrder: (): unknown => undefined,
    customers: () => shop.orders.map(({ customer }) => customer),
  };
  let lastId = shop.orders.length;

  async function add({ customer, quantity }) {
    if (!(Number(quantity) > 0)) return undefined;
    const order = { id: ++lastId, customer, total: (quantity * shop.price).toFixed(2) };
    if (!shop.losesOrders) shop.orders.push(order);
    shop.changes.push(`add ${customer}`);
    await shop.onOrder();
    return order;
  }

  function remove(matches) {
    shop.changes.push(...shop.orders.filter(matches).map(({ customer }) => `remove ${customer}`));
    shop.orders = shop.orders.filter((order) => !matches(order));
    return redirect('/orders');
  }

  const rowOf = ({ id, customer, total }) =>
    `<tr><td>${customer}<td>${total}<td><form method="post" action="/orders/delete?id=${id}"><button>Delete</button></form>`;
  const list = (message = '', search = '') => `<h1>Orders</h1><p role="status">${message}</p>
    <form id="new" method="post" action="/orders">${FIELDS}<button>${shop.saveLabel}</button></form>
    <form action="/orders"><label>Search <input name="q"></label><button>Find</button></form>
    <table><tbody>${shop.orders.flatMap((order) => (order.customer.includes(search) ? rowOf(order) : [])).join('')}</tbody></table>
    <form method="post" action="/orders/clear"><button>Start over</button></form>`;

  const own = {
    '/': ({ user }) => `<h1>Welcome</h1><p>You are ${user}.</p>`,
    '/help': '<h1>Questions and answers</h1>',
    async '/orders'({ request, url, session }) {
      if (request.method === 'POST') {
        const order = await add(Object.fromEntries(await request.formData()));
        if (!order) return html(MENU + list('The quantity must be positive'), { status: 422 });
        session.flash = 'Order saved';
        return redirect('/orders');
      }
      const { flash } = session;
      session.flash = undefined;
      return list(flash, url.searchParams.get('q') ?? '');
    },
    '/orders/delete': ({ url }) => remove(({ id }) => `${id}` === url.searchParams.get('id')),
    '/orders/clear': () => remove(() => true),
    '/spa': () => `${list()}<script>document.forms.new.onsubmit = ${saveByFetch}</script>`,
    async '/api/orders'({ request }) {
      const order = await add(await request.json());
      return order
        ? Response.json({ row: rowOf(order), message: 'Order saved' }, { status: 201 })
        : Response.json({ message: 'The quantity must be positive' }, { status: 422 });
    },
  };

  const routes = {
    async '/login'(request) {
      if (request.method !== 'POST') return LOGIN_FORM;
      const { user, pass } = Object.fromEntries(await request.formData());
      if (pass !== `${user}-s3cret`) return `<p>Wrong password</p>${LOGIN_FORM}`;
      const id = crypto.randomUUID();
      shop.logins.push(user);
      shop.sessions.set(id, { user });
      return redirect('/', { 'set-cookie': `session=${id}; Path=/; HttpOnly` });
    },
    async '*'(request, url) {
      const session = shop.sessions.get(/session=([\w-]+)/.exec(request.headers.get('cookie') ?? '')?.[1]);
      if (!session) return url.pathname.startsWith('/api/') ? Response.json({}, { status: 401 }) : redirect('/login');
      const page = pages[url.pathname] ?? own[url.pathname];
      const answer = typeof page === 'function' ? await page({ request, url, session, user: session.user }) : page;
      return typeof answer === 'string' ? MENU + answer : answer;
    },
  };

  let app = serveApp(routes);
  const { url, port } = app;
  const stop = () => app[Symbol.asyncDispose]();
  const restart = () => {
    app = serveApp(routes, { port });
  };
  return Object.assign(shop, { url, stop, restart, [Symbol.asyncDispose]: stop });
}

// Runs inside the page.
async function saveByFetch(event) {
  event.preventDefault();
  const body = JSON.stringify(Object.fromEntries(new FormData(event.target)));
  const { row = '', message = '' } = await (await fetch('/api/orders', { method: 'POST', body })).json();
  document.querySelector('tbody').insertAdjacentHTML('beforeend', row);
  document.querySelector('[role=status]').textContent = message;
}
