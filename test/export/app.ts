// A small app for the flows beside this file. With `hasBugs`, each of several pages has a fault that is easy to miss.
import { createTransport } from 'nodemailer';
import { TOTP } from 'otpauth';
import { html, LOGIN_FORM, redirect, serveApp } from '../rig/app.ts';

export const PREVIEW_KEY = 'pk-7Hq2Zr81xWv0';
export const TOTP_KEY = 'JBSWY3DPEHPK3PXPJBSWY3DP';
/** Longer than the export's silence before a check that something is absent. */
const SLOW = 400;

const WIDGETS = `<h1>Widgets</h1><p id="log" data-testid="log"></p><time></time>
  <script>const note = (text) => log.append(text + ' '); console.error('Known noise'); new SharedWorker('/worker.js');
    document.querySelector('time').append(new Date().toLocaleString('sv').slice(0, 13))</script>
  <button hidden>Twice</button><button ondblclick="note('twice')">Twice</button>
  <span onmouseover="note('hovered')">Hint</span>
  <input aria-label="Key" onkeydown="event.key === 'Escape' && note('escaped')">
  <div draggable="true">Card</div><div id="bin" ondragover="event.preventDefault()" ondrop="note('dropped')">Bin</div>
  <button onclick="note(prompt('Name?'))">Rename</button><button onclick="note(confirm('Sure?'))">Ask</button>
  <button onclick="window.open('/popup')">Help</button><a href="/report.csv">Report</a>
  <button onclick="fetch('/forbidden')">Peek</button><button onclick="fetch('/away', { mode: 'no-cors' })">Away</button>
  <button role="combobox" aria-label="Color" aria-controls="colors" id="color" onclick="colors.hidden = false">None</button>
  <ul role="listbox" id="colors" hidden onclick="color.textContent = event.target.textContent; this.hidden = true">
    <li role="option">Red</li><li role="option">Green</li></ul>
  <iframe srcdoc="<button onclick=&quot;parent.log.append('framed ')&quot;>Inside</button>"></iframe>`;

export function serveExportApp(smtpPort: number) {
  const state = { hasBugs: false, balances: { ada: 1300, bob: 10 }, otherSiteKeys: [] };
  const orders = new Map([['Someone else', { total: '5.00' }]]);
  const notes = new Set(['Shopping']);
  const otherSite = serveApp({ '*': (request) => `${state.otherSiteKeys.push(request.headers.get('x-preview'))}` });
  const enter = (user) => redirect('/', { 'set-cookie': `user=${user}; Path=/` });
  const post = (path) => `fetch('${path}', { method: 'POST' })`;

  const open = {
    '/': () => '<h1>Home</h1>',
    '/login': ({ form }) => {
      if (form.pass !== `${form.user}-s3cret`) return LOGIN_FORM;
      return form.user === 'bob'
        ? '<form method="post" action="/code"><input name="otp"><button>Verify</button></form>'
        : enter(form.user);
    },
    '/code': ({ form }) =>
      new TOTP({ secret: TOTP_KEY }).validate({ token: form.otp }) === null ? LOGIN_FORM : enter('bob'),
    '/old': () => redirect('/'),
    '/forbidden': () => new Response(null, { status: 403 }),
    '/away': () => redirect(otherSite.url),
    '/widgets': () => WIDGETS,
    '/worker.js': () => new Response('', { headers: { 'content-type': 'text/javascript' } }),
    '/popup': () => '<h1>Help</h1><button onclick="window.close()">Done</button>',
    '/report.csv': () => new Response('a,b', { headers: { 'content-disposition': 'attachment' } }),
    '/chart': () => `<h1>Chart</h1><script>${state.hasBugs ? "draw(); </script><script>fetch('/down')" : ''}</script>`,
    '/down': () => new Response(null, { status: 500 }),
    '/stock': () => `<h1>Stock</h1><p ${state.hasBugs ? 'hidden' : ''}>In stock</p>`,
    '/log':
      () => `<div id="view" style="height: 200px; overflow: auto"><ul id="rows" style="box-sizing: border-box; height: 800px"></ul></div>
      <script>(view.onscroll = () => {
        const first = Math.floor(view.scrollTop / 20);
        rows.style.paddingTop = first * 20 + 'px';
        const textOf = (row) => (row === 30 && ${state.hasBugs} ? 'Error' : 'Fine');
        rows.innerHTML = Array.from({ length: 10 }, (_, row) => '<li style="height: 20px">' + textOf(first + row)).join('');
      })()</script>`,
    '/like':
      () => `<button onclick="out.hidden = false; ${post('/liked')}.then((r) => r.json()).then((ok) => (out.hidden = !ok))">Like</button>
      <p id="out" hidden>Liked</p>`,
    '/liked': () => Bun.sleep(SLOW).then(() => Response.json(!state.hasBugs)),
    '/sign-up': async ({ form, url }) => {
      if (!form.email) return '<form method="post"><input name="email"><input name="invite"></form>';
      const body = `<p>Your code is 4821.</p><a href="${url.origin}/confirm?invite=${form.invite}">Confirm</a>
        <img src="${otherSite.url}/pixel"><script>document.body.remove()</script>`;
      const mail = { from: 'app@example.com', to: form.email, subject: 'Confirm your address', html: body };
      await createTransport({ host: '127.0.0.1', port: smtpPort }).sendMail(mail);
      return '<h1>Check your mail</h1>';
    },
    '/confirm': ({ url }) => `<h1>Welcome, ${url.searchParams.get('invite')} 4821</h1>`,
    '/notes':
      () => `<input aria-label="Note" id="note"><button onclick="fetch('/notes/add?' + note.value, { method: 'POST' })">Add</button>
      <ul id="list"></ul><script>fetch('/notes/list').then((r) => r.text()).then((rows) => (list.innerHTML = rows))</script>`,
    '/notes/list': async () => {
      await Bun.sleep(SLOW);
      return new Response(
        [...notes]
          .map((note) => `<li>${note} <button onclick="${post(`/notes/remove?${note}`)}">Remove</button>`)
          .join(''),
      );
    },
    // A page that is left before the answer loses this write.
    '/notes/add': async ({ url, request }) => {
      await Bun.sleep(SLOW);
      return `${request.signal.aborted || notes.add(url.search.slice(1))}`;
    },
    '/notes/remove': ({ url }) => `${state.hasBugs || notes.delete(url.search.slice(1))}`,
  };

  const guarded = {
    '/orders/new': () => `<form method="post" action="/orders/save" enctype="multipart/form-data">
      <label>Customer: <input name="customer"></label><label>Size <select name="size"><option>S<option value="l">Large</select></label>
      <label><input type="checkbox" name="gift" style="width: 0; height: 0"> Gift</label><label><input type="checkbox" name="news" checked> News</label>
      <input type="file" name="note" hidden><button>Save</button></form>`,
    '/orders/save': async ({ form: { customer, size, gift, news, note } }) => {
      orders.set(customer, {
        total: state.hasBugs ? '130.00' : '30.00',
        text: `${size} ${gift} ${news} ${await note.text()}`,
      });
      return redirect('/orders');
    },
    '/orders': ({ url }) => {
      const query = url.searchParams.get('q') ?? '';
      // The bug: a search finds someone else's order.
      const found = [...orders].filter(([name]) => name.includes(query && state.hasBugs ? 'Someone' : query));
      const rowOf = ([name, { total, text = '' }]) => `<tr><td>${name}<td>3<td>${total}<td>${text}
        <td><button onclick="confirm('Delete?') && ${post(`/orders/delete?name=${name}`)}">Delete</button>`;
      return `<h1>Orders ${query}</h1><table>${found.map(rowOf).join('')}</table>`;
    },
    '/orders/delete': ({ url }) => `${orders.delete(url.searchParams.get('name'))}`,
    '/account': ({ user }) => `<p lang="de" data-testid="balance">${state.balances[user].toLocaleString('de')},00 €</p>
      <ol><li>Anna<li>Ben<li>Cleo</ol><form method="post" action="/pay"><input name="amount"><button>Pay</button></form>`,
    '/pay': ({ form }) => {
      state.balances.ada -= Number(form.amount);
      state.balances.bob += state.hasBugs ? 0 : Number(form.amount);
      return redirect('/account');
    },
  };

  const app = serveApp({
    async '*'(request, url) {
      if (request.headers.get('x-preview') !== PREVIEW_KEY) return html('<h1>No preview key</h1>', { status: 401 });
      const user = /user=(\w+)/.exec(request.headers.get('cookie') ?? '')?.[1];
      if (guarded[url.pathname] && !user) return redirect('/login');
      const form = /form/.test(request.headers.get('content-type')) ? Object.fromEntries(await request.formData()) : {};
      return (open[url.pathname] ?? guarded[url.pathname])?.({ request, url, user, form });
    },
  });
  const stop = () => Promise.all([app, otherSite].map((server) => server[Symbol.asyncDispose]()));
  return { url: app.url, state, orders, [Symbol.asyncDispose]: stop };
}
