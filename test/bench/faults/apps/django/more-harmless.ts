import type { Case } from '../../app.ts';
import { textOf } from '../reading.ts';

const DESK = 'desk/templates/desk';
const ARTICLES = 'support/templates/support/article_list.html';
const main = textOf('main');

const changes: Omit<Case, 'kind'>[] = [
  {
    id: 'ticket-facts-listed',
    what: "A ticket's status, priority and requester are a labelled list instead of one line.",
    edits: [
      {
        file: `${DESK}/ticket.html`,
        find: '<p>\n  {{ ticket.get_status_display }} · {{ ticket.get_priority_display }} priority · from {{ ticket.requester }}\n',
        replace: `<dl style="display: grid; grid-template-columns: max-content auto; gap: 0.25rem 1rem">
  <dt>Status</dt><dd>{{ ticket.get_status_display }}</dd>
  <dt>Priority</dt><dd>{{ ticket.get_priority_display }}</dd>
  <dt>Requester</dt><dd>{{ ticket.requester }}</dd>
</dl>
<p>
`,
      },
    ],
    shows: { as: 'agent', path: '/tickets/64/', read: main },
  },
  {
    id: 'ticket-numbers-shown',
    what: "A ticket's number stands before its title, in the lists and on its page.",
    edits: [
      { file: `${DESK}/_table.html`, find: '{{ ticket.title }}', replace: '#{{ ticket.pk }} {{ ticket.title }}' },
      {
        file: `${DESK}/ticket.html`,
        find: '<h1>{{ ticket.title }}</h1>',
        replace: '<h1><span style="color: #667">#{{ ticket.pk }}</span> {{ ticket.title }}</h1>',
      },
    ],
    shows: { as: 'customer', path: '/tickets/', read: main },
  },
  {
    id: 'ticket-fieldsets',
    what: 'The admin\'s form for a ticket groups its fields under "Request" and "Triage".',
    edits: [
      {
        file: 'support/admin.py',
        find: '    readonly_fields = ["created"]\n',
        replace: `    readonly_fields = ["created"]
    fieldsets = [
        ("Request", {"fields": ["title", "description", ("requester", "created")]}),
        ("Triage", {"fields": [("status", "priority"), "labels"]}),
    ]
`,
      },
    ],
    shows: { as: 'admin', path: '/admin/desk/ticket/64/change/', read: textOf('#ticket_form h2') },
  },
  {
    id: 'new-ticket-hints',
    what: 'The form for a new ticket explains three of its fields, and suggests the help articles first.',
    edits: [
      {
        file: 'desk/forms.py',
        find: '        model = Ticket\n',
        replace: `        model = Ticket
        help_texts = {
            "title": "One line, up to 120 characters.",
            "description": "What did you do, and what did you expect to happen?",
            "labels": "Optional. Hold Ctrl to choose several.",
        }
`,
      },
      {
        file: `${DESK}/form.html`,
        find: '<h1>{{ heading }}</h1>\n',
        replace: `<h1>{{ heading }}</h1>
{% if request.resolver_match.url_name == "ticket-new" %}<p>The <a href="{% url 'articles' %}">help articles</a> may have the answer already.</p>{% endif %}
`,
      },
    ],
    shows: { as: 'customer', path: '/tickets/new/', read: main },
  },
  {
    id: 'article-pager-reworded',
    what: 'The list of help articles says which of them it shows, and pages with "Newer" and "Older".',
    edits: [
      {
        file: ARTICLES,
        find: '<p>{{ paginator.count }} article',
        replace:
          '<p>{% if is_paginated %}Showing {{ page_obj.start_index }}–{{ page_obj.end_index }} of {% endif %}{{ paginator.count }} article',
      },
      { file: ARTICLES, find: '>Previous</a>', replace: ' rel="prev">← Newer</a>' },
      { file: ARTICLES, find: '>Next</a>', replace: ' rel="next">Older →</a>' },
    ],
    shows: { path: '/help/', read: main },
  },
];

export const moreHarmless: Case[] = changes.map((change) => ({ ...change, kind: 'harmless' }));
