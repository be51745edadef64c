// What a comparison does to both versions, in a real browser. Each fault shows only through one kind of probe.
import { expect, test } from 'bun:test';
import { account, LOGIN_FORM, redirect, serveApp } from '../rig/app.ts';
import { inProcess } from '../rig/in-process.ts';
import { Project } from '../rig/project.ts';
import { serveTickets } from '../rig/ticket-app.ts';

const SIGNED_IN = {
  routes: { boss: ['/tickets', '/salaries'] },
  auth: { logins: { boss: account('boss'), guest: account('guest') } },
};

async function compare(base, head, config, ...flags) {
  await using project = inProcess(new Project({ appUrl: head.url, driver: 'direct', ...config }));
  const { code, output } = await project.run('compare', '--base-url', base.url, ...flags);
  const { findings = [] } = project.has('.runner/compare/summary.json')
    ? JSON.parse(project.read('.runner/compare/summary.json'))
    : {};
  return { code, output, findings, errors: findings.filter(({ severity }) => severity === 'error') };
}

test('faults show through links, searches, controls, other roles and a sign-out, and nothing is written', async () => {
  await using base = serveTickets();
  await using head = serveTickets(
    ...['pager', 'sort', 'search', 'filter', 'press', 'hover', 'request', 'access', 'dead link', 'sign-out'],
  );
  const { code, errors } = await compare(base, head, SIGNED_IN);
  expect(code).toBe(1);
  expect(errors.map(({ steps }) => steps.join(' ').replace('Sign in as boss. ', '')).sort()).toEqual([
    'Open /salaries Sign out, and open a page that needs a sign-in.',
    'Open /tickets Follow the link "Help".',
    'Open /tickets Hover over "Deadline".',
    'Open /tickets Press "Assign to me".',
    'Open /tickets Press "Count".',
    'Open /tickets Type "Alvarez" into "Search", and press Enter.',
    'Open /tickets?page=2',
    'Open /tickets?sort=title',
    'Open /tickets?state=closed',
    'Sign in as guest. Open /salaries',
  ]);
  expect([base.writes, head.writes].map((writes) => [...new Set(writes)])).toEqual([
    ['POST /logout'],
    ['POST /logout'],
  ]);
});

test('where both servers send the same page, its links are fetched, and only one that differs is rendered', async () => {
  await using base = serveTickets();
  await using head = serveTickets('pager', 'search', 'access');
  const { errors } = await compare(base, head, SIGNED_IN);
  expect(errors.map(({ steps }) => steps.at(-1)).sort()).toEqual([
    'Open /salaries',
    'Open /tickets?page=2',
    'Type "Alvarez" into "Search", and press Enter.',
  ]);
  expect(head.hits).toContain('/tickets?sort=title');
  expect(head.rendered).not.toContain('/tickets?sort=title');
});

test('rewording, a new link and a figure that varies by itself are no errors', async () => {
  await using base = serveTickets();
  await using head = serveTickets('wording', 'new link');
  const { code, errors, findings } = await compare(base, head, SIGNED_IN);
  expect([code, errors]).toEqual([0, []]);
  expect(findings.map(({ message }) => message).join('\n')).toContain('All requests');
  expect(findings.map(({ message }) => message).join('\n')).not.toContain('Rendered in');
  expect(head.hits).toContain('/about');
});

test('a row with no link is clicked, and the page that it opens is compared', async () => {
  const script = `const show = async () => (main.innerHTML = await (await fetch('/api' + location.pathname)).text());
    function go(path) { history.pushState({}, '', path); show(); } show();`;
  const row = (id) =>
    `<li style="cursor: pointer" onclick="go('/orders/${id}')"><b>Order ${id}</b> <i>of team ${id}</i></li>`;
  const serveOrders = (total) =>
    serveApp({
      '/api/orders': `<h1>Orders</h1><ul>${[7, 8, 9].map(row).join('')}</ul>`,
      '/api/orders/7': `<h1>Order 7</h1><p>Total: ${total}</p>`,
      '*': `<main id="main">Loading</main><script>${script}</script>`,
    });
  await using base = serveOrders('120.00');
  await using head = serveOrders('100.00');
  const { errors } = await compare(base, head, { routes: { main: ['/orders'] } });
  expect(errors.map(({ message }) => message)).toEqual([
    expect.stringMatching(/^On \/orders, after a click on the row "Order 7.*120\.00 → .*100\.00/),
  ]);
});

test('no part of a long secret shows in a message that shortens its line', async () => {
  const password = `Zq7-${'long-secret-'.repeat(12)}`;
  const serveKey = (count) => serveApp({ '*': `<main><h1>Keys</h1><p>${count} calls with ${password}</p></main>` });
  await using base = serveKey(3);
  await using head = serveKey(4);
  const { errors } = await compare(base, head, { routes: { main: ['/keys'] }, headers: { 'x-api-key': password } });
  expect(errors).toHaveLength(1);
  expect(JSON.stringify(errors)).not.toContain('long-secret');
});

test('versions with other data on most pages are refused', async () => {
  const names = ['orders', 'users', 'teams', 'plans', 'sites'];
  const serveRows = (rows) =>
    serveApp({
      '*': (_, { pathname }) =>
        `<main><h1>${pathname}</h1><table><tr><th>${pathname.slice(1)}</th><th>City</th></tr>
        ${rows.map((row) => `<tr><td>${row}${pathname}</td><td>${row}ville</td></tr>`).join('')}</table></main>`,
    });
  await using base = serveRows(['Ann', 'Bob', 'Cyd']);
  await using head = serveRows(['Dee', 'Eve']);
  const { code, output } = await compare(base, head, { routes: { main: names.map((name) => `/${name}`) } });
  expect(code).toBe(2);
  expect(output).toContain('do not hold the same data: 5 of the first 5 pages differ');
});

test("what varies on a page is no error after a press either, and a copy's own hash is not searched for", async () => {
  const serveCopy = (hashes, steady) => {
    let loads = 0;
    return serveApp({
      '/': (request, { searchParams }) => {
        if (request.headers.get('sec-fetch-dest') === 'document') loads++;
        const rows = hashes
          .map((hash, index) => `<tr><td>${hash}</td><td>${['Ann', 'Bob', 'Cyd'][index]}</td></tr>`)
          .filter((row) => row.includes(searchParams.get('q') ?? ''));
        // The figure settles once the page itself has been looked at three times.
        return `<main><h1>Commits</h1><p>Threads: ${loads <= 3 ? steady + loads : steady}</p>
          <form><input type="search" name="q" aria-label="Search"></form><button onclick="this.after('Done')">More</button>
          <table><tr><th>Commit</th><th>Author</th></tr>${rows.join('')}</table></main>`;
      },
    });
  };
  await using base = serveCopy(['a5a18a0bc3', '7be01c44d2', '09fd3e6a71'], 70);
  await using head = serveCopy(['19b8417b85', 'e5a5284ca7', '3c77d0b9f4'], 80);
  const { code, errors } = await compare(base, head, { routes: { main: ['/'] } });
  expect([code, errors]).toEqual([0, []]);
  expect(head.hits).toContain('/?q=Ann');
});

test('a link that stores a filter in the session does not hide rows from the routes after it', async () => {
  const serveNotes = (names) => {
    const filtered = new Set();
    return serveApp({
      '/login': ({ method }) =>
        method === 'POST'
          ? redirect('/', { 'set-cookie': `session=${crypto.randomUUID()}; Path=/; HttpOnly` })
          : LOGIN_FORM,
      '*': ({ headers }, { pathname }) => {
        const session = headers.get('cookie');
        if (!session) return redirect('/login');
        if (pathname === '/untagged') return filtered.add(session) && redirect('/');
        const rows = pathname === '/notes' && !filtered.has(session) ? names : [];
        return `<main><h1>Notes</h1><a href="/untagged">Untagged</a>
          <table><tr><th>Note</th><th>By</th></tr>${rows.map((name) => `<tr><td>${name}</td><td>Ann</td></tr>`).join('')}</table></main>`;
      },
    });
  };
  await using base = serveNotes(['Tea', 'Milk', 'Cups']);
  await using head = serveNotes(['Tea', 'Milk']);
  const routes = { boss: ['/', '/a', '/b', '/c', '/notes'] };
  const config = { routes, auth: { logins: { boss: account('boss') } } };
  const { errors } = await compare(base, head, config, '--bail');
  expect(errors.map(({ message }) => message)).toEqual([expect.stringContaining('On /notes, 1 row is gone')]);
});

test('a new column that renumbers the sort links is no error', async () => {
  const people = [
    { Name: 'Cyd', Team: 'Sales', City: 'Bern' },
    { Name: 'Ann', Team: 'Legal', City: 'Oslo' },
    { Name: 'Bob', Team: 'Design', City: 'Lima' },
  ];
  const serveColumns = (columns) =>
    serveApp({
      '/': (_, { searchParams }) => {
        const order = searchParams.get('o');
        const by = columns[Number.parseInt(order, 10)] ?? 'Name';
        const heads = columns.map((name, index) => `<th><a href="?o=${index}.asc">${name}</a></th>`);
        const rows = people
          .toSorted((a, b) => a[by].localeCompare(b[by]))
          .map((person) => `<tr>${columns.map((name) => `<td>${person[name]}</td>`).join('')}</tr>`);
        return `<main><h1>People</h1><form><input type="hidden" name="o" value="${order ?? ''}"></form>
          <table><thead><tr>${heads.join('')}</tr></thead><tbody>${rows.join('')}</tbody></table></main>`;
      },
    });
  await using base = serveColumns(['Name', 'City']);
  await using head = serveColumns(['Name', 'Team', 'City']);
  const { errors } = await compare(base, head, { routes: { main: ['/'] } });
  expect(head.hits).toContain('/?o=2.asc');
  expect(errors.map(({ message }) => message)).toEqual([]);
});

test('a sign-out is found in a menu whose entries exist only while it is open', async () => {
  const header = `<header><button aria-haspopup="menu">Account</button></header><main><h1>Notes</h1><p>Buy tea.</p></main>
    <script>document.querySelector('button').onpointerdown = () => document.body.insertAdjacentHTML('beforeend',
      '<div role="button" onclick="fetch(\\'/logout\\', { method: \\'POST\\' })">Log out</div>')</script>`;
  const serveNotes = ({ endsSession }) => {
    const sessions = new Set();
    return serveApp({
      '/login': ({ method }) => {
        if (method !== 'POST') return LOGIN_FORM;
        const cookie = `session=${crypto.randomUUID()}`;
        sessions.add(cookie);
        return redirect('/', { 'set-cookie': `${cookie}; Path=/; HttpOnly` });
      },
      '/logout': ({ headers }) => {
        if (endsSession) sessions.delete(headers.get('cookie'));
        return Response.json({});
      },
      '/': ({ headers }) => (sessions.has(headers.get('cookie')) ? header : redirect('/login')),
    });
  };
  await using base = serveNotes({ endsSession: true });
  await using head = serveNotes({ endsSession: false });
  const { errors } = await compare(base, head, {
    routes: { boss: ['/'] },
    auth: { logins: { boss: account('boss') } },
  });
  expect(errors.map(({ steps }) => steps.at(-1))).toEqual(['Sign out, and open a page that needs a sign-in.']);
});

test("the browser's question before leaving a page is not compared, since the browser decides when to ask it", async () => {
  const pages = (script) => ({
    '/': `<main><h1>Notes</h1><button onclick="location = '/next'">Go on</button></main><script>${script}</script>`,
    '/next': '<h1>Next</h1>',
  });
  await using base = serveApp(pages('onbeforeunload = (event) => event.preventDefault()'));
  await using head = serveApp(pages(''));
  expect((await compare(base, head, { routes: { main: ['/'] } })).errors).toEqual([]);
});

test('a link that only carries what the session has seen is no error, and one that leads elsewhere is', async () => {
  const serve = (isHead) => {
    let visits = 0;
    const report = (total) => `<main><h1>Report</h1><p>Total: ${total} items</p></main>`;
    return serveApp({
      '/'({ headers }) {
        // The head's first rendered page stands for a session in which another search was the latest.
        const latest = isHead && headers.get('sec-fetch-dest') === 'document' && visits++ === 0 ? 'closed' : 'open';
        return `<main><h1>Desk</h1><p><a href="/search?state=${latest}">Current search</a></p>
          <p><a href="/report?year=${isHead ? 'last' : 'this'}">Report</a></p></main>`;
      },
      '/search': (_, { searchParams }) => report(searchParams.get('state') === 'open' ? 5 : 9),
      '/report': (_, { searchParams }) => report(searchParams.get('year') === 'this' ? 30 : 70),
    });
  };
  await using base = serve(false);
  await using head = serve(true);
  await using project = inProcess(new Project({ appUrl: head.url, driver: 'direct', routes: { main: ['/'] } }));
  await project.run('compare', '--base-url', base.url);
  const { findings } = JSON.parse(project.read('.runner/compare/summary.json'));
  expect(head.hits).toContain('/search?state=closed');
  expect(findings.filter(({ severity }) => severity === 'error')).toMatchObject([
    { message: expect.stringContaining('the link "Report" leads to /report?year=last') },
  ]);
});
