import { join } from 'node:path';
import { layout } from './layout.ts';
import { NOT_FOUND, PAGES } from './pages.ts';
import { newShop, SHOP_FORMS, SHOP_PAGES, type Shop } from './shop.ts';

export const DEMO_ROUTES: Record<string, string[]> = {
  sales: ['/', '/orders', '/orders/1042', '/customers', '/reports'],
  catalog: ['/products', '/products/new', '/inventory', '/discounts'],
  admin: ['/team', '/billing', '/settings'],
};

export const DEMO_FLOWS_DIR = join(import.meta.dir, 'flows');

/** Route -> what is wrong with it. Every other route is healthy. */
export const PLANTED_BUGS: Record<string, string> = {
  '/reports': 'The page looks fine, but its script throws an uncaught error.',
  '/inventory': 'The low-stock warning is missing.',
  '/billing': 'The server answers 500 inside the usual layout.',
};

/** Flow -> the bug that it finds. Every other flow passes. */
export const PLANTED_FLOW_BUGS: Record<string, string> = {
  'add-discount': 'The form says "Discount saved.", but loses the discount. No page check can see that.',
};

/** Serves the back office of a small shop on loopback. Port 0 takes any free one. */
export function serveDemoApp(port = 0): { url: string; stop: () => Promise<void> } {
  const shop = newShop();
  const server = Bun.serve({ hostname: '127.0.0.1', port, fetch: (request) => respond(request, shop) });
  return { url: server.url.origin, stop: () => server.stop(true) };
}

async function respond(request: Request, shop: Shop): Promise<Response> {
  const { pathname, searchParams } = new URL(request.url);
  const submit = request.method === 'POST' && SHOP_FORMS[pathname];
  if (submit) {
    const fields = new URLSearchParams(await request.text());
    const next = submit(shop, (name) => fields.get(name) ?? '');
    return Response.redirect(next, 303);
  }

  const page = SHOP_PAGES[pathname]?.(shop, searchParams) ?? PAGES[pathname] ?? NOT_FOUND;
  return new Response(layout(page, pathname), {
    status: page.status ?? 200,
    headers: { 'content-type': 'text/html; charset=utf-8' },
  });
}
