// The chaos run's dev server. Its sessions are files, so they outlive it; a file `hang` makes the next page hang,
// `outage` holds a status and when it ends, and with `unauthorized` an ended session gets 401 in place of a redirect.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { html, LOGIN_FORM, redirect } from '../rig/app.ts';

const SCRIPT =
  '<script>fetch("/api").then((answer) => answer.text()).then((text) => document.body.append(text))</script>';

async function respond(request: Request) {
  const { pathname } = new URL(request.url);
  const [status, until] = existsSync('outage') ? readFileSync('outage', 'utf8').split(' ').map(Number) : [];
  if (Date.now() < until) return html('Not now', { status, headers: status === 429 ? { 'retry-after': '1' } : {} });
  if (pathname === '/login' && request.method !== 'POST') return html(LOGIN_FORM);
  if (pathname === '/login') {
    const session = crypto.randomUUID();
    mkdirSync('sessions', { recursive: true });
    writeFileSync(`sessions/${session}`, '');
    return redirect('/', { 'set-cookie': `session=${session}` });
  }

  await Bun.sleep(40);
  const isSignedIn = existsSync(`sessions/${request.headers.get('cookie')?.split('=')[1]}`);
  if (pathname === '/api') return isSignedIn ? new Response('Loaded') : new Response('', { status: 401 });
  if (!isSignedIn)
    return existsSync('unauthorized') && pathname !== '/' ? html('Who?', { status: 401 }) : redirect('/login');
  if (/^\/[av]\d/.test(pathname) && existsSync('hang')) {
    rmSync('hang');
    return html('<h1>Orders</h1><script>while (true);</script>');
  }
  if (pathname.endsWith('13')) return html(`<h1>Orders</h1>${SCRIPT}`, { status: 500 });
  const fault = pathname.endsWith('7') ? '<script>throw new Error("planted")</script>' : '';
  return html(`<h1>${pathname.endsWith('25') ? 'Oops' : 'Orders'}</h1>${SCRIPT}${fault}`);
}

Bun.serve({ hostname: '127.0.0.1', port: Number(process.env.PORT), fetch: respond });
