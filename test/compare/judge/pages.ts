// Small pages, each with edits that a bug or a harmless change would make. An edit is a list of replacements.

export const page = (
  main,
  title = 'Shop',
) => `<!doctype html><meta charset="utf-8"><title>${title}</title><style>body { font: 14px sans-serif; margin: 0 }</style>
  <nav><ul><li><a href="/invoices" class="active">Invoices</a></li><li><a href="/people">People</a></li><li><a href="/reports">Reports</a></li></ul></nav>
  <main>${main}</main><footer>© 2026 Shop v1.4.2 <a href="https://example.com/help">Help</a></footer>`;

export const INVOICES = [
  [1, 'March', 'Ada Lovelace', 'Open', '2026-03-02 09:15', '120.00'],
  [2, 'April', 'Bob Stone', 'Paid', '2026-04-11 14:30', '1200.50'],
  [3, 'May', 'Zoë Quist', 'Open', '2026-05-20 23:05', '75.00'],
  [4, 'June', 'Dan Wu', 'Paid', '2026-06-01 08:00', '30.00'],
  [5, 'July', 'Eve Adams', 'Open', '2026-07-19 12:45', '18.25'],
];
const tableRow = ([id, name, customer, status, sent, total]) =>
  `<tr class="${status.toLowerCase()}"><td><a href="/invoices/${id}">${name}</a></td><td>${customer}</td><td>${status}</td><td>${sent}</td><td>${total}</td>` +
  `<td><img width="12" alt="${status === 'Paid' ? 'yes' : 'no'}" src="/${status}.svg"></td><td><a href="/invoices/${id}/delete">Delete</a></td></tr>`;
const HEAD =
  '<thead><tr><th>Invoice</th><th>Customer</th><th>Status</th><th>Sent</th><th>Total</th><th>Settled</th><th></th></tr></thead>';
export const table = (rows) =>
  page(`<h1>Invoices</h1><p class="hint">Pick an invoice to see more.</p><p class="count">${rows.length} invoices</p>
    <table>${HEAD}<tbody>${rows.map(tableRow).join('') || '<tr><td colspan="7">Nothing here</td></tr>'}</tbody></table>
    <a href="/invoices?page=2" rel="next">Next</a>`);
const card = ([id, name, customer, status, sent, total]) =>
  `<div class="card"><h3><a href="/invoices/${id}">${name}</a></h3><p class="by">Sent to <b>${customer}</b> on ${sent}</p><div class="status">${status}</div><div class="sum">${total}</div>` +
  `<img width="12" alt="${status === 'Paid' ? 'yes' : 'no'}" src="/${status}.svg"><a href="/invoices/${id}/delete">Delete</a></div>`;
export const cards = (rows) =>
  page(`<h1>Invoices</h1><p class="hint">Pick an invoice to see more.</p><p class="count">${rows.length} invoices</p>
    <div class="cards">${rows.map(card).join('') || '<p>Nothing here</p>'}</div><a href="/invoices?page=2" rel="next">Next</a>`);
export const mapColumn = (index, change) => INVOICES.map((row) => row.with(index, change(row[index], row)));

export const TABLE = table(INVOICES);
export const CARDS = cards(INVOICES);
export const DETAIL = page(
  `<h1>Invoice for Ada Lovelace</h1>
  <dl><dt>Status</dt><dd>Open</dd><dt>Sent</dt><dd>March 2, 2026, 9:15 a.m.</dd><dt>Total</dt><dd>$1200.00</dd><dt>Reference</dt><dd>Blue folder</dd></dl>
  <p class="changed">Changed <span title="2026-03-04 10:00">3 minutes ago</span></p><p class="note">Note: &lt;b&gt;rush&lt;/b&gt; R&amp;D</p>
  <progress value="3" max="4"></progress><img alt="Scan" width="200" src="/scan.svg">
  <div class="comment"><p>Please send it by post.</p></div>
  <p><a href="/people/7">Customer</a> <a href="mailto:ada@example.com">Write</a> <a href="/invoices/1/delete">Delete</a></p>
  <form method="post" action="/invoices/1/send"><input type="hidden" name="csrf" value="abc"><button>Send again</button></form>`,
  'March - Shop',
);
export const FORM =
  page(`<h1>Edit invoice</h1><form method="post" action="/invoices/1"><input type="hidden" name="id" value="1">
  <div class="row"><label>Name <input name="name" value="March" required maxlength="40"></label></div>
  <div class="row"><label>Due <input name="due" value="2026-04-01"></label><p class="help">Customers get a reminder.</p></div>
  <div class="row"><label>Customer <select name="customer"><option value="7" selected>Ada Lovelace</option><option value="8">Bob Stone</option><option value="9">Dan Wu</option></select></label></div>
  <div class="row"><label><input type="checkbox" name="remind" checked> Remind</label></div><button>Save</button></form>`);
const stat = (label, number) =>
  `<div class="stat"><div class="number">${number}</div><div class="label">${label}</div></div>`;
const STATS = [stat('Orders', 12), stat('Refunds', 3), stat('Visitors', 1480)];
const BULLETS = ['<li>Fast delivery</li>', '<li>Easy returns</li>', '<li>Help by phone</li>'];
const MENU = ['<li><a href="/settings/profile">Profile</a></li>', '<li><a href="/settings/billing">Billing</a></li>'];
export const HOME =
  page(`<h1>Welcome back</h1><div class="stats">${STATS.join('')}</div><p>You have 2 new messages.</p><ul>${BULLETS.join('')}</ul>
  <ul>${MENU.join('')}</ul><section><h2>About</h2><p>We sell tea.</p><p>We ship it.</p><p>We like it.</p></section>`);
const todo = (name, isDone) =>
  `<li><input type="checkbox" ${isDone ? 'checked' : ''}><span>${name}</span> <button>Remove</button></li>`;
export const TODOS = page(`<ul>${todo('Walk the dog', true)}${todo('Buy milk')}${todo('Pay rent')}</ul>`);

const feed = (...rows) =>
  page(
    `<ul>${rows.map(([name, time]) => `<li><a href="/items/${name.charCodeAt(0)}">${name}</a> <time datetime="2026-03-02T${time}Z">now</time></li>`).join('')}</ul>`,
  );

const select = (name, ...options) =>
  `<select name="${name}">${options.map(([value, label = value]) => `<option value="${value}">${label}</option>`).join('')}</select>`;
const picker = (available, chosen) =>
  page((select('available', ...available) + select('chosen', ...chosen)).replaceAll('<select', '$& multiple'));
const PRIORITY = page(select('priority', ['low', 'Low'], ['normal', 'Normal'], ['high', 'High']));
const REVISIONS = page(select('revision', ...[1, 2, 3].map((day) => [day, `2026/03/0${day} 09:15 Ada`])));
const STEPS = page('<h1>Brewing</h1><ol><li>Boil the water.</li><li>Add the tea.</li><li>Wait.</li></ol>');
const SWITCH = '<button type="button" role="switch" aria-checked="true" aria-label="Remind"></button>';
const WITH_SWITCH = FORM.replace('<input type="checkbox" name="remind" checked>', SWITCH);
const stock = (...states) =>
  page(
    `<table><tr><th>Item<th>Stock<th>Maker${states.map((state, index) => `<tr><td><a href="/items/${index}">${INVOICES[index][1]} tea</a><td>${state}<td><a href="https://maker${'abcde'[index]}.example">Website</a>`).join('')}</table>`,
  );
const STOCK = stock('Available', 'Not available', 'Available', 'Not available', 'Available');

const payments = (...verbs) =>
  page(
    `<div role="grid"><div role="rowgroup">${verbs.map((verb, index) => `<div><p><b>${INVOICES[index][2]}</b> ${verb} <b>Kim Park</b></p><p>$${index + 1}.50</p></div>`).join('')}</div></div>`,
  );
export const line = (...texts) => texts.map((text) => page(`<h1>Account</h1><p>${text}</p>`));

export function edit(html, ...replacements) {
  const edited = replacements.reduce((text, [from, to]) => {
    const next = text.replaceAll(from, to);
    if (next === text) throw new Error(`The page has no ${from}`);
    return next;
  }, html);
  return [html, edited];
}

/** Pages that the base has shown elsewhere. */
export const OTHER_PAGES = [TABLE];

/** Each fault gives exactly one error, with this message. */
export const FAULTS = {
  'lower totals': [
    [TABLE, table(mapColumn(5, (total) => (total / 1.2).toFixed(2)))],
    'every total is lower (March: 120.00 → 100.00)',
  ],
  'one wrong total': [edit(TABLE, ['75.00', '76.00']), 'the total is higher in one row (May: 75.00 → 76.00)'],
  'another time zone': [
    [
      TABLE,
      table(
        mapColumn(4, (sent) =>
          new Date(Date.parse(`${sent}Z`) + 5 * 3600_000).toISOString().slice(0, 16).replace('T', ' '),
        ),
      ),
    ],
    /^every time under "Sent" is 5 hours later/,
  ],
  'reversed rows': [[TABLE, table(INVOICES.toReversed())], /^the rows are in reverse order/],
  'rows sorted by name': [[TABLE, table(INVOICES.toSorted((a, b) => a[1].localeCompare(b[1])))], /another order/],
  'a lost row': [[TABLE, table(INVOICES.slice(1))], '1 row is gone ("March")'],
  'a new row': [[table(INVOICES.slice(0, 4)), TABLE], '1 row is new ("July")'],
  'a doubled row': [[TABLE, table([...INVOICES, INVOICES[1]])], '1 row is shown twice ("April")'],
  'another page of rows': [[table(INVOICES.slice(3)), table(INVOICES.slice(0, 2))], /^the list shows other rows/],
  'an emptied table': [[TABLE, table([])], /^all 5 rows are gone/],
  'a table that loses its only row': [[table(INVOICES.slice(0, 1)), table([])], '1 row is gone ("March")'],
  'a table with no thead that loses its only row': [
    edit(page('<table><tr><th>Ticket<th>By<tr><td><a href="/tickets/1">Printer jams</a><td>Alvarez</table>'), [
      /<tr><td>.*Alvarez/g,
      '',
    ]),
    '1 row is gone ("Printer jams")',
  ],
  'a table with another only row': [
    [table(INVOICES.slice(0, 1)), table(INVOICES.slice(1, 2))],
    /^the list shows other rows/,
  ],
  'another only row with no links': [
    edit(page('<table><tr><th>Ticket<th>By<tr><td>Printer jams<td>Alvarez</table>'), [
      'Printer jams<td>Alvarez',
      'No mail<td>Kim',
    ]),
    /^the list shows other rows/,
  ],
  'a filled table': [[table([]), TABLE], /^5 rows are new/],
  'an emptied column': [[TABLE, table(mapColumn(2, () => ''))], 'the column "Customer" is empty'],
  'a lost column': [edit(TABLE, ['<th>Sent</th>', ''], [/<td>2026[^<]*<\/td>/g, '']), 'the column "Sent" is gone'],
  'a doubled column': [
    edit(TABLE, ['<th>Customer</th>', '$&$&'], [/<td>\S+ [A-Z]\w+<\/td>/g, '$&$&']),
    /"Customer" also shows/,
  ],
  'another field in a column': [
    [TABLE, table(mapColumn(2, (_, [id]) => `${'abcde'[id - 1]}@example.com`))],
    /^every customer is different/,
  ],
  'truncated names': [[TABLE, table(mapColumn(2, (name) => name.split(' ')[0]))], /^every customer is different/],
  'a wrong encoding': [edit(TABLE, ['Zoë', 'ZoÃ«']), /ZoÃ«/],
  'one status for all': [edit(TABLE, ['<td>Paid', '<td>Open']), /^the status is different in 2 of 5 rows/],
  'inverted ticks': [
    edit(TABLE, ['alt="yes" src="/Paid', 'alt="no" src="/Open']),
    '"Settled" is different in 2 of 5 rows (April: yes → no)',
  ],
  'a style on the wrong row': [
    edit(TABLE, ['"paid"><td><a href="/invoices/2', '"open"><td><a href="/invoices/2']),
    /styled as/,
  ],
  'delete links to the wrong record': [edit(TABLE, [/\d\/delete/g, '1/delete']), /leads to \/invoices\/1\/delete/],
  'lost row actions': [
    edit(TABLE, [/<a href="[^"]*delete">Delete<\/a>/g, '']),
    'the link "Delete" is gone, in every row',
  ],
  'a wrong count': [edit(TABLE, ['5 invoices', '4 invoices']), 'a number is lower (5 invoices → 4 invoices)'],
  'a lost pager': [edit(TABLE, [/<a href="\/invoices\?page.*?<\/a>/g, '']), 'the link "Next" is gone'],
  'a lost menu entry': [edit(TABLE, ['<li><a href="/reports">Reports</a></li>', '']), 'the link "Reports" is gone'],
  'the wrong current tab': [
    edit(TABLE, [' class="active"', ''], ['"/people"', '"/people" class="active"']),
    /"People" is marked as current/,
  ],
  'reversed cards': [[CARDS, cards(INVOICES.toReversed())], /reverse order/],
  'one card left': [[CARDS, cards(INVOICES.slice(0, 1))], /^4 rows are gone/],
  'more than one card': [[cards(INVOICES.slice(0, 1)), CARDS], /^4 rows are new/],
  'no cards': [[CARDS, cards([])], /^all 5 rows are gone/],
  'cards in place of an empty state': [[cards([]), CARDS], /^5 rows are new/],
  'cards with no names': [[CARDS, cards(mapColumn(2, () => ''))], /different/],
  'cards with undefined': [[CARDS, cards(mapColumn(2, () => 'undefined'))], /undefined/],
  'another known name': [edit(DETAIL, ['for Ada Lovelace', 'for Bob Stone']), /Bob Stone/],
  'a lost name': [edit(DETAIL, ['for Ada Lovelace', 'for']), /Ada Lovelace/],
  'another status': [edit(DETAIL, ['<dd>Open', '<dd>Paid']), '"Status" is "Paid", and was "Open"'],
  'another labelled value': [edit(DETAIL, ['Blue folder', 'Ada']), /"Reference" is "Ada"/],
  'an emptied value': [edit(DETAIL, ['Blue folder', '']), '"Reference" no longer shows "Blue folder"'],
  'None as a value': [edit(DETAIL, ['Blue folder', 'None']), /None/],
  'the day before': [edit(DETAIL, ['March 2,', 'March 1,']), /^"Sent" is 1 day earlier/],
  'the afternoon': [edit(DETAIL, ['a.m.', 'p.m.']), /12 hours later/],
  'an age in another zone': [edit(DETAIL, ['3 minutes ago', '5 hours ago']), /5 hours earlier/],
  'a tooltip in another zone': [edit(DETAIL, ['10:00', '10:30']), /0.5 hours later/],
  'a lost sign': [edit(DETAIL, ['$1200', '-$1200']), /"Total" is lower/],
  'another currency': [edit(DETAIL, ['$1200', '€1200']), /€1200/],
  'lost escaping': [edit(DETAIL, ['&lt;b&gt;rush&lt;/b&gt;', '<b>rush</b>']), /no longer escaped/],
  'double escaping': [edit(DETAIL, ['R&amp;D', 'R&amp;amp;D']), /&amp;/],
  'less progress': [edit(DETAIL, ['value="3"', 'value="1"']), /75% → 25%/],
  'a broken image': [edit(DETAIL, ['/scan.svg', '/missing']), 'the image "Scan" no longer loads'],
  'a lost image': [edit(DETAIL, [/<img alt="Scan".*?>/g, '']), 'the image "Scan" is gone'],
  'a lost comment': [edit(DETAIL, ['<p>Please send it by post.</p>', '']), /by post/],
  'another mail address': [edit(DETAIL, ['mailto:ada', 'mailto:bob']), /mailto:bob/],
  'a title with no name': [edit(DETAIL, ['March - Shop', ' - Shop']), /^the page's title/],
  'a lost form': [edit(DETAIL, [/<form.*<\/form>/g, '']), /^the form "Send again" is gone/],
  'a new error message': [
    edit(DETAIL, ['<dl>', '<p class="error">Could not load the payments.</p><dl>']),
    /Could not load/,
  ],
  'an error screen': [[DETAIL, page('<h1>Something went wrong</h1>')], /Something went wrong/],
  'a blank page': [[DETAIL, '<!doctype html><div id="root"></div>'], /^blank page/],
  'an empty field': [edit(FORM, [' value="March"', '']), 'the value of the field "Name" is empty, and was "March"'],
  'another date in a field': [edit(FORM, ['2026-04-01', '2026-03-31']), /"Due"/],
  'an unticked box': [edit(FORM, [' checked', '']), 'the field "Remind" is no longer checked'],
  'another selection': [edit(FORM, [' selected', ''], ['"8"', '"8" selected']), /is set to "Bob Stone"/],
  'a lost option': [edit(FORM, ['<option value="9">Dan Wu</option>', '']), /no longer offers "Dan Wu"/],
  'one more record to choose': [
    edit(FORM, ['</select>', '<option value="4">Eve Adams</option></select>']),
    /also offers "Eve Adams"/,
  ],
  'a field that is not required': [edit(FORM, [' required', '']), /no longer required/],
  'another limit': [edit(FORM, ['"40"', '"4"']), /maxlength/],
  'a lost field': [edit(FORM, [/<label>Due.*?<\/label>/g, '']), 'the field "Due" is gone'],
  'another record in a hidden field': [edit(FORM, ['name="id" value="1"', 'name="id" value="2"']), /"id"/],
  'another action': [edit(FORM, ['action="/invoices/1"', 'action="/invoices/2"']), /leads to \/invoices\/2/],
  'another method': [edit(FORM, ['method="post"', '']), /method/],
  'a disabled button': [edit(FORM, ['<button>', '<button disabled>']), 'the button "Save" is now disabled'],
  'swapped figures': [
    edit(HOME, [STATS.join(''), stat('Orders', 3) + stat('Refunds', 12) + STATS[2]]),
    /^"Orders" is lower \(12 → 3\)/,
  ],
  'a count in a sentence': [edit(HOME, ['2 new', 'no new']), /no new messages/],
  'a lost section': [edit(HOME, [/<section>.*<\/section>/g, '']), /"About" is gone/],
  'swapped rows that do not tie': [
    [
      feed(['Tea', '09:00:02'], ['Milk', '09:00:01'], ['Cups', '09:00:00']),
      feed(['Milk', '09:02:06'], ['Tea', '09:02:07'], ['Cups', '09:02:05']),
    ],
    /another order/,
  ],
  'a status as its key': [edit(TABLE, ['<td>Paid', '<td>status.paid']), /status\.paid/],
  'one other name': [
    edit(TABLE, ['Dan Wu', 'Kim Park']),
    'the customer is different in one row (June: Dan Wu → Kim Park)',
  ],
  'lost accents': [edit(TABLE, ['Zoë', 'Zo?']), /Zo\?/],
  'a task that is not done': [edit(TODOS, ['checked', '']), /no longer checked/],
  'steps that lose their numbers': [
    edit(STEPS, ['ol>', 'ul>']),
    /^the list item "Boil the water." has lost its number/,
  ],
  'a switch that is off': [edit(WITH_SWITCH, ['"true"', '"false"']), 'the field "Remind" is no longer checked'],
  'a hidden button': [edit(FORM, ['<button>', '<button style="display: none">']), 'the button "Save" is hidden'],
  'a status that gains a "not"': [
    [STOCK, stock(...Array(5).fill('Not available'))],
    /^the stock is different in 3 of 5 rows/,
  ],
  'links of rows that lead to another site': [edit(STOCK, [/maker\w\./g, 'makera.']), /makera.example/],
  'rows that lose their highlight': [
    edit(TABLE.replaceAll(' class="paid"', ''), [' class="open"', '']),
    'the row "March" is no longer styled as "open"',
  ],
  'options as their keys': [edit(PRIORITY, [/"(\w+)">\w+<\/option>/g, '"$1">priority.$1</option>']), /priority\.low/],
  'records as other options': [edit(FORM, [/(\d)("(?: selected)?>)[\w ]+</g, '$1$2Person object<']), /Person object/],
  'options in another zone': [edit(REVISIONS, ['09:15', '14:15']), /offers "2026\/03\/01 14:15 Ada"/],
  'a form that cannot send its file': [
    edit(page('<form method="post" enctype="multipart/form-data"><input type="file" name="scan"></form>'), [
      ' enctype="multipart/form-data"',
      '',
    ]),
    /encoding/,
  ],
  'a lost radio button': [
    edit(
      page(
        ['Post', 'Mail'].map((way) => `<label><input type="radio" name="by" value="${way}">${way}</label>`).join(''),
      ),
      [/<label><input[^>]*Mail.*?<\/label>/g, ''],
    ),
    'the field "Mail" is gone',
  ],
  'a record that is no longer chosen': [
    [
      picker(
        [],
        [
          [1, 'Staff'],
          [2, 'Guests'],
        ],
      ),
      picker([[2, 'Guests']], [[1, 'Staff']]),
    ],
    /no longer offers "Guests"/,
  ],
  'two verbs that become one, in a virtual list': [
    [payments('paid', 'charged', 'requested', 'charged'), payments('paid', 'requested', 'requested', 'requested')],
    /Bob Stone charged Kim Park → Bob Stone requested Kim Park/,
  ],
  'a sum that is not rounded': [edit(TABLE, ['1200.50', '1200.5000000001']), /1200.5000000001/],
  'a status as a list': [edit(TABLE, [/<td>(Open|Paid)/g, "<td>['$1']"]), /\['Open'\]/],
  'a status as its constant': [edit(TABLE, ['<td>Paid', '<td>Status.PAID']), /Status.PAID/],
  'an unfilled template': [line('Hello Kim', 'Hello %{name}'), /%\{name\}/],
  'a division by zero': [line('Average: 0', 'Average: Infinity'), /Infinity/],
  'another IP address': [line('Last seen at 10.20.30.40', 'Last seen at 10.20.30.1'), /10.20.30.1/],
  'a secret that is no longer masked': [line('Your key is ••••••', 'Your key is swordfish'), /swordfish/],
  'an emptied column whose values another one has too': [
    edit(page('<table><tr><th>Ticket<th>By<th>For<tr><td>Jam<td>Kim<td>Kim<tr><td>Mail<td>Ada<td>Ada</table>'), [
      /<td>(Kim|Ada)(?=<t[r]|<\/)/g,
      '<td>',
    ]),
    'the column "For" is empty',
  ],
  'a new required field': [
    edit(FORM, ['<button>', '<label>Note <input name="note" required></label><button>']),
    'the field "Note" is new, and required',
  ],
  'a lost task': [edit(TODOS, [todo('Buy milk'), '']), '1 row is gone ("Buy milk")'],
};

export const HARMLESS = {
  'reworded sentences in every row': [
    ['commented on a transaction', 'requested payment'],
    ['left a comment on your payment', 'is asking you for money'],
  ].map(([comment, request], side) => {
    const rows = [
      `José Álvarez ${comment}`,
      `Kwame Boateng ${request}`,
      `Mei Tanaka ${comment}`,
      `Lena Fischer ${request}`,
    ];
    const button = `<button>${side ? 'Mark as read' : 'Dismiss'}</button>`;
    return `<main><h1>News</h1><ul>${rows.map((row) => `<li><p>${row}.</p>${button}</li>`).join('')}</ul></main>`;
  }),
  'a reworded heading and hint': edit(
    TABLE,
    ['<h1>Invoices', '<h1>Your bills'],
    ['Pick an invoice to see more.', 'Open one for details.'],
  ),
  'a dropped hint': edit(TABLE, [/<p class="hint">.*?<\/p>/g, '']),
  'a reworded count': edit(TABLE, ['5 invoices', 'Found: 5']),
  'a renamed column': edit(TABLE, ['<th>Customer', '<th>Client']),
  'a new column': edit(TABLE, ['<th>Total</th>', '<th>Items</th>$&'], [/<td>([\d.]+)<\/td>/g, '<td>2</td>$&']),
  'a moved column': edit(
    TABLE,
    [/(<th>Customer<\/th>)(<th>Status<\/th>)/g, '$2$1'],
    [/(<td>[^<]+<\/td>)(<td>(?:Open|Paid)<\/td>)/g, '$2$1'],
  ),
  'a relabelled status': edit(TABLE, ['<td>Paid', '<td>Settled in full']),
  'statuses as badges': edit(TABLE, [
    /<td>(Open|Paid)/g,
    '<td><span class="badge" style="display: inline-block">$1</span>',
  ]),
  'a reworded row action': edit(TABLE, ['>Delete<', '>Remove<']),
  'a new row action': edit(TABLE, [/<a href="([^"]*)delete">/g, '<a href="$1print">Print</a> $&']),
  'amounts in another format': [
    TABLE,
    table(mapColumn(5, (total) => `$${Number(total).toLocaleString('en-US', { minimumFractionDigits: 2 })}`)),
  ],
  'dates in another format': [
    TABLE,
    table(
      mapColumn(4, (sent) =>
        new Date(`${sent}Z`).toLocaleString('en-US', { dateStyle: 'medium', timeStyle: 'short', timeZone: 'UTC' }),
      ),
    ),
  ],
  'ids beside the names': [TABLE, table(mapColumn(1, (name, [id]) => `${name} (#${id})`))],
  'a total row': edit(TABLE, ['</tbody>', '</tbody><tfoot><tr><td colspan="4">Sum</td><td>1443.75</td></tr></tfoot>']),
  'a table that becomes cards': [TABLE, CARDS],
  'cards that become a table': [CARDS, TABLE],
  'other classes and wrappers': edit(
    CARDS,
    ['class="card"', 'class="tile shadow"'],
    ['class="sum"', 'class="amount"'],
    ['<main>', '<main><div class="wrap">'],
  ),
  'reworded cards': edit(CARDS, ['Sent to', 'Billed to']),
  'a reworded empty state': edit(table([]), ['Nothing here', 'No invoices yet']),
  'a reordered menu': edit(TABLE, [/(<li><a href="\/people.*?<\/li>)(<li>.*?<\/li>)/g, '$2$1']),
  'a renamed and a new menu entry': edit(
    TABLE,
    ['>People<', '>Contacts<'],
    ['</ul></nav>', '<li><a href="/faq">FAQ</a></li></ul></nav>'],
  ),
  'a new version and year': edit(TABLE, ['2026 Shop v1.4.2', '2027 Shop v1.5.0']),
  'another help site': edit(TABLE, ['example.com/help', 'docs.example.com/start/here']),
  'a link that is moved into a dropdown': edit(TABLE, [
    '<a href="/reports">Reports</a>',
    '<details><summary>More</summary>$&</details>',
  ]),
  'a banner with numbers': edit(TABLE, [
    '<h1>',
    '<div class="banner">Closed on 24 December from 14:00. Call 555 0100.</div><h1>',
  ]),
  'a reworded heading with a name': edit(DETAIL, ['Invoice for Ada Lovelace', 'Ada Lovelace: bill']),
  'renamed labels': edit(DETAIL, ['<dt>Status', '<dt>State'], ['<dt>Total', '<dt>Amount due']),
  'a relabelled status of one record': edit(DETAIL, ['<dd>Open', '<dd>Unpaid']),
  'terms that become lines': edit(DETAIL, [/<dt>(.*?)<\/dt><dd>(.*?)<\/dd>/g, '<p>$1: $2</p>']),
  'lines that become terms': edit(DETAIL, [/<dt>(.*?)<\/dt><dd>(.*?)<\/dd>/g, '<p>$1: $2</p>']).toReversed(),
  'reordered terms': edit(DETAIL, [/(<dt>Status.*?<\/dd>)(.*)<\/dl>/g, '$2$1</dl>']),
  'a date for an age': edit(DETAIL, ['3 minutes ago', 'on 4 March 2026']),
  'a link that becomes a button': edit(DETAIL, [
    '<a href="/invoices/1/delete">Delete</a>',
    '</p><form method="post" action="/invoices/1/delete"><button>Delete</button></form>',
  ]),
  'a folded comment': edit(DETAIL, [
    /<div class="comment">.*?<\/div>/g,
    '<details><summary>Comments</summary>$&</details>',
  ]),
  'another name of the site': edit(DETAIL, ['March - Shop', 'March | Tea Store']),
  'a reworded form': edit(
    FORM,
    ['>Name ', '>Title '],
    ['>Save<', '>Save changes<'],
    ['Customers get a reminder.', 'We remind them.'],
  ),
  'an optional field': edit(FORM, [
    '<button>',
    '<div class="row"><label>Note <input name="note"></label></div><button>',
  ]),
  'an empty first option': edit(FORM, ['<option value="7"', '<option value="">Choose…</option>$&']),
  'reordered figures': edit(HOME, [STATS.join(''), STATS.toReversed().join('')]),
  'a new figure': edit(HOME, [STATS[1], stat('Returns', 5) + STATS[1]]),
  'a renamed figure': edit(HOME, ['Visitors', 'Guests'], ['1480', '1,480']),
  'other bullets': edit(HOME, [BULLETS.join(''), `${BULLETS[2]}<li>Gift wrap</li>${BULLETS[0]}`]),
  'rows that tie in one copy': [
    feed(['Tea', '09:00:02'], ['Milk', '09:00:01'], ['Cups', '09:00:00']),
    feed(['Milk', '09:02:07'], ['Tea', '09:02:07'], ['Cups', '09:02:06']),
  ],
  'rows that the seed made in another order': [
    feed(['Tea', '09:00:02'], ['Milk', '09:00:01'], ['Cups', '09:00:00']),
    feed(['Cups', '09:02:08'], ['Tea', '09:02:07'], ['Milk', '09:02:06']),
  ],
  'a new column in a table with a title row': [false, true].map((hasColumn) =>
    page(`<table><thead><tr><th colspan="3">Mailboxes</th></tr></thead>
      <thead><tr><th>Name</th>${hasColumn ? '<th>Created</th><th>Updated</th>' : '<th>Changed</th>'}</tr></thead><tbody>
      ${INVOICES.map(([id, name, , , sent]) => `<tr><td>${name}</td>${hasColumn ? `<td>2025-01-0${id} 10:00</td>` : ''}<td>${sent}</td></tr>`).join('')}</tbody></table>`),
  ),
  'a reworded filter': edit(
    page(
      '<ul><li class="selected"><a href="/page?">All</a></li><li><a href="/page?paid=1">Yes</a></li><li><a href="/page?paid=0">No</a></li></ul>',
    ),
    ['Yes', 'Settled'],
  ),
  'a new cell of one record': edit(page('<div><div>March</div><div>Ada Lovelace</div><div>Open</div></div>'), [
    '<div>Open',
    '<div>By post</div>$&',
  ]),
  'dates of options in another format': edit(REVISIONS, [/2026\/03\/(\d\d)/g, '$1 Mar 2026,']),
  'reworded choices': edit(PRIORITY, ['>Low', '>Minor'], ['>Normal', '>Standard'], ['>High', '>Urgent']),
  'a column that moves to the chosen ones': [
    picker([['author'], ['due']], [['title']]),
    picker([['due']], [['title'], ['author']]),
  ],
  'one more hidden value of a list': [
    ['title', 'due'],
    ['title', 'author', 'due'],
  ].map((names) => page(names.map((name) => `<input type="hidden" name="columns[]" value="${name}">`).join(''))),
  'an optional file field': edit(
    FORM,
    ['<form ', '<form enctype="multipart/form-data" '],
    ['<button>', '<label>Scan <input type="file" name="scan"></label><button>'],
  ),
  'a select that becomes radio buttons': edit(PRIORITY, [
    /<select.*<\/select>/g,
    ['Low', 'Normal', 'High']
      .map(
        (name) => `<label><input type="radio" name="priority" value="${name.toLowerCase()}" required>${name}</label>`,
      )
      .join(''),
  ]),
  'a checkbox that becomes a switch': [FORM, WITH_SWITCH],
  'a button that moves into a menu': edit(FORM, [
    '<button>Save</button>',
    '<button type="button">More</button><button hidden>Save</button>',
  ]),
  'words that become ticks': [TABLE.replace(/<img width="12" alt="(\w+)".*?>/g, '$1'), TABLE],
  'a logo that becomes text': [
    HOME.replace('<nav>', '<nav><img alt="Shop" width="120" src="/logo.svg">'),
    HOME.replace('<nav>', '<nav><b>Shop</b>'),
  ],
  'the manual of a newer version': ['4.2', '5.0'].map((version) =>
    page(`<a href="https://docs.example.com/${version}/search">Search syntax</a>`),
  ),
  'steps with numbers of their own': edit(STEPS, ['<ol>', '<ol style="list-style: none">']),
  'bullets that become steps': edit(STEPS, ['ol>', 'ul>']).toReversed(),
  'two columns that are joined': edit(TABLE, ['<th>Status</th>', ''], [/<\/td><td>(Open|Paid)/g, ' <small>$1</small>']),
  'a reworded submit button beside a new one': edit(FORM, [
    '<button>Save</button>',
    '<div class="actions"><button type="button">Cancel</button><button>Update</button></div>',
  ]),
  'a new form with a required field': edit(FORM, [
    '</main>',
    '<form action="/news"><input type="email" name="mail" required><button>Join</button></form></main>',
  ]),
  'a reworded note': line('Note: All fields are required.', 'Note: Fill in every field.'),
  'a phone number in groups': line('Phone: 5550100123', 'Phone: (555) 010-0123'),
  'thousands with a space': line('Sum: 1,200.50 €', 'Sum: 1 200,50 €'),
  'a reordered submenu': edit(HOME, [MENU.join(''), MENU.toReversed().join('')]),
  'a new section': edit(HOME, [
    '</section>',
    '</section><section><h2>News</h2><ul><li><a href="/news/1">Tea is back</a></li><li><a href="/news/2">New cups</a></li></ul></section>',
  ]),
};

/** What two healthy copies show. These give no difference at all. */
export const SAME = {
  'a later seed': edit(DETAIL, ['9:15 a.m.', '9:21 a.m.'], ['3 minutes ago', 'now'], ['10:00', '10:06']),
  'a seed across midnight': [page('<p>Made 2026-12-31 23:58</p>'), page('<p>Made 2027-01-01 00:03</p>')],
  'a seed that counts back from the present': line('Joined 2019-03-02 09:15', 'Joined 2019-03-02 09:20'),
  'other tokens': edit(DETAIL, ['value="abc"', 'value="xyz"']),
  'other short ids': [
    ['4VH8dQ', '7ngTFA'],
    ['I3iTjw', 'JijUkq'],
  ].map((ids) => page(ids.map((id) => `<p><a href="/s/${id}">/s/${id}</a></p>`).join(''))),
  'another salt': ['a1B2c3', 'Xy9zQ8'].map((salt) => page(`<p>Salt: ${salt}**********</p>`)),
  'another speed': [9, 12].map((time) => page(`<p>Rendered in ${time}ms</p>`)),
  'other hashes': ['3fa9c2d1e0', '1234567890'].map((hash) => page(`<a href="/commit/${hash}">${hash}</a>`)),
  'other uuids': [0, 1].map((copy) =>
    TABLE.replace(/invoices\/(\d)/g, `invoices/0b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4b${copy}$1`),
  ),
  'its own address': Array(2).fill(
    page(
      '<p>Clone from {app}/shop.git</p><input name="url" value="{app}/x"><a href="https://example.com/?u={encodedApp}">Share</a>',
    ),
  ),
};
