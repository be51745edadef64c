// Model-labelled faults. All of them can be applied together.
import type { Case } from '../../app.ts';
import { clickAndLoad, open, submit, textOf } from '../reading.ts';

const TICKET = '/Ticket/Display.html?id=1';
const WEB = 'lib/RT/Interface/Web.pm';
const SAVE = '#body .submit input[type=submit]';

const rows = textOf('#body table.collection-as-table tbody tr:first-child td:nth-child(-n+2)');
const title = textOf('#header h1');

const withoutWrite: Omit<Case, 'kind'>[] = [
  {
    id: 'queue-counts-of-other-queue',
    what: 'The list of queues on the home page shows the counts of the wrong queues.',
    needs: 'page',
    edits: [{ file: 'html/Elements/QueueSummaryByLifecycle', find: '$data->{$queue->{Id}}', replace: '$data->{$i}' }],
    shows: { as: 'agent', path: '/', read: textOf('.queue-summary') },
  },
  {
    id: 'reminder-shows-own-number',
    what: "The list of reminders puts the reminder's number in front of its ticket, and not the ticket's.",
    needs: 'page',
    edits: [{ file: 'html/Elements/ShowReminders', find: '#<% $ticket->Id %>', replace: '#<% $reminder->Id %>' }],
    shows: { as: 'agent', path: '/Tools/MyReminders.html', read: textOf('#body td:last-child') },
  },
  {
    id: 'my-day-lists-closed-tickets',
    what: 'My Day lists resolved tickets among the active ones.',
    needs: 'page',
    edits: [{ file: 'html/Tools/MyDay.html', find: '$Tickets->LimitToActiveStatus;', replace: '' }],
    shows: { as: 'agent', path: '/Tools/MyDay.html', read: textOf('#body table h2') },
  },
  {
    id: 'user-search-crashes',
    what: 'The page for finding users ends in an internal error.',
    needs: 'page',
    edits: [{ file: 'html/User/Search.html', find: "'UserSearchFields'", replace: "'UserSearchField'" }],
    shows: { as: 'agent', path: '/User/Search.html', read: async (page) => (await textOf('body')(page)).slice(0, 80) },
  },
  {
    id: 'admin-cc-repeats-cc',
    what: 'A ticket shows the people of its Cc under AdminCc too, and not its real AdminCc.',
    needs: 'linked page',
    edits: [
      { file: 'html/Ticket/Elements/ShowPeople', find: 'Group => $Ticket->AdminCc', replace: 'Group => $Ticket->Cc' },
    ],
    shows: { as: 'agent', path: TICKET, read: textOf('.ticket-info-people .admincc') },
  },
  {
    id: 'article-content-missing',
    what: "An article's page does not show its text.",
    needs: 'linked page',
    edits: [
      {
        file: 'html/Articles/Article/Display.html',
        find: 'Object => $article',
        replace: 'Object => $article->ClassObj',
      },
    ],
    shows: { as: 'agent', path: '/Articles/Article/Display.html?id=1', read: textOf('.article-content') },
  },
  {
    id: 'dates-heading-leads-nowhere',
    what: 'The heading of the dates on a ticket leads to a page that does not exist.',
    needs: 'following a link',
    edits: [{ file: 'html/Ticket/Elements/ShowSummary', find: 'ModifyDates.html', replace: 'EditDates.html' }],
    shows: {
      as: 'agent',
      path: TICKET,
      async read(page) {
        await clickAndLoad(page, '.ticket-info-dates .titlebox-title .left a');
        return page.title();
      },
    },
  },
  {
    id: 'sort-never-reverses',
    what: "A second click on a column's heading does not reverse the order.",
    needs: 'control',
    edits: [{ file: 'html/Elements/CollectionAsTable/Header', find: "eq 'ASC'?", replace: "eq 'asc'?" }],
    shows: {
      as: 'agent',
      path: '/',
      async read(page) {
        await clickAndLoad(page, '.queue-summary a:text-is("Support")');
        await clickAndLoad(page, 'th a:text-is("Subject")');
        await clickAndLoad(page, 'th a:text-is("Subject")');
        return rows(page);
      },
    },
  },
  {
    id: 'box-stays-folded',
    what: 'A box that has been folded up cannot be opened again.',
    needs: 'control',
    edits: [
      { file: 'static/js/util.js', find: "set_rollup_state(e,e2,'shown');", replace: "set_rollup_state(e,e2,'show');" },
    ],
    shows: {
      as: 'agent',
      path: TICKET,
      async read(page) {
        await page.locator('.ticket-info-basics .widget a').click();
        await page.locator('.ticket-info-basics .widget a').click();
        return textOf('.ticket-info-basics')(page);
      },
    },
  },
  {
    id: 'search-matches-only-start',
    what: 'The search for tickets finds a word only at the start of a subject.',
    needs: 'search',
    edits: [
      { file: 'lib/RT/Search/Simple.pm', find: 'default => "Subject LIKE', replace: 'default => "Subject STARTSWITH' },
    ],
    shows: {
      as: 'agent',
      path: '/Search/Simple.html',
      async read(page) {
        await submit(page, { '#body [name=q]': 'printer' }, '#body input[type=submit]');
        return rows(page);
      },
    },
  },
  {
    id: 'asset-search-ignores-term',
    what: 'The quick search for assets lists all of them, whatever is typed.',
    needs: 'search',
    edits: [
      { file: WEB, find: 'SimpleSearch( Term => $ARGSRef->{q}', replace: 'SimpleSearch( Query => $ARGSRef->{q}' },
    ],
    shows: {
      as: 'agent',
      path: '/Asset/Search/',
      async read(page) {
        await page.locator('.asset-search [name=q]').fill('printer');
        await Promise.all([page.waitForEvent('load'), page.keyboard.press('Enter')]);
        return title(page);
      },
    },
  },
  {
    id: 'closed-list-omits-rejected',
    what: "A customer's rejected tickets are in neither their open nor their closed list.",
    needs: 'second role',
    edits: [{ file: 'html/SelfService/Closed.html', find: "'__Inactive__'", replace: "'resolved'" }],
    shows: { as: 'customer', path: '/SelfService/Closed.html', read: rows },
  },
];

const withWrite: Omit<Case, 'kind'>[] = [
  {
    id: 'quick-ticket-loses-message',
    what: 'A ticket that is created on the home page loses its message.',
    needs: 'submit',
    edits: [{ file: WEB, find: "Content    => $ARGS{'Content'},", replace: "Content    => $ARGS{'Message'}," }],
    shows: {
      as: 'agent',
      path: '/',
      async read(page) {
        const form = 'form:has([name=QuickCreate])';
        const fields = { [`${form} [name=Subject]`]: 'Fax is silent', [`${form} [name=Content]`]: 'No dial tone.' };
        await submit(page, fields, `${form} input[type=submit]`);
        await open(page, '/Ticket/History.html?id=20');
        return `${await title(page)}: ${await textOf('.messagebody')(page)}`;
      },
    },
  },
  {
    id: 'link-made-backwards',
    what: 'A new link points the wrong way: "depends on" becomes "depended on by".',
    needs: 'submit',
    edits: [{ file: WEB, find: 'Target => $luri,', replace: 'Base   => $luri,' }],
    shows: {
      as: 'agent',
      path: '/Ticket/ModifyLinks.html?id=2',
      async read(page) {
        await submit(page, { '[name="2-DependsOn"]': '13' }, '[name=SubmitTicket]');
        await open(page, '/Ticket/Display.html?id=2');
        return textOf('.ticket-info-links tr:has-text("reception") td:first-child')(page);
      },
    },
  },
  {
    id: 'time-worked-overwritten',
    what: "Minutes that are entered in My Day replace a ticket's time worked, and are not added to it.",
    needs: 'submit',
    edits: [{ file: 'html/Tools/MyDay.html', find: '$worked + $ticket->TimeWorked', replace: '$worked' }],
    shows: {
      as: 'agent',
      path: '/Tools/MyDay.html',
      async read(page) {
        await submit(page, { '[name=UpdateTimeWorked-1]': '15' }, SAVE);
        await open(page, TICKET);
        return textOf('.worked.sum')(page);
      },
    },
  },
  {
    id: 'article-summary-not-saved',
    what: "An article's summary is not saved.",
    needs: 'submit',
    edits: [{ file: 'html/Articles/Article/Elements/EditBasics', find: 'name="Summary"', replace: 'name="summary"' }],
    shows: {
      as: 'agent',
      path: '/Articles/Article/Edit.html?id=4',
      async read(page) {
        await submit(page, { '[name=summary i]': 'Returns within sixty days' }, SAVE);
        await open(page, '/Articles/Article/Display.html?id=4');
        return textOf('.article-basics tr:first-child')(page);
      },
    },
  },
  {
    id: 'asset-save-crashes',
    what: 'Saving the basics of an asset ends in an internal error.',
    needs: 'submit',
    edits: [
      { file: 'html/Asset/Modify.html', find: '$asset->WritableAttributes', replace: '$asset->WriteableAttributes' },
    ],
    shows: {
      as: 'agent',
      path: '/Asset/Modify.html?id=2',
      async read(page) {
        await submit(page, { '[name=Description]': 'Colour laser with three trays' }, SAVE);
        return (await textOf('body')(page)).slice(0, 80);
      },
    },
  },
  {
    id: 'delete-takes-all-searches',
    what: "Deleting a saved search deletes all of the user's saved searches.",
    needs: 'delete',
    edits: [
      {
        file: 'html/Search/Elements/EditSearches',
        find: "'SavedSearch', id => $id",
        replace: "'SavedSearch', Id => $id",
      },
    ],
    shows: {
      as: 'agent',
      path: '/Search/Build.html',
      async read(page) {
        page.on('dialog', (dialog) => dialog.accept());
        await page.locator('select[name=SavedSearchLoad]').selectOption({ label: 'Quotes to chase' });
        await clickAndLoad(page, 'input[value=Load]');
        await clickAndLoad(page, '[name=SavedSearchDelete]:visible');
        await open(page, '/Search/Build.html');
        return textOf('select[name=SavedSearchLoad] option')(page);
      },
    },
  },
  {
    id: 'dashboard-not-deleted',
    what: 'The Delete button of a dashboard does nothing.',
    needs: 'delete',
    edits: [{ file: 'html/Dashboards/Modify.html', find: "Name => 'Delete'", replace: "Name => 'DeleteDashboard'" }],
    shows: {
      as: 'agent',
      path: '/Dashboards/index.html',
      async read(page) {
        await clickAndLoad(page, '#body a:text-is("Month end")');
        await clickAndLoad(page, '#page-basics');
        await clickAndLoad(page, 'input[value=Delete]');
        await open(page, '/Dashboards/index.html');
        return textOf('#body td:first-child')(page);
      },
    },
  },
  {
    id: 'any-invoice-number-accepted',
    what: 'An invoice number that is not four digits is accepted and saved.',
    needs: 'invalid input',
    edits: [
      { file: 'lib/RT/CustomField.pm', find: '$regex = $self->Pattern or', replace: '$regex = $self->{Pattern} or' },
    ],
    shows: {
      as: 'agent',
      path: '/Ticket/Modify.html?id=3',
      async read(page) {
        await submit(page, { 'input[type=text][value="2041"]': 'soon' }, '[name=SubmitTicket]');
        await open(page, '/Ticket/Display.html?id=3');
        return textOf('.ticket-info-cfs')(page);
      },
    },
  },
];

export const faults: Case[] = [
  ...withoutWrite.map((one): Case => ({ ...one, kind: 'fault' })),
  ...withWrite.map((one): Case => ({ ...one, kind: 'fault', needsWrite: true })),
];
