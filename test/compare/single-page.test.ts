// Comparing an app that a script draws: rows with no link, endless lists, sliders, popovers and live searches.
import { expect, test } from 'bun:test';
import { serveApp } from '../rig/app.ts';
import { inProcess } from '../rig/in-process.ts';
import { Project } from '../rig/project.ts';

async function compare(base, head, routes) {
  await using project = inProcess(new Project({ appUrl: head.url, driver: 'direct', routes: { main: routes } }));
  await project.run('compare', '--base-url', base.url);
  const { findings } = JSON.parse(project.read('.runner/compare/summary.json'));
  return findings.filter(({ severity }) => severity === 'error');
}

const stepsOf = (errors) => errors.map(({ steps }) => steps.join(' ')).sort();

const NAMES = 'Abara Brandt Castro Dumont Eriksen Fujita Garcia Haddad Ivanov Jensen Kowalski Larsen'.split(' ');
const ORDERS = Array.from({ length: 24 }, (_, index) => ({
  id: index + 1,
  name: `${NAMES[index % 12]} ${index < 12 ? 'Bakery' : 'Motors'}`,
  phone: `415-555-0${101 + index * 7}`,
  state: index === 5 ? 'disputed' : 'paid',
  total: 10 + ((index * 37) % 90),
}));

// Runs in the page. No row has a link, a pointer cursor or an `onclick`.
function ordersApp({ isVirtual, rowHeight, hasNativeSlider }) {
  const get = async (path) => (await fetch(`/api${path}`)).json();
  const $ = (selector) => document.querySelector(selector);
  const add = (parent, html) => {
    parent.insertAdjacentHTML('beforeend', html);
    return parent.lastElementChild;
  };
  const main = $('main');
  let [orders, query, isBusy] = [[], '', false];

  async function showOrder() {
    const order = await get(location.pathname);
    main.innerHTML = `<h1>${order.name}</h1><p>Due: ${order.due}.00</p><button>Remind</button>`;
    $('button').onclick = () => fetch('/api/reminders', { method: 'POST', body: JSON.stringify({ to: order.remind }) });
  }
  function draw() {
    const first = isVirtual ? Math.floor($('#view').scrollTop / rowHeight) : 0;
    $('#rows').innerHTML = '';
    $('#rows').style.cssText =
      `box-sizing: border-box; height: ${orders.length * rowHeight}px; padding-top: ${first * rowHeight}px`;
    for (const { id, name, phone, state, total } of orders.slice(first, isVirtual ? first + 6 : undefined)) {
      const html = `<div class="order" style="height: ${rowHeight}px"><b>${name}</b> <i>${phone}</i> <u>${state}</u> <span>$${total}.00</span></div>`;
      add($('#rows'), html).addEventListener('click', () => {
        history.pushState({}, '', `/orders/${id}`);
        showOrder();
      });
    }
  }
  async function load(newQuery) {
    isBusy = true;
    query = newQuery ?? query;
    const kept = newQuery === undefined ? orders : [];
    orders = [...kept, ...(await get(`/orders?${query}${kept.length ? `&offset=${kept.length}` : ''}`))];
    isBusy = false;
    draw();
  }
  function openFilters() {
    const slider = hasNativeSlider
      ? '<input type="range" aria-label="Least" value="0">'
      : '<span role="slider" tabindex="0" aria-label="Least" aria-valuenow="0">o</span>';
    const popover = add(document.body, `<div>${slider}<p role="option">Disputed</p><p role="menuitem">Tidy</p></div>`);
    const [thumb, option, command] = popover.children;
    thumb.onchange = () => load(`least=${thumb.value}`);
    thumb.onkeydown = ({ key }) => {
      if (hasNativeSlider || key !== 'PageUp') return;
      thumb.ariaValueNow = Number(thumb.ariaValueNow) + 25;
      load(`least=${thumb.ariaValueNow}`);
    };
    option.onclick = () => load('state=disputed');
    command.onclick = () => get('/tidy');
  }

  if (location.pathname !== '/orders') return showOrder();
  main.innerHTML = `<h1>Orders</h1><form><input name="q" placeholder="Search"></form><button>Filters</button>
    <div id="view" style="${isVirtual ? 'height: 300px; overflow: auto; overflow-anchor: none' : ''}"><div id="rows"></div></div>`;
  $('input').oninput = ({ target }) => load(`q=${encodeURIComponent(target.value)}`);
  $('button').onclick = openFilters;
  const scroller = isVirtual ? $('#view') : document.documentElement;
  (isVirtual ? scroller : window).addEventListener('scroll', () => {
    if (!$('#view')) return;
    if (isVirtual) draw();
    if (!isBusy && scroller.scrollTop + scroller.clientHeight > scroller.scrollHeight - 20) load();
  });
  load('');
}

function serveOrders(look, ...faults) {
  const has = (fault) => faults.includes(fault);
  return serveApp({
    '/api/orders'(_, { searchParams }) {
      const { q = '', least = 0, state, offset = 0 } = Object.fromEntries(searchParams);
      const found = ORDERS.filter((one) => one.name.includes(q) || (one.phone === q && !has('search')))
        .filter((one) => has('slider') || one.total >= least)
        .filter((one) => has('option') || !state || one.state === state);
      const start = Math.max(0, offset - Number(has('scroll')));
      return Response.json(found.slice(start, start + 8));
    },
    '*'(_, { pathname }) {
      const order = ORDERS.find(({ id }) => pathname === `/api/orders/${id}`);
      if (!order) return `<main>Loading</main><script>(${ordersApp})(${JSON.stringify(look)})</script>`;
      const due = order.state === 'disputed' && !has('record') ? order.total : 0;
      return Response.json({ ...order, due, remind: has('button') ? 'nobody' : 'customer' });
    },
  });
}

test('faults show in a varied row, on its page, after a scroll, in a popover and in a search for a phone number', async () => {
  const look = { isVirtual: false, rowHeight: 120, hasNativeSlider: true };
  await using base = serveOrders(look);
  await using head = serveOrders(look, 'record', 'button', 'scroll', 'slider', 'option', 'search');
  expect(stepsOf(await compare(base, head, ['/orders']))).toEqual([
    expect.stringMatching(/^Open \/orders Click the row "Fujita Bakery/),
    'Open /orders Press "Filters". Click the option "Disputed".',
    'Open /orders Press "Filters". Move the slider "Least" to "25".',
    'Open /orders Scroll to the end of the list "rows".',
    expect.stringMatching(/^Open \/orders Type "415-555-0150" into "Search"/),
    'Open /orders/1 Press "Remind".',
  ]);
  expect([...base.hits, ...head.hits].filter((hit) => /tidy|reminders/.test(hit))).toEqual([]);
});

test('a virtual list is scrolled to its next rows, and a scripted slider is moved', async () => {
  const look = { isVirtual: true, rowHeight: 60, hasNativeSlider: false };
  await using base = serveOrders(look);
  await using head = serveOrders(look, 'scroll', 'slider');
  expect(stepsOf(await compare(base, head, ['/orders']))).toEqual([
    'Open /orders Press "Filters". Move the slider "Least" to "25".',
    'Open /orders Scroll to the end of the list "rows".',
  ]);
});

test('taller rows in a virtual list and another kind of slider are no errors', async () => {
  await using base = serveOrders({ isVirtual: true, rowHeight: 60, hasNativeSlider: false });
  await using head = serveOrders({ isVirtual: true, rowHeight: 100, hasNativeSlider: true });
  expect(await compare(base, head, ['/orders'])).toEqual([]);
  expect(head.hits).toContain('/api/orders?&offset=8');
});

test('a control that is hidden or has lost its handler is an error, reported once, and a reworded one is none', async () => {
  const serveControls = (pages) =>
    serveApp({ '*': (_, { pathname }) => `<main><h1>Report</h1><p>For this week</p>${pages[pathname]}</main>` });
  await using base = serveControls({
    '/hidden': '<button>Export</button>',
    '/dead': '<div onclick="this.append(1)">Totals</div>',
    '/gone': '<button>Print</button>',
    '/reworded': '<div onclick="this.append(1)">Details</div>',
    '/linked': '<div onclick="this.append(1)">Help</div>',
  });
  await using head = serveControls({
    '/hidden': '<button hidden>Export</button>',
    '/dead': '<div>Totals</div>',
    '/gone': '',
    '/reworded': '<div onclick="this.append(1)">More</div>',
    '/linked': '<a href="/reworded">Help</a>',
  });
  expect(stepsOf(await compare(base, head, ['/hidden', '/dead', '/gone', '/reworded', '/linked']))).toEqual([
    'Open /dead Press "Totals".',
    'Open /gone',
    'Open /hidden',
  ]);
});
