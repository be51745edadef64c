import type { Page } from 'playwright-core';
import type { Case } from '../../app.ts';
import { clickAndLoad, open, submit, textOf } from '../reading.ts';

const ADMIN = 'django/contrib/admin';
const TICKETS = '/admin/desk/ticket/';
const ARTICLES = '/admin/support/article/';
const rows = textOf('#result_list tbody tr');
const main = textOf('main');
const body = textOf('body');

/** Clicks each selector in turn, and reads the page at which that ends. */
function afterClicks(selectors: string[], read: (page: Page) => Promise<string>) {
  return async (page: Page) => {
    for (const selector of selectors) await clickAndLoad(page, selector);
    return read(page);
  };
}

function afterSubmit(fields: Record<string, string>, button: string, read: (page: Page) => Promise<string>) {
  return async (page: Page) => {
    await submit(page, fields, button);
    return read(page);
  };
}

const list: Omit<Case, 'kind'>[] = [
  {
    id: 'times-in-utc',
    what: "The admin's lists show times in UTC.",
    needs: 'page',
    edits: [
      {
        file: `${ADMIN}/utils.py`,
        find: 'models.DateTimeField):\n        return formats.localize(timezone.template_localtime(value))',
        replace: 'models.DateTimeField):\n        return formats.localize(value)',
      },
    ],
    shows: { as: 'admin', path: TICKETS, read: rows },
  },
  {
    id: 'workload-counts-closed',
    what: 'The workload report counts closed tickets too.',
    needs: 'page',
    edits: [
      { file: 'desk/stats.py', find: 'filter(status="open", priority=value)', replace: 'filter(priority=value)' },
    ],
    shows: { as: 'agent', path: '/reports/', read: main },
  },
  {
    id: 'drafts-listed',
    what: 'Visitors see drafts in the list of help articles.',
    needs: 'page',
    edits: [{ file: 'support/views.py', find: '.filter(is_draft=False).select_related', replace: '.select_related' }],
    shows: { path: '/help/', read: main },
  },
  {
    id: 'titles-unescaped',
    what: "Markup in a ticket's title is no longer escaped in lists.",
    needs: 'page',
    edits: [
      { file: 'desk/templates/desk/_table.html', find: '{{ ticket.title }}', replace: '{{ ticket.title|safe }}' },
    ],
    shows: { as: 'agent', path: '/tickets/', read: main },
  },
  {
    id: 'one-choice-selected',
    what: 'A field with several stored choices shows only the first as chosen.',
    needs: 'page',
    edits: [
      {
        file: 'django/forms/widgets.py',
        find: '(not has_selected or self.allow_multiple_selected)',
        replace: '(not has_selected)',
      },
    ],
    shows: { as: 'admin', path: '/admin/auth/group/1/change/', read: textOf('#id_permissions_to option') },
  },
  {
    id: 'page-two-skips-a-row',
    what: 'Each page after the first starts one row late, so a row is on no page.',
    needs: 'linked page',
    edits: [
      {
        file: 'django/core/paginator.py',
        find: 'number = self.validate_number(number)\n        bottom = (number - 1) * self.per_page',
        replace: 'number = self.validate_number(number)\n        bottom = (number - 1) * (self.per_page + 1)',
      },
    ],
    shows: { path: '/help/', read: afterClicks(['a:text-is("Next")'], main) },
  },
  {
    id: 'computed-columns-unsorted',
    what: "The admin's sort links do nothing for computed columns.",
    needs: 'linked page',
    edits: [
      {
        file: `${ADMIN}/views/main.py`,
        find: 'return getattr(attr, "admin_order_field", None)',
        replace: 'return getattr(attr, "ordering", None)',
      },
    ],
    shows: { as: 'admin', path: TICKETS, read: afterClicks(['th.column-minutes .text a'], rows) },
  },
  {
    id: 'view-on-site-not-found',
    what: 'The link "View on site" leads to a 404.',
    needs: 'following a link',
    edits: [
      {
        file: 'django/contrib/contenttypes/views.py',
        find: 'ContentType.objects.get(pk=content_type_id)',
        replace: 'ContentType.objects.get(model=content_type_id)',
      },
    ],
    shows: { as: 'admin', path: `${ARTICLES}1/change/`, read: afterClicks(['a.viewsitelink'], body) },
  },
  {
    id: 'sign-out-crashes',
    what: 'Signing out answers 500.',
    needs: 'following a link',
    edits: [{ file: 'settings.py', find: 'LOGOUT_REDIRECT_URL = "articles"', replace: 'LOGOUT_REDIRECT_URL = "help"' }],
    shows: { as: 'customer', path: '/', read: afterClicks(['nav button'], body) },
  },
  {
    id: 'select-all-does-nothing',
    what: "The box at the top of an admin list no longer selects the page's rows.",
    needs: 'control',
    edits: [
      { file: `${ADMIN}/static/admin/js/actions.js`, find: 'el.checked = checked;', replace: 'el.selected = checked;' },
    ],
    shows: {
      as: 'admin',
      path: TICKETS,
      async read(page) {
        await page.locator('#action-toggle').click();
        return textOf('.action-counter')(page);
      },
    },
  },
  {
    id: 'status-filter-inert',
    what: 'Choosing a status no longer filters the tickets.',
    needs: 'control',
    edits: [{ file: 'desk/static/desk/app.js', find: 'select[data-autosubmit]', replace: 'select[data-auto-submit]' }],
    shows: {
      as: 'customer',
      path: '/tickets/',
      async read(page) {
        const loaded = page.waitForEvent('load', { timeout: 5000 }).catch(() => {});
        await page.locator('#status').selectOption('closed');
        await loaded;
        return textOf('table')(page);
      },
    },
  },
  {
    id: 'requester-not-searched',
    what: "The admin's ticket search no longer looks at the requester.",
    needs: 'search',
    edits: [{ file: 'support/admin.py', find: '"description", "requester__username"]', replace: '"description"]' }],
    shows: { as: 'agent', path: TICKETS, read: afterSubmit({ '#searchbar': 'erin' }, '[value=Search]', rows) },
  },
  {
    id: 'search-needs-both',
    what: 'The help search finds a word only if it is in both the title and the text.',
    needs: 'search',
    edits: [{ file: 'support/views.py', find: 'words) | Q(', replace: 'words), Q(' }],
    shows: { path: '/help/', read: afterSubmit({ '#q': 'headset' }, 'main button', main) },
  },
  {
    id: 'report-open-to-customers',
    what: 'Customers can open the workload report.',
    needs: 'second role',
    edits: [{ file: 'desk/views.py', find: '@agent_required\ndef reports', replace: '@login_required\ndef reports' }],
    shows: { as: 'customer', path: '/reports/', read: main },
  },
  {
    id: 'labels-not-saved',
    what: 'A new ticket loses its labels.',
    needs: 'submit',
    edits: [
      {
        file: 'desk/views.py',
        find: 'return redirect(form.save())',
        replace: 'ticket = form.save(commit=False)\n        ticket.save()\n        return redirect(ticket)',
      },
    ],
    shows: {
      as: 'customer',
      path: '/tickets/new/',
      async read(page) {
        await page.locator('#id_labels').selectOption({ label: 'refund' });
        await submit(page, { '#id_title': 'Lost parcel', '#id_description': 'It never came.' }, 'main button');
        return main(page);
      },
    },
  },
  {
    id: 'inlines-not-saved',
    what: 'Changes to the inline rows of an existing record are not saved.',
    needs: 'submit',
    edits: [
      {
        file: `${ADMIN}/options.py`,
        find: '        formset.save()\n',
        replace: '        formset.save(commit=not change)\n',
      },
    ],
    shows: {
      as: 'admin',
      path: `${TICKETS}64/change/`,
      async read(page) {
        await page.locator('.dynamic-follow_ups .field-text input').last().fill('Called the customer');
        await clickAndLoad(page, '[name=_save]');
        await open(page, '/tickets/64/');
        return textOf('main ul')(page);
      },
    },
  },
  {
    id: 'reply-has-wrong-author',
    what: "An agent's reply is stored under the customer's name.",
    needs: 'submit',
    edits: [{ file: 'desk/views.py', find: '= ticket, request.user', replace: '= ticket, ticket.requester' }],
    shows: {
      as: 'agent',
      path: '/tickets/64/',
      read: afterSubmit({ '#id_body': 'Fixed.' }, 'button:text("Send reply")', textOf('article strong')),
    },
  },
  {
    id: 'email-not-saved',
    what: 'The settings say that they are saved, but the email address is not.',
    needs: 'submit',
    edits: [
      {
        file: 'desk/views.py',
        find: 'form.save()\n        messages.success(request, "Settings saved.")',
        replace:
          'form.instance.save(update_fields=["first_name", "last_name"])\n        messages.success(request, "Settings saved.")',
      },
    ],
    shows: {
      as: 'customer',
      path: '/settings/',
      read: afterSubmit({ '#id_email': 'new@example.test' }, 'main button', (page) => page.inputValue('#id_email')),
    },
  },
  {
    id: 'saved-times-shift',
    what: 'Saving a record moves its times by the offset from UTC.',
    needs: 'submit',
    edits: [
      {
        file: 'django/forms/utils.py',
        find: 'return timezone.make_aware(value, current_timezone)',
        replace: 'return timezone.make_aware(value, timezone.get_fixed_timezone(0))',
      },
    ],
    shows: { as: 'admin', path: `${ARTICLES}1/change/`, read: afterClicks(['[name=_save]'], rows) },
  },
  {
    id: 'adding-a-label-crashes',
    what: 'Adding a label answers 500.',
    needs: 'submit',
    edits: [{ file: 'desk/views.py', find: 'redirect("labels")', replace: 'redirect("label-list")' }],
    shows: { as: 'agent', path: '/labels/', read: afterSubmit({ '#id_name': 'urgent' }, 'main button', body) },
  },
  {
    id: 'bulk-delete-takes-one',
    what: 'Deleting several selected rows deletes only the first.',
    needs: 'delete',
    edits: [{ file: `${ADMIN}/options.py`, find: 'queryset.delete()', replace: 'queryset.first().delete()' }],
    shows: {
      as: 'admin',
      path: ARTICLES,
      async read(page) {
        for (const index of [0, 1]) await page.locator('.action-select').nth(index).check();
        await page.locator('[name=action]').selectOption('delete_selected');
        return afterClicks(['[name=index]', '#content [type=submit]'], rows)(page);
      },
    },
  },
  {
    id: 'ticket-not-deleted',
    what: 'Deleting a ticket says that it worked, and the ticket stays.',
    needs: 'delete',
    edits: [
      {
        file: 'desk/views.py',
        find: 'get_ticket(request, pk).delete()',
        replace: 'get_ticket(request, pk).comments.all().delete()',
      },
    ],
    shows: {
      as: 'agent',
      path: '/tickets/64/',
      read(page) {
        page.once('dialog', (dialog) => dialog.accept());
        return afterClicks(['button:text("Delete ticket")'], main)(page);
      },
    },
  },
  {
    id: 'unequal-passwords',
    what: 'Two different passwords are accepted for a new user.',
    needs: 'invalid input',
    edits: [
      {
        file: 'django/contrib/auth/forms.py',
        find: 'password2 = self.cleaned_data.get(password2_field_name)\n\n        if password1 and password2',
        replace: 'password2 = self.cleaned_data.get(password1_field_name)\n\n        if password1 and password2',
      },
    ],
    shows: {
      as: 'admin',
      path: '/admin/auth/user/add/',
      read: afterSubmit(
        { '#id_username': 'ivan', '#id_password1': 'first-pass-1', '#id_password2': 'other-pass-2' },
        '[name=_save]',
        textOf('#content h1'),
      ),
    },
  },
  {
    id: 'blank-text-accepted',
    what: 'A required field accepts nothing but spaces.',
    needs: 'invalid input',
    edits: [
      { file: 'django/forms/fields.py', find: 'min_length=None, strip=True', replace: 'min_length=None, strip=False' },
    ],
    shows: { as: 'agent', path: '/labels/', read: afterSubmit({ '#id_name': '  ' }, 'main button', main) },
  },
];

export const faults: Case[] = list.map((one) => ({ ...one, kind: 'fault' }));
