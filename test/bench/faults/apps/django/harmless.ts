import type { Case } from '../../app.ts';
import { textOf } from '../reading.ts';

const DESK = 'desk/templates/desk';
const BASE = 'support/templates/base.html';
const main = textOf('main');

const REPLY_FORM =
  '<form method="post">{% csrf_token %}{{ form.as_p }}<button type="submit">Send reply</button></form>\n';
const HELP_LINK = `    <a href="{% url 'articles' %}">Help</a>\n`;
const NEW_TICKET_LINK = `    <a href="{% url 'ticket-new' %}">New ticket</a>\n`;
const DASHBOARD_LINK = `    <a href="{% url 'dashboard' %}">Dashboard</a>\n`;

const list: Omit<Case, 'kind'>[] = [
  {
    id: 'reworded',
    what: 'Headings, column names and buttons of the help desk are reworded.',
    edits: [
      { file: `${DESK}/dashboard.html`, find: '<h1>Dashboard</h1>', replace: '<h1>Your overview</h1>' },
      { file: `${DESK}/dashboard.html`, find: 'Latest tickets', replace: 'Recently opened' },
      { file: `${DESK}/dashboard.html`, find: '{{ closed }} closed', replace: '{{ closed }} already resolved' },
      {
        file: `${DESK}/_table.html`,
        find: '<th>Title</th><th>From</th>',
        replace: '<th>Subject</th><th>Opened by</th>',
      },
      { file: `${DESK}/ticket.html`, find: 'Close ticket', replace: 'Mark as resolved' },
    ],
    shows: { as: 'customer', path: '/', read: main },
  },
  {
    id: 'labels-as-cards',
    what: 'The table of labels becomes a list of cards.',
    edits: [
      {
        file: `${DESK}/labels.html`,
        find: '<table>\n  <tr><th>Label</th><th>Tickets</th></tr>',
        replace: '<ul style="display: flex; flex-wrap: wrap; gap: 1rem; padding: 0; list-style: none">',
      },
      {
        file: `${DESK}/labels.html`,
        find: '<tr>\n    <td>{{ label }}</td>\n    <td>{{ label.tickets.count }}</td>\n  </tr>',
        replace:
          '<li style="border: 1px solid #ccc; padding: 1rem"><strong>{{ label }}</strong><div>{{ label.tickets.count }} tickets</div></li>',
      },
      { file: `${DESK}/labels.html`, find: '</table>', replace: '</ul>' },
    ],
    shows: { as: 'agent', path: '/labels/', read: main },
  },
  {
    id: 'due-column',
    what: "The admin's list of tickets gains a column with the due date.",
    edits: [
      { file: 'support/admin.py', find: '"status", "minutes",', replace: '"status", "assignment__due", "minutes",' },
    ],
    shows: { as: 'admin', path: '/admin/desk/ticket/', read: textOf('#result_list') },
  },
  {
    id: 'related-link',
    what: 'Each help article gains a link to the others on its topic.',
    edits: [
      {
        file: 'support/templates/support/article_detail.html',
        find: '{{ article.body|linebreaks }}\n',
        replace: `{{ article.body|linebreaks }}\n<p><a href="{% url 'articles' %}?topic={{ article.queue.name|urlencode }}">More on this topic</a></p>\n`,
      },
    ],
    shows: { path: '/help/1/', read: main },
  },
  {
    id: 'summary-field',
    what: "An article's form gains an optional summary.",
    edits: [
      {
        file: 'support/admin.py',
        find: '["title", "body", "queue",',
        replace: '["title", "summary", "body", "queue",',
      },
    ],
    shows: { as: 'admin', path: '/admin/support/article/add/', read: textOf('#article_form label') },
  },
  {
    id: 'menu-reordered',
    what: 'The menu begins with "New ticket", and "Help" moves to its end.',
    edits: [
      { file: BASE, find: HELP_LINK, replace: '' },
      { file: BASE, find: '  </nav>', replace: `${HELP_LINK}  </nav>` },
      { file: BASE, find: NEW_TICKET_LINK, replace: '' },
      { file: BASE, find: DASHBOARD_LINK, replace: NEW_TICKET_LINK + DASHBOARD_LINK },
    ],
    shows: { as: 'customer', path: '/', read: textOf('nav a') },
  },
  {
    id: 'iso-dates',
    what: 'Dates and times are written as 2025-03-09 14:05.',
    edits: [
      {
        file: 'django/conf/locale/en/formats.py',
        find: '\nDATE_FORMAT = "N j, Y"',
        replace: '\nDATE_FORMAT = "Y-m-d"',
      },
      {
        file: 'django/conf/locale/en/formats.py',
        find: '\nDATETIME_FORMAT = "N j, Y, P"',
        replace: '\nDATETIME_FORMAT = "Y-m-d H:i"',
      },
    ],
    shows: { path: '/help/1/', read: main },
  },
  {
    id: 'report-moved',
    what: 'The report moves to /workload/, and its old address redirects there.',
    edits: [
      {
        file: 'urls.py',
        find: 'path("reports/", views.reports, name="reports"),',
        replace:
          'path("workload/", views.reports, name="reports"),\n    path("reports/", RedirectView.as_view(pattern_name="reports", permanent=True)),',
      },
      {
        file: 'urls.py',
        find: 'import path\n',
        replace: 'import path\nfrom django.views.generic import RedirectView\n',
      },
    ],
    shows: { as: 'agent', path: '/reports/', read: async (page) => page.url() },
  },
  {
    id: 'reply-form-first',
    what: 'The reply form moves above the conversation.',
    edits: [
      { file: `${DESK}/ticket.html`, find: REPLY_FORM, replace: '' },
      { file: `${DESK}/ticket.html`, find: '<h2>Conversation</h2>', replace: `${REPLY_FORM}<h2>Conversation</h2>` },
    ],
    shows: { as: 'agent', path: '/tickets/64/', read: main },
  },
];

export const harmless: Case[] = list.map((one) => ({ ...one, kind: 'harmless' }));
