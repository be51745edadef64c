// Model-labelled changes that break nothing. All of them can be applied together.
import type { Case } from '../../app.ts';
import { open, submit, textOf } from '../reading.ts';

const TICKET = '/Ticket/Display.html?id=1';
const TABS = 'html/Elements/Tabs';
const QUICK_CREATE = 'html/Elements/QuickCreate';
const SUMMARY = 'html/Ticket/Elements/ShowSummary';
const QUICK_FORM = 'form:has([name=QuickCreate])';
const REQUESTORS = '<& /Ticket/Elements/ShowRequestor, Ticket => $Ticket &>';
const RIGHT_END = "% $m->callback( %ARGS, CallbackName => 'RightColumn' );";

function styleOf(selector: string, property: string): Case['shows']['read'] {
  return (page) =>
    page
      .locator(selector)
      .first()
      .evaluate((element, name) => getComputedStyle(element).getPropertyValue(name), property);
}

function attributeOf(selector: string, name: string): Case['shows']['read'] {
  return (page) => page.locator(selector).first().getAttribute(name);
}

const changes: Omit<Case, 'kind'>[] = [
  {
    id: 'ticket-tabs-reworded',
    what: 'The tab "Jumbo" of a ticket is called "Edit all", and the action "Steal" is called "Take over".',
    edits: [
      { file: TABS, find: "loc('Jumbo')", replace: "loc('Edit all')" },
      { file: TABS, find: "loc('Steal')", replace: "loc('Take over')" },
    ],
    shows: { as: 'agent', path: TICKET, read: textOf('#page-menu') },
  },
  {
    id: 'quick-form-reworded',
    what: 'The form for a ticket on the home page has a new heading, label and button text.',
    edits: [
      { file: QUICK_CREATE, find: 'Quick ticket creation', replace: 'Log a new ticket' },
      { file: QUICK_CREATE, find: '>Content<', replace: '>Message<' },
      { file: QUICK_CREATE, find: "loc('Create')", replace: "loc('Create ticket')" },
    ],
    shows: { as: 'agent', path: '/', read: textOf(QUICK_FORM) },
  },
  {
    id: 'customer-pages-reworded',
    what: "A customer's pages speak of requests and topics.",
    edits: [
      { file: 'html/SelfService/index.html', find: 'My open tickets', replace: 'Your open requests' },
      { file: 'html/SelfService/Closed.html', find: 'My closed tickets', replace: 'Your closed requests' },
      {
        file: 'html/SelfService/CreateTicketInQueue.html',
        find: 'Select a queue for your new ticket',
        replace: 'Which topic is your request about?',
      },
    ],
    shows: { as: 'customer', path: '/SelfService/', read: textOf('.titlebox-title') },
  },
  {
    id: 'buttons-restyled',
    what: 'The buttons are green and bold.',
    edits: [
      {
        file: 'static/css/rudder/forms.css',
        find: 'background: #4868b3;',
        replace: 'background: #1f7a4d;\n    font-weight: bold;',
      },
      { file: 'static/css/rudder/forms.css', find: 'background: #3D5B9D', replace: 'background: #17603c' },
    ],
    shows: { as: 'agent', path: '/', read: styleOf(`${QUICK_FORM} [type=submit]`, 'background-color') },
  },
  {
    id: 'links-restyled',
    what: 'Links are dark blue, and the field in focus is pale blue.',
    edits: [
      { file: 'static/css/rudder/base.css', find: 'color: #000;', replace: 'color: #173f8a;' },
      { file: 'static/css/rudder/base.css', find: '#ffd', replace: '#eef4ff' },
    ],
    shows: { as: 'agent', path: '/Tools/MyDay.html', read: styleOf('#body h2 a', 'color') },
  },
  {
    id: 'class-renamed',
    what: "The class of My Day's table is renamed, in the page and in the style sheets.",
    edits: [
      { file: 'html/Tools/MyDay.html', find: 'class="myday"', replace: 'class="day-log"' },
      { file: 'static/css/base/tools.css', find: 'table.myday td', replace: 'table.day-log td' },
      { file: 'static/css/rudder/misc.css', find: 'table.myday h2', replace: 'table.day-log h2' },
      { file: 'static/css/rudder/misc.css', find: 'table.myday td', replace: 'table.day-log td' },
    ],
    shows: { as: 'agent', path: '/Tools/MyDay.html', read: attributeOf('#body form table', 'class') },
  },
  {
    id: 'form-id-renamed',
    what: 'The form for a dashboard has a new id.',
    edits: [{ file: 'html/Dashboards/Modify.html', find: 'id="ModifyDashboard"', replace: 'id="dashboard-form"' }],
    shows: { as: 'agent', path: '/Dashboards/Modify.html?id=16', read: attributeOf('#body form', 'id') },
  },
  {
    id: 'optional-priority-field',
    what: 'The form for a ticket on the home page has an optional field for the priority.',
    edits: [
      {
        file: QUICK_CREATE,
        find: '</table>',
        replace: `<tr class="input-row"><td class="label"><label for="quick-priority"><&|/l&>Priority</&>:</label></td>
<td colspan="3" class="value"><input type="number" min="0" max="99" id="quick-priority" name="Priority" /></td></tr>
</table>`,
      },
      {
        file: 'lib/RT/Interface/Web.pm',
        find: "Requestors => $ARGS{'Requestors'},\n                Content",
        replace:
          "Requestors => $ARGS{'Requestors'},\n                InitialPriority => $ARGS{'Priority'} || undef,\n                Content",
      },
    ],
    shows: {
      as: 'agent',
      path: '/',
      async read(page) {
        for (const field of await page.locator('#quick-priority').all()) await field.fill('65');
        await submit(page, { [`${QUICK_FORM} [name=Subject]`]: 'Fax is silent' }, `${QUICK_FORM} [type=submit]`);
        await open(page, '/Ticket/Display.html?id=20');
        return textOf('.ticket-info-basics .priority')(page);
      },
    },
  },
  {
    id: 'queue-column-added',
    what: "A customer's lists of tickets have a column for the queue.",
    edits: [
      {
        file: 'etc/RT_Config.pm',
        find: '   Requestors,\n   Owner});',
        replace: '   QueueName,\n   Requestors,\n   Owner});',
      },
    ],
    shows: { as: 'customer', path: '/SelfService/', read: textOf('#body tr') },
  },
  {
    id: 'menu-entry-added',
    what: 'The Tools menu has an entry for the report of time worked.',
    edits: [
      {
        file: TABS,
        find: '$tools->child( my_day =>',
        replace: `$tools->child( timesheet =>
        title       => loc('Timesheet'),
        description => loc('Time worked, by person and day'),
        path        => '/Reports/TimeWorkedReport.html',
    );

    $tools->child( my_day =>`,
      },
    ],
    shows: { as: 'agent', path: '/Tools/index.html', read: textOf('#body li') },
  },
  {
    id: 'requestor-box-moved',
    what: 'The box about the requestors moves to the end of the right column of a ticket.',
    edits: [
      { file: SUMMARY, find: REQUESTORS, replace: '' },
      { file: SUMMARY, find: RIGHT_END, replace: `    ${REQUESTORS}\n${RIGHT_END}` },
    ],
    shows: { as: 'agent', path: TICKET, read: textOf('.ticket-summary .titlebox-title .left') },
  },
  {
    id: 'submit-markup-refactored',
    what: 'The row of buttons under each form is a group with a footer element, and looks the same.',
    edits: [
      {
        file: 'html/Elements/Submit',
        find: '<div class="submit"',
        replace: '<footer><div role="group" class="submit"',
      },
      { file: 'html/Elements/Submit', find: '</div>\n\n<%ARGS>', replace: '</div></footer>\n\n<%ARGS>' },
    ],
    shows: {
      as: 'agent',
      path: '/Ticket/Modify.html?id=1',
      read: (page) =>
        page
          .locator('#body .submit')
          .first()
          .evaluate((element) => element.parentElement.tagName),
    },
  },
];

export const harmless: Case[] = changes.map((one) => ({ ...one, kind: 'harmless' }));
