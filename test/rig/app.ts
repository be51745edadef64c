import { join } from 'node:path';

export function html(body: string, init: ResponseInit = {}): Response {
  const headers = { 'content-type': 'text/html; charset=utf-8', ...init.headers };
  return new Response(`<!doctype html><html lang="en"><title>Shop</title><body>${body}</body></html>`, {
    ...init,
    headers,
  });
}

export function redirect(location: string, headers = {}): Response {
  return new Response(null, { status: 302, headers: { location, ...headers } });
}

/** Serves `pages` on loopback: a path, or `*` for all others, maps to HTML or to a function of the request. */
export function serveApp(pages = { '*': '<h1>Hello</h1>' }, options = {}) {
  const hits: string[] = [];
  const server = Bun.serve({
    hostname: '127.0.0.1',
    port: 0,
    idleTimeout: 0,
    ...options,
    async fetch(request, server) {
      const url = new URL(request.url);
      if (url.pathname === '/favicon.ico') return new Response(null, { status: 404 });
      hits.push(url.pathname + url.search);
      const page = pages[url.pathname] ?? pages['*'];
      const answer = typeof page === 'function' ? await page(request, url, server) : page;
      return typeof answer === 'string' ? html(answer) : (answer ?? html('<h1>Not found</h1>', { status: 404 }));
    },
  });
  return { url: server.url.origin, port: server.port, hits, pages, [Symbol.asyncDispose]: () => server.stop(true) };
}

export async function freePort(): Promise<number> {
  await using app = serveApp();
  return app.port;
}

/** A `devServer` that runs `dev-server.ts`, and the address that it will have. */
export async function devServerApp(env = {}) {
  const port = await freePort();
  const command = `${process.execPath} ${join(import.meta.dir, 'dev-server.ts')}`;
  return {
    appUrl: `http://127.0.0.1:${port}`,
    devServer: { command, env: { PORT: `${port}`, ...env }, readyTimeout: 20_000 },
  };
}

export function numbered(count: number, prefix = '/p'): string[] {
  return Array.from({ length: count }, (_, index) => `${prefix}${index + 1}`);
}

/** An app behind a sign-in: a form at `/login`, and account cards at `/pick`. Each page says who is looking. */
export function serveGuardedApp(pages = {}, { entrance = '/login' } = {}) {
  const sessions = new Map<string, string>();
  const logins: string[] = [];
  const enter = (user: string) => {
    const id = crypto.randomUUID();
    sessions.set(id, user);
    return redirect('/', { 'set-cookie': `session=${id}; Path=/` });
  };
  const userOf = (request) => sessions.get(/session=([\w-]+)/.exec(request.headers.get('cookie') ?? '')?.[1]);
  const seen: string[] = [];
  const app = serveApp({
    async '/login'(request) {
      if (request.method !== 'POST') return LOGIN_FORM;
      const { user, pass } = Object.fromEntries(await request.formData());
      logins.push(user);
      return pass === `${user}-s3cret` ? enter(user) : `<p>Wrong password</p>${LOGIN_FORM}`;
    },
    '/pick': (_, url) =>
      url.searchParams.has('as')
        ? enter(url.searchParams.get('as'))
        : ['SUPER ADMIN', 'ADMIN', 'VIEWER']
            .map((card) => `<a href="/pick?as=${card}"><b>${card}</b></a><br>`)
            .join(''),
    '*'(request, url) {
      const user = userOf(request);
      if (!user) return redirect(entrance);
      seen.push(`${user} ${url.pathname}`);
      const page = pages[url.pathname] ?? pages['*'];
      return (typeof page === 'function' ? page(user, url) : page) ?? `<h1>Hello</h1><p>You are ${user}.</p>`;
    },
  });
  return { ...app, sessions, logins, seen };
}

export const LOGIN_FORM =
  '<form method="post" action="/login"><label>Email <input name="user"></label><input name="pass" type="password"><button>Sign in</button></form>';

export function account(username: string) {
  return { username, password: `${username}-s3cret` };
}
