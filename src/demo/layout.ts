export interface DemoPage {
  title: string;
  /** HTML. Whatever comes from a request has to be escaped. */
  body: string;
  status?: number;
}

const MENU = {
  Sales: { '/': 'Overview', '/orders': 'Orders', '/customers': 'Customers', '/reports': 'Reports' },
  Catalog: { '/products': 'Products', '/inventory': 'Inventory', '/discounts': 'Discounts' },
  Admin: { '/team': 'Team', '/billing': 'Billing', '/settings': 'Settings' },
};

const STYLE = `
  * { box-sizing: border-box }
  body { display: flex; min-height: 100vh; margin: 0; background: #f6f5f1; color: #22302a; font: 15px/1.5 system-ui, sans-serif }
  nav { flex: 0 0 220px; padding: 24px 14px; background: #17352a; color: #fff }
  nav strong { padding: 0 12px; font-size: 18px }
  nav p { margin: 22px 12px 4px; color: #9dbfae; font-size: 12px; letter-spacing: .08em; text-transform: uppercase }
  nav a { display: block; padding: 7px 12px; border-radius: 7px; color: #dcebe3; text-decoration: none }
  nav a:hover, nav a[aria-current] { background: #275241; color: #fff }
  main { display: grid; flex: 1; gap: 18px; align-content: start; max-width: 1000px; padding: 30px 40px }
  main p, h1 { margin: 0 }
  a { color: #1d6b4c }
  table, form, .card { border: 1px solid #e2e0d8; border-radius: 10px; background: #fff }
  table { border-spacing: 0 }
  th, td { padding: 11px 18px; text-align: left }
  th, label, .card span { color: #5d6b64; font-size: 13px; font-weight: 500 }
  td { border-top: 1px solid #eeece6 }
  form, .card { display: grid; gap: 6px; padding: 18px }
  form { gap: 14px; max-width: 460px }
  input { width: 100%; padding: 8px 10px; border: 1px solid #c9c7be; border-radius: 7px; font: 15px system-ui, sans-serif }
  button { justify-self: start; padding: 9px 16px; border: 0; border-radius: 7px; background: #1d6b4c; color: #fff; font: inherit }
  button.plain { padding: 0; background: none; color: #a23b2a }
  form.inline { display: flex; gap: 8px; padding: 0; border: 0; background: none }
  main .notice { padding: 10px 18px; border-radius: 10px; background: #dcefe3; color: #17352a }
  .cards { display: grid; grid-auto-columns: 1fr; grid-auto-flow: column; gap: 18px }
  .card b { font-size: 26px }
`;

/** Wraps a page in the app's layout. The empty icon keeps Chrome from requesting /favicon.ico. */
export function layout({ title, body }: DemoPage, path: string): string {
  return `<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width">
        <title>${title} · Fern &amp; Pot</title>
        <link rel="icon" href="data:,">
        <style>${STYLE}</style>
      </head>
      <body>
        <nav><strong>Fern &amp; Pot</strong>${menu(path)}</nav>
        <main><h1>${title}</h1>${body}</main>
      </body>
    </html>`;
}

export function table(headings: string[], ...rows: string[][]): string {
  const row = (tag: string, cells: string[]): string =>
    `<tr>${cells.map((cell) => `<${tag}>${cell}</${tag}>`).join('')}</tr>`;
  const body = rows.map((cells) => row('td', cells)).join('');
  return `<table><thead>${row('th', headings)}</thead><tbody>${body}</tbody></table>`;
}

export function cards(figures: Record<string, string>): string {
  const card = ([label, figure]: string[]): string => `<div class="card"><span>${label}</span><b>${figure}</b></div>`;
  return `<div class="cards">${Object.entries(figures).map(card).join('')}</div>`;
}

/** A form that stores nothing, and shows `confirmation` when it is sent. */
export function form(fields: Record<string, string>, button: string, confirmation: string): string {
  const inputs = Object.entries(fields).map(([label, value]) => `<label>${label}<input value="${value}"></label>`);
  return `<form onsubmit="this.lastElementChild.hidden = false; return false">
    ${inputs.join('')}<button>${button}</button><p role="status" hidden>${confirmation}</p>
  </form>`;
}

/** A form that posts to the server. `fields` maps each field's name to its label. */
export function postForm(action: string, fields: Record<string, string>, button: string): string {
  const inputs = Object.entries(fields).map(
    ([name, label]) => `<label>${label}<input name="${name}" required></label>`,
  );
  return `<form method="post" action="${action}">${inputs.join('')}<button>${button}</button></form>`;
}

function menu(path: string): string {
  const link = ([href, label]: string[]): string =>
    `<a href="${href}"${href === path ? ' aria-current="page"' : ''}>${label}</a>`;
  return Object.entries(MENU)
    .map(([section, links]) => `<p>${section}</p>${Object.entries(links).map(link).join('')}`)
    .join('');
}
