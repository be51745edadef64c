import { load, pay } from './ledger.js';

const money = (amount) => amount.toFixed(2);
const row = (tag, cells) => `<tr>${cells.map((cell) => `<${tag}>${Bun.escapeHTML(cell)}</${tag}>`).join('')}</tr>`;
const table = (heads, rows) =>
  `<table><thead>${row('th', heads)}</thead><tbody>${rows.map((cells) => row('td', cells)).join('')}</tbody></table>`;

function page(title, body) {
  const nav = '<nav><a href="/">Balances</a> <a href="/payments">Payments</a></nav>';
  const head = `<!doctype html><html lang="en"><title>${title}</title><link rel="icon" href="data:,">`;
  return new Response(`${head}${nav}<main><h1>${title}</h1>${body}</main>`, {
    headers: { 'content-type': 'text/html' },
  });
}

function balances() {
  const rows = Object.entries(load().balances).map(([name, balance]) => [name, money(balance)]);
  return page('Balances', table(['Account', 'Balance'], rows));
}

function payments() {
  const rows = load().payments.map(({ reference, from, to, amount }) => [reference, from, to, money(amount)]);
  const form = `<form method="post">
    <label>Reference <input name="reference" required></label>
    <label>To <input name="to" value="Landlord" required></label>
    <label>Amount <input name="amount" type="number" min="1" required></label>
    <button>Pay</button></form>`;
  return page('Payments', table(['Reference', 'From', 'To', 'Amount'], rows) + form);
}

async function createPayment(request) {
  const form = await request.formData();
  pay(form.get('reference'), 'Club', form.get('to'), Number(form.get('amount')));
  return Response.redirect('/payments', 303);
}

Bun.serve({
  hostname: '127.0.0.1',
  port: process.env.PORT,
  routes: { '/': balances, '/payments': { GET: payments, POST: createPayment } },
  fetch: () => new Response('Not found', { status: 404 }),
});
