import { html, LOGIN_FORM, redirect, serveApp } from './app.ts';

const TICKETS = [
  ['Printer jams', 'Alvarez', 'open'],
  ['Router reboots', 'Becker', 'closed'],
  ['Laptop overheats', 'Chandra', 'open'],
  ['Monitor flickers', 'Dubois', 'open'],
  ['Badge expired', 'Eriksen', 'closed'],
  ['Phone crackles', 'Fontaine', 'open'],
].map(([title, owner, state], index) => ({ id: index + 1, title, owner, state }));
const PAGE_SIZE = 4;

/** A help desk with the users `boss` and `guest`. Each of `changes` turns on one fault or one harmless change. */
export function serveTickets(...changes: string[]) {
  const has = (change) => changes.includes(change);
  const sessions = new Map<string, string>();
  const writes: string[] = [];
  const rendered: string[] = [];
  const sessionOf = (request) => /session=([\w-]+)/.exec(request.headers.get('cookie') ?? '')?.[1];
  const layout = (
    content,
  ) => `<nav><a href="/tickets">Tickets</a> <a href="${has('dead link') ? '/hlep' : '/help'}">Help</a>
    ${has('new link') ? '<a href="/about">About</a>' : ''}<form method="post" action="/logout"><button>Sign out</button></form></nav>
    <main>${content}</main><footer>Rendered in ${Math.floor(Math.random() * 1e6)} µs</footer>`;

  function list({ searchParams: query }) {
    const matches = ({ title, owner }) => `${title} ${has('search') ? '' : owner}`.includes(query.get('q') ?? '');
    const found = TICKETS.filter(matches).filter(
      ({ state }) => has('filter') || state === (query.get('state') ?? state),
    );
    if (query.has('sort') && !has('sort')) found.sort((a, b) => a.title.localeCompare(b.title));
    const start = query.has('page') && !has('pager') ? PAGE_SIZE : 0;
    const rows = found
      .slice(start, start + PAGE_SIZE)
      .map(({ id, title, owner }) => `<tr><td><a href="/tickets/${id}">${title}</a></td><td>${owner}</td></tr>`);
    const assign = `fetch('/assign', { method: 'POST', body: new URLSearchParams({ to: '${has('request') ? 2 : 1}' }) })`;
    return `<h1>${has('wording') ? 'All requests' : 'Tickets'}</h1>
      <form method="get"><input type="search" name="q" aria-label="Search"></form>
      <form method="get"><select name="state" aria-label="State" onchange="form.submit()">
        <option value="">Any</option><option>closed</option></select></form>
      <form method="get"><select name="lang" aria-label="Language" onchange="form.submit()">
        <option>en</option><option>de</option></select></form>
      <table><thead><tr><th><a href="?sort=title">Title</a></th><th>Owner</th></tr></thead><tbody>${rows.join('')}</tbody></table>
      <div class="pagination"><a rel="next" href="?page=2">Next</a></div>
      <button onclick="${assign}">Assign to me</button>
      <button onclick="count.textContent = '${has('press') ? 5 : 4} tickets are open'">Count</button><p id="count"></p>
      <p data-tooltip onmouseenter="tip.textContent = 'Due in ${has('hover') ? 30 : 3} days'">Deadline</p><p id="tip"></p>`;
  }

  const app = serveApp({
    async '/login'(request) {
      if (request.method !== 'POST') return LOGIN_FORM;
      const id = crypto.randomUUID();
      sessions.set(id, `${(await request.formData()).get('user')}`);
      return redirect('/tickets', { 'set-cookie': `session=${id}; Path=/; HttpOnly` });
    },
    '*'(request, url) {
      const user = sessions.get(sessionOf(request));
      const path = url.pathname;
      if (request.headers.get('sec-fetch-dest') === 'document') rendered.push(path + url.search);
      if (request.method !== 'GET' || url.searchParams.has('lang')) writes.push(`${request.method} ${path}`);
      if (path === '/logout' && !has('sign-out')) sessions.delete(sessionOf(request));
      if (path === '/logout' || !user) return redirect('/login');
      if (path === '/salaries' && user !== 'boss' && !has('access')) return html('<h1>Forbidden</h1>', { status: 403 });
      const ticket = TICKETS.find(({ id }) => path === `/tickets/${id}`);
      const content = {
        '/': '<h1>Home</h1>',
        '/tickets': list(url),
        '/salaries': '<h1>Salaries</h1><p>Alvarez earns 51,000.</p>',
        '/help': '<h1>Help</h1><p>Ask your team lead.</p>',
        '/about': '<h1>About</h1><p>A help desk.</p>',
      }[path];
      return ticket || content ? layout(content ?? `<h1>${ticket.title}</h1><p>Owner: ${ticket.owner}</p>`) : undefined;
    },
  });
  return { ...app, writes, rendered };
}
