import { layout } from './layout.ts';
import { NOT_FOUND, PAGES } from './pages.ts';

export const DEMO_ROUTES: Record<string, string[]> = {
  sales: ['/', '/orders', '/orders/1042', '/customers', '/reports'],
  catalog: ['/products', '/products/new', '/inventory', '/discounts'],
  admin: ['/team', '/billing', '/settings'],
};

/** Route -> what is wrong with it. Every other route is healthy. */
export const PLANTED_BUGS: Record<string, string> = {
  '/reports': 'The page looks fine, but its script throws an uncaught error.',
  '/inventory': 'The low-stock warning is missing.',
  '/billing': 'The server answers 500 inside the usual layout.',
};

/** Serves the back office of a small shop on loopback. Port 0 takes any free one. */
export function serveDemoApp(port = 0): { url: string; stop: () => Promise<void> } {
  const server = Bun.serve({ hostname: '127.0.0.1', port, fetch: respond });
  return { url: server.url.origin, stop: () => server.stop(true) };
}

function respond(request: Request): Response {
  const { pathname } = new URL(request.url);
  const page = PAGES[pathname] ?? NOT_FOUND;
  return new Response(layout(page, pathname), {
    status: page.status ?? 200,
    headers: { 'content-type': 'text/html; charset=utf-8' },
  });
}
