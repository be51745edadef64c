import { LOGIN_FORM, redirect, serveApp } from './app.ts';

export function newBankData() {
  return {
    sessions: [],
    isLocked: false,
    balances: { Alvarez: 100, Becker: 200, Chandra: 300 },
    payments: [{ id: 'first', note: 'Stamps', amount: 5 }],
    total: 5,
    payees: ['Dubois', 'Eriksen', 'Fontaine'],
  };
}

/** A bank that keeps its sessions with its `data`, which two versions may share. Each of `changes` is one edit to its code. */
export function serveBank(data, ...changes: string[]) {
  const has = (change) => changes.includes(change);
  const table = (head, rows) =>
    `<table><thead><tr><th>${head.join('</th><th>')}</th></tr></thead>
    <tbody>${rows.map((cells) => `<tr><td>${cells.join('</td><td>')}</td></tr>`).join('')}</tbody></table>`;
  const post = (action, content) => `<form method="post" action="${action}">${content}</form>`;

  async function write(request, path) {
    if (path === '/lock') return Object.assign(data, { isLocked: true, sessions: [] }) && '<h1>Locked</h1>';
    if (path === '/archive') {
      if (has('lost payees')) data.payees.pop();
      return '<main><h1>Archived</h1></main>';
    }
    const [id, moved] = [crypto.randomUUID(), has('reversed') ? -30 : 30];
    data.payments.push({ id, note: (await request.formData()).get('note'), amount: 30 });
    data.balances.Alvarez -= moved;
    data.balances.Becker += moved;
    if (!has('stale total')) data.total += 30;
    return redirect(`/payments/${id}`);
  }

  function read(path) {
    const payment = data.payments.find(({ id }) => path === `/payments/${id}`);
    const archive = has('no archive') ? '' : post('/archive', '<button>Archive</button>');
    if (payment) return `<h1>Payment</h1><p>Note: ${payment.note}</p><p>Reference: ${payment.id}</p>${archive}`;
    const balances = Object.entries(data.balances).slice(0, has('hidden account') ? 2 : 3);
    return {
      '/': '<h1>Home</h1>',
      '/lock': post('/lock', '<button>Lock</button>'),
      '/pay': `<h1>${has('wording') ? 'Make a transfer' : 'New payment'}</h1>${post('/pay', '<label>Note <input name="note"></label><button>Pay</button>')}`,
      '/balances': `<h1>Balances</h1>${table(
        ['Owner', 'Balance'],
        balances.map(([name, sum]) => [name, sum.toFixed(2)]),
      )}`,
      '/payments': `<h1>Payments</h1>${table(
        ['Note', 'Amount'],
        data.payments.map(({ note, amount }) => [note, amount.toFixed(2)]),
      )}
        <p>Total: ${data.total.toFixed(2)}</p>`,
      '/payees': `<h1>Payees</h1>${table(
        ['Name', 'City'],
        data.payees.map((name) => [name, `${name}ville`]),
      )}`,
    }[path];
  }

  return serveApp({
    '/reset': () => Object.assign(data, newBankData()) && 'Done',
    '/login'(request) {
      if (request.method !== 'POST') return LOGIN_FORM;
      if (data.isLocked) return `<p role="alert">Wrong password</p>${LOGIN_FORM}`;
      data.sessions.push(crypto.randomUUID());
      return redirect('/', { 'set-cookie': `session=${data.sessions.at(-1)}; Path=/; HttpOnly` });
    },
    '*'(request, { pathname }) {
      if (!data.sessions.some((id) => request.headers.get('cookie')?.includes(id))) return redirect('/login');
      if (request.method === 'POST') return write(request, pathname);
      return read(pathname) && `<main>${read(pathname)}</main>`;
    },
  });
}
