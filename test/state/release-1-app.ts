import { html, serveApp } from '../rig/app.ts';

const page = (script) => `<h1>Shop</h1><script>${script}</script>`;

/** The app that the files in `release-1` were written for: one fault of each kind that had an id. */
export function serveShop() {
  return serveApp({
    '/error': () => html('<h1>Oops</h1>', { status: 500 }),
    '/throws': page('throw new TypeError("Order 17 has no total")'),
    '/rejects': page('Promise.reject({ code: "E_STOCK", message: "No stock" })'),
    '/token': page('fetch("/api/oauth2v1/token"); fetch("/api/users/17")'),
    '/api/oauth2v1/token': () => html('No', { status: 404 }),
    '/api/users/17': () => html('No', { status: 404 }),
    '/logs': page(`console.error("A long one: ${'word '.repeat(200)}"); console.error("noise")`),
    '/blank': '<div></div>',
    '/mended': page('console.error("To be mended")'),
    '*': '<h1>Shop</h1>',
  });
}
