// Pages that the rules are tested on. Their models are stored in `models.jsonl`, so those tests need no browser.
// After a change here or in the reader, renew them: UPDATE_MODELS=1 bun test test/browser/page-model.test.ts
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const MENU = '<nav><a href="/">Home</a> <a href="/orders">Orders</a></nav>';
export const framed = (content) => `${MENU}<main>${content}</main><footer>Shop</footer>`;
const SPINNER = `<style>@keyframes turn { to { rotate: 1turn } } .spinner { width: 24px; height: 24px; border: 3px solid; animation: turn 1s infinite }</style>`;
const PULSE =
  '<style>@keyframes pulse { 50% { opacity: 0.5 } } .pulse { height: 16px; background: silver; animation: pulse 2s infinite }</style>';
const FRAME_ON_TOP = 'style="position: fixed; inset: 0; width: 100%; height: 100%; background: white"';
const TRACE = `TypeError: order is not defined\n    at total (/srv/app/orders.js:12:7)\n    at render (/srv/app/view.js:40:3)`;
const CLASSES = Array.from({ length: 12 }, (_, index) => `<p class="part-${index}">Order ${index}</p>`).join('');
const LAYER = '<div style="position: fixed; inset: 0; background: #0008"></div>';

/** Each with a part of the message that it gets. */
export const BROKEN = {
  '/error': [framed('<h1>Oops! Something went wrong.</h1><p>Try again later.</p>'), 'an error in place of its content'],
  '/error-in-finnish': [
    framed('<h1>Tilaukset</h1><div class="alert alert-danger">Jokin meni pieleen</div>'),
    'Jokin meni',
  ],
  '/widget': [
    framed(
      `<h1>Orders</h1>${'<p>An order that was placed some time ago.</p>'.repeat(20)}<div role="alert">Failed to load invoices</div>`,
    ),
    'A part of the page',
  ],
  '/exception': [framed("<h1>Orders</h1><p>KeyError: 'total'</p>"), "KeyError: 'total'"],
  '/api-answer': [framed('<pre>{"status":500,"error":"no connection"}</pre>'), 'no connection'],
  '/trace': [`<pre>${TRACE}</pre>`, 'stack trace: "TypeError: order is not defined"'],
  '/missing': [framed('<h1>404</h1><p>This page could not be found.</p>'), 'not found'],
  '/forbidden': [framed('<h1>Zugriff verweigert</h1>'), 'access is denied'],
  '/nan': [framed('<h1>Cart</h1><p>Total: <b>NaN</b></p>'), 'NaN where a value belongs: "Total: NaN"'],
  '/cell': [framed('<table><tr><th>Buyer</th></tr><tr><td>[object Object]</td></tr></table>'), 'under "Buyer"'],
  '/placeholder': [framed('<h1>Hello, {{ user.name }}</h1>'), 'not filled in'],
  '/shadow': [framed('<div><template shadowrootmode="open"><p>Due: Invalid Date</p></template></div>'), 'Invalid Date'],
  '/spinner': [framed(`${SPINNER}<h1>Orders</h1><div class="spinner"></div>`), 'never finishes loading'],
  '/skeleton': [framed(`${PULSE}<h1>Orders</h1><div class="pulse"></div>`), 'never finishes loading'],
  '/loading': [framed('<h1>Orders</h1><p>Loading orders…</p>'), 'still shows "Loading orders…"'],
  '/empty': [framed(''), 'no content'],
  '/collapsed': [framed('<div style="height: 0; overflow: hidden"><h1>Orders</h1></div>'), 'no content'],
  '/behind-menu': [
    framed('<style>nav { position: fixed; inset: 0; background: white }</style><h1>Orders</h1><p>One</p><p>Two</p>'),
    'covered by its menu',
  ],
  '/empty-slot': [`${MENU}<div id="content"></div>`, 'no content'],
  '/unstyled': [framed(CLASSES), 'lost its styles'],
  '/covered': [framed('<h1>Orders</h1>') + LAYER, 'covered'],
  '/frame-on-top': [`${framed('<h1>Orders</h1>')}<iframe ${FRAME_ON_TOP}></iframe>`, 'covered'],
  '/braces': [framed('<h1>Welcome, {name}</h1>'), 'not filled in'],
  '/empty-modal': [framed('<h1>Orders</h1><dialog id="news"></dialog><script>news.showModal()</script>'), 'covered'],
  '/empty-dialog': [
    `${framed('<h1>Orders</h1>')}${LAYER}<div role="dialog" style="position: fixed; inset: 2% 8% 30% 0; background: white"></div>`,
    'covered',
  ],
  '/heading': [framed('<h1>Edit undefined</h1>'), 'undefined where a value belongs'],
  '/bad-request': [framed('<h1>Bad request!</h1>'), 'in place of its content: "Bad request!"'],
  '/bare-bad-request': ['Bad request!', 'in place of its content: "Bad request!"'],
  '/too-many-requests': [framed('<p>429 Too Many Requests</p>'), 'in place of its content'],
  '/denied': [
    framed('<h1>Permission denied</h1><p>Ask an administrator to give you access.</p>'),
    'access is denied: "Permission denied"',
  ],
  '/denied-in-one-line': [
    framed('<p><b>Permission denied</b> Ask an administrator for access.</p>'),
    'access is denied',
  ],
  '/denied-in-a-table': [
    '<table><tr><td>Permission denied<tr><td>Ask an administrator for access.</table>',
    'access is denied',
  ],
  '/denied-in-the-header': [
    '<header><h1>Permission denied</h1></header><p>Ask an administrator.</p>',
    'access is denied',
  ],
  '/denied-below-the-name': [
    '<h1>Shop</h1><p>Signed in as Ada</p><h2>Permission denied</h2><p>Ask an administrator.</p>',
    'access is denied',
  ],
  '/missing-with-search': [
    framed('<h1>Oops!</h1><p>Page not found</p><form><input type="search" name="q"><button>Search</button></form>'),
    'not found',
  ],
  '/marked-error': [framed('<h1>\u200fSomething went wr\u00adong\u200e</h1>'), '"Something went wrong"'],
  '/marked-nan': [framed('<p>Total: \u2066NaN\u2069</p>'), '"Total: NaN"'],
  '/nan-in-field': [framed('<label>Price <input value="NaN"></label>'), 'NaN where a value belongs, under "Price"'],
};

export const HEALTHY = {
  '/issues': framed(
    `<h1>Issues</h1><ul>${['Something went wrong', 'Total shows NaN', 'undefined is not a function', '404 Not Found', 'Loading…'].map((title) => `<li><a href="/1">${title}</a></li>`).join('')}</ul>`,
  ),
  '/issue': framed(`<h1>Internal Server Error #12</h1><p>Opened <time>today</time></p><pre>${TRACE}</pre>`),
  '/manual': framed(
    `<h1>Debugging</h1><p>A crash prints this:</p><pre>${TRACE}</pre><p>Use {{ name }} for the buyer's name.</p>`,
  ),
  '/codes': framed(
    '<h1>Status codes</h1><p>The API answers with these.</p><h2>404 Not Found</h2><p>No such order.</p>',
  ),
  '/sample': framed('<h1>NaN</h1><p>Test for it with <code>Number.isNaN(NaN)</code>.</p><code>Total: NaN</code>'),
  '/options': framed(
    '<table><tr><th>Option</th><th>Default</th></tr><tr><td>limit</td><td>undefined</td></tr></table>',
  ),
  '/hidden': framed(
    '<h1>Orders</h1><p hidden>Total: NaN</p><div class="spinner" hidden></div><img hidden src="/text.png">',
  ),
  '/folded': framed('<h1>Orders</h1><div style="max-height: 0; overflow: hidden"><p>Total: NaN</p></div>'),
  '/positioned': framed('<div style="height: 0; overflow: hidden"><br><h1 style="position: fixed">Orders</h1></div>'),
  '/large-menu': framed('<style>nav { height: 90vh }</style><h1>Orders</h1><p>One</p><p>Two</p>'),
  '/running': framed(`${SPINNER}<table><tr><td>Build 7</td><td><div class="spinner"></div></td></tr></table>`),
  '/search': framed(
    '<h1>Orders</h1><p>Find one.</p><div style="margin-top: 60px"><input><i class="loading-icon" style="display: inline-block"><svg width="16" height="16"><circle r="8" /></svg></i></div>',
  ),
  '/consent': `${framed('<h1>Orders</h1>')}${LAYER}<div style="position: fixed; bottom: 0">Cookies? <button>Accept</button></div>`,
  '/consent-frame': `${framed('<h1>Orders</h1>')}<iframe srcdoc="<button>Accept</button>" ${FRAME_ON_TOP}></iframe>`,
  '/decoration': framed(`${PULSE}<h1>Orders</h1><div class="pulse" style="position: absolute; width: 300px"></div>`),
  '/modal': framed('<h1>Orders</h1><dialog id="news">New: refunds</dialog><script>news.showModal()</script>'),
  '/backdrop': `<div style="position: fixed; inset: 0; z-index: -1; background: ivory"></div>${framed('<h1>Orders</h1>')}`,
  '/mail-templates': framed('<h1>Mails</h1><p>Hello, {{ name }}</p>'),
  '/post': framed('<article><h1>Beware of undefined</h1><p>It is a value.</p><p>It is also a type.</p></article>'),
  '/no-orders': framed('<h1>Orders</h1><p>No orders found.</p>'),
  '/counts': framed('<h1>Orders</h1><p>404</p><p>500</p>'),
  '/lazy-template': framed('<h1>Shoes</h1><img data-src="/img/{width}.jpg" width="99" height="99">'),
  '/no-results': framed('<h1>Search</h1><form><input name="name"><button>Find</button></form><p>Results not found</p>'),
  '/no-results-as-heading': framed('<h1>Results not found</h1><form><input type="search" name="name"></form>'),
  '/no-results-in-red': framed(
    '<form><input type="search" name="name"></form><p class="text-danger">Results not found</p>',
  ),
  '/no-results-of-header?name=zz': `<header><input name="name" value="zz"></header><main>Results not found</main>`,
  '/log': framed('<h1>Events</h1><ul><li>Permission denied<li>Bad request</ul>'),
  '/log-table': framed('<table><tr><th><a href="/">Event</a><tr><td>Permission denied<tr><td>Signed in</table>'),
  '/film': framed('<p>Forbidden Planet is a film of 1956.</p>'),
  '/locked': framed('<h1>Door</h1><p>Locked</p>'),
  '/mail-preview': framed('<h1>Preview</h1><iframe srcdoc="Hello, {{ name }}"></iframe>'),
  '/only-a-menu': MENU,
  '/styled': framed(`<style>body { margin: 0 }</style>${CLASSES}`),
};

/** Each with whether it is blank. */
export const SPARSE = {
  '/nothing': ['<div></div>', true],
  '/only-marks': ['<p>\u200b\u200e</p>', true],
  '/only-hidden': ['<p hidden>Orders</p><p style="opacity: 0">Orders</p>', true],
  '/blank-frame': ['<iframe srcdoc="<div></div>"></iframe>', true],
  '/filled-frame': ['<iframe srcdoc="Orders"></iframe>', false],
  '/only-a-canvas': ['<canvas></canvas>', false],
};

const table = (columns, rows) =>
  `<table><thead><tr><th>${columns.join('<th>')}</thead><tbody>${rows.map((row) => `<tr><td>${row.join('<td>')}`).join('')}</tbody></table>`;
const users = (names) =>
  table(
    ['Name', 'Role'],
    names.map((name) => [name, `<button>Edit ${name}</button>`]),
  );
const due = (...dates) =>
  table(
    ['Task', 'Due'],
    dates.map((date, index) => [`Task ${index}`, date]),
  );
const grid = (...mails) =>
  `<div role="grid"><div role="row"><div role="columnheader">Id</div><div role="columnheader">Mail</div></div><div role="rowgroup">${mails.map((mail, id) => `<div role="row"><div>${id}</div><div>${mail}</div></div>`).join('')}</div></div>`;
const list = (name, count) => `<div class="${name}-list">${'<div class="item"><b>Open</b></div>'.repeat(count)}</div>`;
const link = (name, height) =>
  `<a href="/" style="display: inline-block; height: ${height}px; background: teal">${name}</a>`;
const roles = (...names) =>
  `<select aria-label="Role"><option value="">Any${names.map((name) => `<option>${name}`).join('')}</select>`;
const keys = (title, ssh, gpg) => `<h2>${title}</h2><p>${ssh}</p><h2>GPG</h2><p>${gpg}</p>`;
const form = (more) => `<form>${more}<input name="title"><button>Save</button></form>`;
const details = (state, more) =>
  `<details ${state}><summary>More</summary><h2>Users</h2>${users(['Ada', 'Bo'])}<ul><li>One</li></ul>${more}</details>`;
const ADD_KEY = '<button>Add key</button>';
const INVITE = '<form aria-label="Invite"><label>Email <input></label><button>Send</button></form>';
const CHECKOUT = '<form><label>Card <input name="card"></label><button>Pay</button></form>';
const EMPTIED = ['The column "Due" had values, and has none'];

/** A page's content before and after a change, and the losses that the outline check reports. */
export const CHANGES = {
  'other rows, and another count': [
    `<h1>Users (2)</h1>${users(['Ada', 'Bo'])}`,
    `<h1>Users (3)</h1>${users(['Cy', 'Bo', 'Di'])}`,
    [],
  ],
  'an empty state gives way to data': [
    '<h2>No orders</h2><h3>This topic does not exist yet</h3><h4>Notes</h4>',
    users(['Ada', 'Bo']),
    ['The heading "Notes" is gone'],
  ],
  'a form is gone': [CHECKOUT, '', ['The form "Pay" is gone']],
  'another form has taken its place': [
    CHECKOUT,
    '<form><label>Email <input name="email"></label><button>Subscribe</button></form>',
    ['The field "Card" is gone from the form "Pay"'],
  ],
  'a form is reworded': [CHECKOUT, CHECKOUT.replace('Card', 'Account number').replace('Pay', 'Order now'), []],
  'a label is reworded': [CHECKOUT, CHECKOUT.replace('Card', 'Account number'), []],
  'a label is gone': [CHECKOUT, CHECKOUT.replace('Card', ''), ['The field "Card" is gone from the form "Pay"']],
  'a column is reworded': [due('Monday', 'Friday'), due('Monday', 'Friday').replace('Due', 'Deadline'), []],
  'a column is reworded, and another is added': [
    due('Monday', 'Friday'),
    table(
      ['Id', 'Task', 'Deadline'],
      [
        [1, 'Pay', 'Monday'],
        [2, 'Ship', 'Friday'],
      ],
    ),
    [],
  ],
  'a column is gone, and another is added elsewhere': [
    due('Monday', 'Friday'),
    table(
      ['Id', 'Task'],
      [
        [1, 'Pay'],
        [2, 'Ship'],
      ],
    ),
    ['The column "Due" is gone from the table "Orders"'],
  ],
  'a button is reworded': [
    '<button>Export</button><button>Print</button>',
    '<button>Download</button><button>Print</button>',
    [],
  ],
  'another button has taken its place': [
    '<button id="export">Export</button>',
    '<button id="print">Print</button>',
    ['The button "Export" is gone'],
  ],
  'a button is gone, and the rows have others': [
    `<button>Export</button>${users(['Ada', 'Bo'])}`,
    users(['Ada', 'Bo']),
    ['The button "Export" is gone'],
  ],
  'direction marks are added': [
    '<button id="a">Export</button>',
    '<div><button id="b">\u200fExport\u200e</button></div>',
    [],
  ],
  'a column is emptied': [due('Monday', 'Friday'), due('', '<a href="/"></a>'), EMPTIED],
  'a column keeps only its markup': [
    due('<time>Monday</time>', '<b>Friday</b>'),
    due('<time></time>', '<b>\u200e</b>'),
    EMPTIED,
  ],
  'a column with gaps is emptied': [due('Monday', '', 'Friday'), due('', '', ''), EMPTIED],
  'a column has only dashes': [due('Monday', 'Friday'), due('-', '—'), EMPTIED],
  'a column has only its icons': [
    due('<svg></svg>Monday', '<svg></svg>Friday'),
    due('<svg></svg>', '<svg></svg>'),
    EMPTIED,
  ],
  'a column is reworded and emptied': [due('Monday', 'Friday'), due('', '').replace('Due', 'Deadline'), EMPTIED],
  'a column of icons is emptied': [due('<svg></svg>', '<svg></svg>'), due('', ''), EMPTIED],
  'a column of a grid is emptied': [
    grid('ada@shop.test', 'bo@shop.test'),
    grid('', ''),
    ['The column "Mail" had values, and has none'],
  ],
  'a column has fewer values': [due('Monday', 'Friday'), due('Monday', ''), []],
  'a column has always had only dashes': [due('-', '-'), due('-', '-', '-'), []],
  'a rare value is gone': [due('Monday', '', ''), due('', '', ''), []],
  'a select is emptied': [roles('Admin', 'Buyer'), roles(), ['The field "Role" had values, and has none']],
  'a select has fewer options': [roles('Admin', 'Buyer'), roles('Admin'), []],
  'the second table under a heading is emptied': [
    users(['Ada']) + users(['Cy']).replace('Name', 'Invited'),
    users(['Ada']) + users([]).replace('Name', 'Invited'),
    ['The table "Orders: Invited" had rows, and has none'],
  ],
  'a form among comments, a link drawn as a button, and a tag are gone': [
    `${link('Export', 36)}${link('urgent', 20)}<div class="comment"><form><textarea></textarea><button>Reply</button></form></div>`,
    '',
    ['The button "Export" is gone', 'The form "Reply" is gone'],
  ],
  'a list has new markup, in a new wrapper': [
    list('state', 2) + list('order', 1),
    `<section>${list('status', 2)}</section>${list('order', 1)}`,
    [],
  ],
  'the second list under a heading is emptied': [
    list('state', 2) + list('order', 1),
    list('state', 2) + list('order', 0),
    ['The list "Orders" had rows, and has none'],
  ],
  'a menu of links, an article and a drawn field are gone': [
    `<div class="side menu"><a href="/">Profile</a> <a href="/">Keys</a></div><div class="markdown"><p>Welcome.</p></div>${form('<label>Owner</label><div tabindex="0">Ada</div>')}`,
    form(''),
    [
      'The field "Owner" is gone from the form "Save"',
      'The navigation "Profile Keys" is gone',
      "The page's main text is missing",
    ],
  ],
  'a button gets a twin in another section': [keys('SSH', ADD_KEY, ''), keys('SSH', ADD_KEY, ADD_KEY), []],
  'the section of a twin is reworded': [keys('SSH', ADD_KEY, ADD_KEY), keys('Shell access', ADD_KEY, ADD_KEY), []],
  'one of two twins is gone': [
    keys('SSH', ADD_KEY, ADD_KEY),
    keys('SSH', '', ADD_KEY),
    ['The button "SSH: Add key" is gone'],
  ],
  'a section is folded away': [details('open', INVITE), details('', INVITE), []],
  'a form is taken from a folded section': [details('open', INVITE), details('', ''), ['The form "Invite" is gone']],
};

export const pathOf = (change: string, side: 'before' | 'after') => `/${change.replace(/\W+/g, '-')}/${side}`;

/** Every page whose model is stored, by its address. */
export const PAGES = {
  ...Object.fromEntries(Object.entries({ ...BROKEN, ...SPARSE }).map(([path, [page]]) => [path, page])),
  ...HEALTHY,
  ...Object.fromEntries(
    Object.entries(CHANGES).flatMap(([change, [before, after]]) => [
      [pathOf(change, 'before'), `<main><h1>Orders</h1>${before}</main>`],
      [pathOf(change, 'after'), `<main><h1>Orders</h1>${after}</main>`],
    ]),
  ),
};

export const MODELS_FILE = join(import.meta.dir, 'models.jsonl');

export function storedModels() {
  const models = readFileSync(MODELS_FILE, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return Object.fromEntries(models.map((model) => [model.url.replace('http://shop.test', ''), model]));
}
