import { html, serveApp } from '../rig/app.ts';

/** The app that the files in `release-2` were written for. `state` can be changed while it runs. */
export function serveNotes() {
  const state = { saveLabel: 'Save', hasSearch: true, colour: 'teal', notes: [], broken: ['/reports', '/export'] };
  const search = '<form><h2>Search</h2><label>Words <input name="q"></label><button>Find</button></form>';
  const app = serveApp({
    '/': () => html(`<main><h1>Shop</h1>${state.hasSearch ? search : ''}<p>Total: 27.00</p></main>`),
    '/logo': () => html(`<svg width="400" height="400"><rect width="400" height="400" fill="${state.colour}"/></svg>`),
    '/blank': '<div></div>',
    '/logs': '<h1>Logs</h1><script>console.error("No logs today")</script>',
    '/notes': async (request) => {
      if (request.method === 'POST') {
        state.notes.push((await request.formData()).get('note'));
        return Response.redirect('/notes', 303);
      }
      const form = `<form method="post"><label>Note <input name="note"></label><button>${state.saveLabel}</button></form>`;
      return html(`<h1>Notes</h1>${form}<ul>${state.notes.map((note) => `<li>${note}</li>`).join('')}</ul>`);
    },
    '*': ({ url }) =>
      state.broken.includes(new URL(url).pathname) ? html('<h1>Oops</h1>', { status: 500 }) : html('<h1>A page</h1>'),
  });
  return Object.assign(app, { state });
}

export const NOTES_CONFIG = {
  driver: 'direct',
  devServer: false,
  pageChecks: { outline: true },
  routes: {
    main: ['/', { path: '/logo', pageChecks: { visual: true } }, '/blank', '/logs', '/reports', '/export', '/help'],
  },
};
