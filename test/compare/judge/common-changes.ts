// The changes that web teams make most often, on the pages of `pages.ts`.
import {
  CARDS,
  cards,
  DETAIL,
  edit,
  FORM,
  HOME,
  INVOICES,
  line,
  mapColumn,
  page,
  TABLE,
  TODOS,
  table,
} from './pages.ts';

const icon = (name) => `<svg width="12" height="12" class="icon-${name}"></svg>`;
const term = (...values) => values.map((value) => page(`<h1>Parcel</h1><dl><dt>Size</dt><dd>${value}</dd></dl>`));
const column = (...columns) =>
  columns.map((values) =>
    page(
      `<table><tr><th>Item<th>Detail${values.map((value, index) => `<tr><td><a href="/items/${index}">${INVOICES[index][1]} tea</a><td>${value}`).join('')}</table>`,
    ),
  );
const tabs = (...sides) =>
  sides.map((names) =>
    page(
      `<h1>Tickets</h1><ul class="tabs">${names.map((name, index) => `<li><a href="/page?tab=${index}" class="${index ? '' : 'active'}">${name}</a>`).join('')}</ul>`,
    ),
  );
const added = (html) => edit(DETAIL, ['<dl>', `${html}<dl>`]);
const NOTES = [
  'The printer on the second floor jams after 20 pages of thick paper',
  'Nobody can sign in to the mail server since the update last night',
  'Please order new chairs for the meeting room before 12 guests arrive',
];
const dated = (options) =>
  mapColumn(4, (sent) => new Date(`${sent}Z`).toLocaleString(options.locale, { timeZone: 'UTC', ...options }));

const contacts = (...sides) =>
  sides.map(([user, mail, phone]) =>
    page(
      `<ul>${['ada', 'bob', 'cyd'].map((name, index) => `<li><p>${INVOICES[index][1]}</p><div><span>${user}${name}</span></div><div><span>${mail} ${name}@shop.test</span></div><div><span>${phone} 212-555-017${index}</span></div>`).join('')}</ul>`,
    ),
  );
const mailboxes = (headings, cellsOf) =>
  page(
    `<table><tr><th>Address${headings.map((one) => `<th>${one}`).join('')}${[true, true, false, true]
      .map(
        (isOn, index) =>
          `<tr><td>user${index}@shop.test${cellsOf(isOn, index)
            .map((one) => `<td>${one}`)
            .join('')}`,
      )
      .join('')}</table>`,
  );

const MEMBERS = [
  ['Manager', 'Ada Lovelace'],
  ['Developer', 'Bob Stone'],
  ['Reporter', 'Dan Wu'],
];
const overview = (memberOf) =>
  page(`<div class="boxes"><div class="box"><h3>News</h3><p><a href="/users/9">Eve Adams</a> wrote on 2026-03-02</p></div>
  <div class="box"><h3>Members</h3>${MEMBERS.map(([role, name], index) => memberOf(role, `<a href="/users/${index}">${name}</a>`)).join('')}</div></div>`);

export const HARMLESS_COMMITS = {
  'a reworded paragraph whose link was named like a record': [
    'Fill in each field and hit Save. See <a href="/invoices/1">March</a> for a filled form.',
    'When you are done, choose Save. This <a href="/invoices/1">example</a> shows the result.',
  ].map(
    (start) =>
      edit(TABLE, [
        '<table',
        `<p>${start} Please change a line only if you know that it is wrong, and tell us why.</p><table`,
      ])[1],
  ),
  'numbers before titles that begin with a unit': column(
    ['Second monitor flickers', 'Printer jams', 'Day pass expired'],
    ['#55 Second monitor flickers', '#56 Printer jams', '#57 Day pass expired'],
  ),
  'the lines of one box become a list': [
    overview((role, link) => `<p>${role}: ${link}</p>`),
    overview((role, link) => `<section><h4>${role}</h4><ul><li>${link}</ul></section>`),
  ],
  'several labels inside each row are spelled out': contacts(['U: ', 'E:', 'P:'], ['@', 'Email:', 'Phone:']),
  'a column gets a new heading and new labels, beside a new column': [
    mailboxes(['Last modified', 'Active'], (isOn, index) => [`2026-03-0${index + 1}`, isOn ? 'YES' : 'NO']),
    mailboxes(['Created', 'Updated', 'Status'], (isOn, index) => [
      `2025-01-1${index}`,
      `2026-03-0${index + 1}`,
      `<span class="label">${isOn ? 'Active' : 'Inactive'}</span>`,
    ]),
  ],
  'row actions as icons with a label': edit(TABLE, ['">Delete</a>', `" aria-label="Delete">${icon('bin')}</a>`]),
  'a button as an icon with a label': edit(TODOS, ['>Remove<', ` aria-label="Remove task">${icon('bin')}<`]),
  'statuses as icons with a label': edit(TABLE, [
    /<td>(Open|Paid)/g,
    '<td><svg width="12" height="12" role="img" aria-label="$1"></svg>',
  ]),
  'row links that become buttons': edit(TABLE, [/<a href="[^"]*delete">Delete<\/a>/g, '<button>Delete</button>']),
  'a button that becomes a reworded link': edit(
    FORM.replace('<button>', '<button type="button">Cancel</button><button>'),
    ['<button type="button">Cancel</button>', '<a href="/invoices">Back to the list</a>'],
  ),
  'another case': edit(TABLE, [/>(Open|Paid|Customer|Invoices|Delete)</g, (text) => text.toUpperCase()]),
  'long texts cut with an ellipsis': column(
    NOTES,
    NOTES.map((note) => `${note.slice(0, 30)}…`),
  ),
  'long texts cut, and whole in a tooltip': column(
    NOTES,
    NOTES.map((note) => `<span title="${note}">${note.slice(0, 24)}...</span>`),
  ),
  'counts in tabs': tabs(['Open', 'Closed', 'All'], ['Open (3)', 'Closed (12)', 'All (15)']),
  'a count in a heading and a menu': edit(
    TABLE,
    ['<h1>Invoices', '<h1>Invoices (5)'],
    ['>People<', '>People <span class="badge">4</span><'],
  ),
  'dates without their time': [TABLE, table(dated({ locale: 'en-GB', dateStyle: 'long' }))],
  'dates as ages': [TABLE, table(mapColumn(4, (sent, [id]) => `<span title="${sent}">${11 - id} months ago</span>`))],
  'a cell split in two': edit(
    TABLE,
    ['<th>Customer</th>', '<th>First name</th><th>Last name</th>'],
    [/<td>(\S+) ([A-Z]\w+)<\/td>/g, '<td>$1</td><td>$2</td>'],
  ),
  'date and time in two columns': edit(
    TABLE,
    ['<th>Sent</th>', '<th>Date</th><th>Time</th>'],
    [/<td>(2026\S+) /g, '<td>$1</td><td>'],
  ),
  'two cells merged into two lines': edit(
    TABLE,
    ['<th>Customer</th>', ''],
    [/<\/a><\/td><td>([^<]+)/g, '</a><div class="muted">$1</div>'],
  ),
  'a dash for an empty cell': column(['Blue', '', 'Green', ''], ['Blue', '—', 'Green', '—']),
  'words for an empty cell': column(['Blue', '-', 'Green', '-'], ['Blue', 'Not set', 'Green', 'Not set']),
  'a reworded pager': line('Showing 1 to 10 of 57 entries', '1–10 of 57'),
  'avatars with initials': edit(TABLE, [/<td>((\w)\S+ ([A-Z])\w+)</g, '<td><div class="avatar">$2$3</div>$1<']),
  'row actions in a menu': edit(TABLE, [
    /<a href="[^"]*delete">Delete<\/a>/g,
    '<button aria-haspopup="menu" aria-label="Actions">⋮</button>',
  ]),
  'a mark on required fields, and placeholders': edit(
    FORM,
    ['>Name ', '>Name <span class="text-danger">*</span> '],
    ['name="due"', 'name="due" placeholder="YYYY-MM-DD" type="date"'],
  ),
  'terms that become a table': edit(
    DETAIL,
    [/<dt>(.*?)<\/dt><dd>(.*?)<\/dd>/g, '<tr><th>$1</th><td>$2</td></tr>'],
    ['dl>', 'table>'],
  ),
  'names with the last name first': [TABLE, table(mapColumn(2, (name) => name.split(' ').reverse().join(', ')))],
  'breadcrumbs and a longer title': edit(
    DETAIL,
    ['<h1>', '<ol class="breadcrumb"><li><a href="/invoices">Invoices</a><li>March</ol><h1>'],
    ['March - Shop', 'March - Invoices - Shop'],
  ),
  'Yes and No for true and false': column(['True', 'False', 'True'], ['Yes', 'No', 'Yes']),
  'a reworded help text with a number': line('Use 8 or more characters.', 'At least eight characters.'),
  'a figure split from its label': [
    page('<h1>Home</h1><p>12 open orders</p><p>3 refunds</p>'),
    page('<h1>Home</h1><div><div>Open orders</div><div>12</div></div><div><div>Refunds</div><div>3</div></div>'),
  ],
  'a count that moves into the heading': edit(
    TABLE,
    ['<p class="count">5 invoices</p>', ''],
    ['<h1>Invoices', '<h1>Invoices (5)'],
  ),
  'a unit that moves into the header': edit(
    column(['12 kg', '3 kg', '5 kg'])[0],
    [' kg', ''],
    ['Detail', 'Weight (kg)'],
  ),
  'a currency code that becomes a sign': column(['12.00 EUR', '3.50 EUR', '5.00 EUR'], ['€12.00', '€3.50', '€5.00']),
  'negative amounts in brackets': column(['-12.00', '30.00', '-8.50'], ['(12.00)', '30.00', '(8.50)']),
  'ids with a prefix and zeros': column(['7', '12', '103'], ['INV-0007', 'INV-0012', 'INV-0103']),
  'a dash for zero': column(['0', '12', '0'], ['–', '12', '–']),
  'a hidden zero': column(['0 comments', '12 comments', '0 comments'], ['', '12 comments', '']),
  'proper plurals': column(['1 item(s)', '2 item(s)', '5 item(s)'], ['1 item', '2 items', '5 items']),
  'statuses as keys that get labels': column(
    ['in_progress', 'done', 'on_hold', 'done'],
    ['In progress', 'Done', 'On hold', 'Done'],
  ),
  'tags as chips': column(
    ['tea, green', 'milk', 'cups, blue'],
    ['tea, green', 'milk', 'cups, blue'].map((tags) =>
      tags
        .split(', ')
        .map((tag) => `<div class="chip">${tag}</div>`)
        .join(''),
    ),
  ),
  'a count as a bar': column(
    ['3/4', '1/4', '2/4'],
    [3, 1, 2].map((done) => `<progress value="${done}" max="4"></progress> ${done} of 4`),
  ),
  'a percentage as a bar': column(
    ['75%', '25%', '50%'],
    [75, 25, 50].map((done) => `<progress value="${done}" max="100"></progress>`),
  ),
  'ticks for yes and no': column(['Yes', 'No', 'Yes', 'No'], ['✓', '✗', '✓', '✗']),
  'icons for yes and no': column(['Yes', 'No', 'Yes', 'No'], ['check', 'x', 'check', 'x'].map(icon)),
  'a numbered pager': edit(TABLE, [
    '<a href="/invoices?page=2" rel="next">Next</a>',
    '<ul class="pagination"><li class="active"><span>1</span><li><a href="/invoices?page=2">2</a><li><a href="/invoices?page=2" aria-label="Next">»</a></ul>',
  ]),
  'row numbers and boxes to select rows': edit(
    TABLE,
    ['<th>Invoice<', '<th></th><th>#</th><th>Invoice<'],
    [/<td><a href="\/invoices\/(\d)">/g, '<td><input type="checkbox" name="ids" value="$1"></td><td>$1</td>$&'],
  ),
  'rows under subheadings': edit(TABLE, [
    /<tr class="\w+"><td><a href="\/invoices\/[14]"/g,
    '<tr><th colspan="7">Quarter</th></tr>$&',
  ]),
  'a table that becomes a grid of divs': edit(
    TABLE,
    [/<(table|thead|tbody|tr|td|th)(?: class="\w+")?>/g, '<div class="$1">'],
    [/<\/(table|thead|tbody|tr|td|th)>/g, '</div>'],
  ),
  'a table that becomes a list of lines': [
    column(['Blue', 'Red', 'Green'])[0],
    page(
      `<ul>${['Blue', 'Red', 'Green'].map((colour, index) => `<li><a href="/items/${index}">${INVOICES[index][1]} tea</a> · ${colour}`).join('')}</ul>`,
    ),
  ],
  'a label that becomes a placeholder': edit(FORM, [
    /<label>Due (<input)(.*?)<\/label>/g,
    '$1 placeholder="Due date"$2',
  ]),
  'an input that becomes a button': edit(FORM, ['<button>Save</button>', '<input type="submit" value="Save invoice">']),
  'an input that becomes a textarea': edit(FORM, [
    /<input name="name" value="March"(.*?)>/g,
    '<textarea name="name"$1>March</textarea>',
  ]),
  'a dropped label of a line': line('Status: Open', 'Open'),
  'a reworded line with a colon': line('Tip: press Enter to search', 'Hit Enter to search'),
  'a date with its weekday and zone': term('2026-03-02 09:15', 'Monday, 2 March 2026 at 9:15 AM UTC'),
  'a date with a short year': term('2026-03-22', '22.03.26'),
  'a capped badge': line('Inbox 134', 'Inbox 99+'),
  'text for screen readers in row actions': edit(TABLE, [
    /(invoices\/(\d)\/delete">Delete)/g,
    '$1<span class="sr-only"> invoice $2</span>',
  ]),
  'a tooltip that becomes a label': edit(TABLE.replaceAll('delete">', 'delete" title="Delete this invoice">'), [
    'title=',
    'aria-label=',
  ]),
  'an emoji before each status': edit(TABLE, ['<td>Open', '<td>🟡 Open'], ['<td>Paid', '<td>✅ Paid']),
  'pictures in another format': edit(TABLE, [/src="\/(\w+).svg/g, 'src="/icons/$1-v2.svg']),
};

export const SMALL_FAULTS = {
  'a lost kind before each title': column(
    ['Bug: slow start', 'Idea: dark theme', 'Bug: wrong sum'],
    ['slow start', 'dark theme', 'wrong sum'],
  ),
  'a pager that is off by one': line('Showing 1 to 10 of 57 entries', 'Showing 0 to 9 of 57 entries'),
  'a wrong count in a tab': tabs(['Open (3)', 'Closed (12)'], ['Open (15)', 'Closed (12)']),
  'cents that are cut off': [TABLE, table(mapColumn(5, (total) => `${Math.floor(total)}.00`))],
  'amounts in cents': [TABLE, table(mapColumn(5, (total) => `${Math.round(total * 100)}`))],
  'a percentage as a fraction': term('25%', '0.25%'),
  'dates at the epoch': [TABLE, table(mapColumn(4, () => '1970-01-01 00:00'))],
  'the month in place of the minutes': [
    TABLE,
    table(mapColumn(4, (sent) => sent.replace(/^(.{5}(\d\d).*:)\d\d$/, '$1$2'))),
  ],
  'two swapped columns': edit(TABLE, [/(<td>[^<]+<\/td>)(<td>(?:Open|Paid)<\/td>)/g, '$2$1']),
  'the same name in each row': [TABLE, table(mapColumn(2, () => 'Ada Lovelace'))],
  'ids in place of names': [TABLE, table(mapColumn(2, (_, [id]) => `${id + 6}`))],
  'inverted answers': column(['Yes', 'No', 'Yes'], ['No', 'Yes', 'No']),
  'a fallback in place of each value': column(['Blue', 'Red', 'Green'], ['Unknown', 'Unknown', 'Unknown']),
  'a past time that became a future one': line('Due 3 days ago', 'Due in 3 days'),
  'a lost tag': column(['tea, green', 'milk', 'cups, blue'], ['tea', 'milk', 'cups']),
  'a lost minus in one row': column(['-12.00', '30.00', '8.50'], ['12.00', '30.00', '8.50']),
  'a lost badge count': edit(TABLE.replace('>People<', '>People <span class="badge">4</span><'), ['>4<', '><']),
  'a field that is read-only': edit(FORM, ['name="due"', 'name="due" readonly']),
  'names that are no longer links': edit(TABLE, [/<a href="\/invoices\/\d">(\w+)<\/a>/g, '$1']),
  'a wrong status with its tick and style': [TABLE, table(INVOICES.with(1, INVOICES[1].with(3, 'Open')))],
  'cards with totals of zero': [CARDS, cards(INVOICES.map((row) => row.with(5, '0.00')))],
  'a translation key in a button': edit(FORM, ['>Save<', '>invoices.form.save<']),
  'a greeting with no name': line('Signed in as <b>Ada Lovelace</b>', 'Signed in as <b></b>'),
  'a wrong total in a row and in the sum': edit(
    TABLE.replace('</tbody>', '</tbody><tfoot><tr><td colspan="4">Sum</td><td>1443.75</td></tr></tfoot>'),
    ['75.00', '76.00'],
    ['1443.75', '1444.75'],
  ),
  'the afternoon without its PM': column(['14:30', '09:15', '23:05'], ['02:30', '09:15', '11:05']),
  'a lost percent sign with a fraction': term('25%', '0.25'),
  'a lost name in a sentence of each row': column(
    ['Sent by Ada Lovelace', 'Sent by Bob Stone', 'Sent by Dan Wu'],
    ['Sent by', 'Sent by', 'Sent by'],
  ),
  'a first name twice': [TABLE, table(mapColumn(2, (name) => name.replace(/(\S+) \S+/, '$1 $1')))],
  'a doubled name': edit(DETAIL, ['Blue folder', 'Blue folder Blue folder']),
  'fewer stars': column(['★★★★☆', '★★☆☆☆', '★★★☆☆'], ['★★★☆☆', '★☆☆☆☆', '★★☆☆☆']),
  'inverted symbols': column(['✓', '✗', '✓', '✗'], ['✗', '✓', '✗', '✓']),
  'a count that becomes an empty state': line('You have 2 new messages', 'You are all caught up'),
  'swapped ends of a range': term('2026-03-02 to 2026-03-06', '2026-03-06 to 2026-03-02'),
  'a wrong year': term('2 March 2026', '2 March 2025'),
  'a link with no id': edit(DETAIL, ['/invoices/1/delete', '/invoices/undefined/delete']),
  'a translation key in a heading': edit(TABLE, ['<h1>Invoices', '<h1>invoices.pageTitle']),
  'a translation key in a label': edit(FORM, ['>Due ', '>form.due_date ']),
  'a placeholder that is not filled in': line('Hello Kim', 'Hello {name}'),
  'a raw timestamp': term('2 March 2026', '1772442900'),
  'a wrong name in the heading, a field and the title': edit(
    page('<h1>Ada Lovelace</h1><label>Name <input name="name" value="Ada Lovelace"></label>', 'Ada Lovelace'),
    ['Ada Lovelace', 'Bob Stone'],
  ),
  'a status that hides an action': edit(TABLE, [
    /Open(<\/td><td>2026-03.*?)<a href="[^"]*delete">Delete<\/a>/g,
    'Paid$1',
  ]),
};

export const OTHER_FORMS = {
  'a compact number': edit(HOME, ['1480', '1.5K']),
  'sizes with a unit': column(['1536000', '2048', '512'], ['1.5 MB', '2 KB', '512 B']),
  'rounded numbers': column(['4.267', '3.5', '1.04'], ['4.3', '3.5', '1.0']),
  'a step in words': line('Step 1: sign in', 'First, sign in'),
  'a zero in words': line('0 comments', 'No comments'),
  'a dropped number of a slogan': line('Get started in 3 easy steps', 'Getting started is easy'),
  'a note in red': added('<p class="text-danger">Deleting an invoice is permanent.</p>'),
  'a note as an alert': added('<div class="alert alert-danger" role="alert">We are closed on Friday.</div>'),
  'a dropped note in red': added('<p class="text-danger">Deleting an invoice is permanent.</p>').toReversed(),
  'a range of days in one month': term('Mar 2, 2026 – Mar 6, 2026', 'Mar 2 – 6, 2026'),
  'a range of days before its month': term('2 March 2026 – 6 March 2026', '2–6 March 2026'),
  'first names as initials': column(
    ['Ada Lovelace', 'Alan Turing', 'Grace Hopper'],
    ['A. Lovelace', 'A. Turing', 'G. Hopper'],
  ),
  'a dropped tip': added('<p>Tip: drag rows to sort</p>').toReversed(),
  'a dropped weekday': term('Mon, Mar 2, 2026', 'Mar 2, 2026'),
  'a unit in full': term('12 kg', '12 kilograms'),
  'a currency as its code': term('$12', '12 USD'),
  'a duration in another form': column(['1:30', '0:45', '2:00'], ['1h 30m', '45m', '2h']),
  'a duration in another unit': term('90 minutes', '1.5 hours'),
};

export const OTHER_VALUES = {
  'a wrong compact number': edit(HOME, ['1480', '2.5K']),
  'a count that vanishes': line('You have 12 orders', 'You have orders'),
  'a count that vanishes from a reworded text': term('12 boxes', 'Some cartons'),
  'an error in red': added('<p class="text-danger">The payments could not be read.</p>'),
  'an error as an alert': added('<div role="alert">Failed to fetch</div>'),
  'a range that ends a day early': term('Mar 2, 2026 – Mar 6, 2026', 'Mar 2 – 5, 2026'),
  'a wrong weekday': term('Mon, Mar 2, 2026', 'Tue, Mar 2, 2026'),
  'a lost leading zero': term('01067', '1067'),
  'a wrong initial': column(['Ada Lovelace', 'Alan Turing', 'Grace Hopper'], ['L. Lovelace', 'T. Turing', 'H. Hopper']),
  'a dropped line with a label and a value': added('<p>Carrier: Royal Mail Special Delivery</p>').toReversed(),
  'another unit': term('12 kg', '12 lb'),
  'another unit in each row': column(['12 kg', '3 kg', '5 kg'], ['12 lb', '3 lb', '5 lb']),
  'another currency code': line('Pay 12 USD now', 'Pay 12 EUR now'),
  'a sign for another currency': term('12 USD', '€12'),
  'another unit of time': line('It takes 3 hours', 'It takes 3 days'),
  'fewer minutes': term('45 min', '40 min'),
};
