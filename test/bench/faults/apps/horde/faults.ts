// Model-labelled faults.
import type { Page } from 'playwright-core';
import type { Case } from '../../app.ts';
import { clickAndLoad, open, submit, textOf } from '../reading.ts';

const TASKS = '/nag/list.php';
const NEW_TASK = '/nag/task.php?actionID=add_task';
const NOTES = '/mnemo/list.php';
const CUSTOMERS = '/turba/browse.php?source=customers';
const CONTENT = '#horde-content';
const TASK_ROWS = '#tasks-body tr:visible';
const NOTE_ROWS = '#notes_body tr';
const SAVE = `${CONTENT} input.horde-default`;

const content = textOf(CONTENT);

/** The value that follows a label on a task's page. */
function detail(page: Page, label: string): Promise<string> {
  return page.locator(`.horde-label:has-text("${label}") + td`).innerText();
}

const withoutWrite: Omit<Case, 'kind'>[] = [
  {
    id: 'notes-in-reverse',
    what: 'The notes are listed from Z to A.',
    needs: 'page',
    edits: [
      {
        file: 'mnemo/list.php',
        find: "$prefs->getValue('sortdir'));",
        replace: "$prefs->getValue('sortdir') == Mnemo::SORT_ASCEND);",
      },
    ],
    shows: { as: 'manager', path: NOTES, read: textOf(NOTE_ROWS) },
  },
  {
    id: 'note-title-escaped-twice',
    what: 'The list of notes shows an ampersand as "&amp;".',
    needs: 'page',
    edits: [
      {
        file: 'mnemo/list.php',
        find: "$memo['link'] = Horde::linkTooltip(",
        replace: "$memo['desc'] = $view->h($memo['desc']);\n$memo['link'] = Horde::linkTooltip(",
      },
    ],
    shows: { as: 'manager', path: NOTES, read: textOf(NOTE_ROWS) },
  },
  {
    id: 'due-column-empty',
    what: 'The list of tasks shows no due dates.',
    needs: 'page',
    edits: [{ file: 'nag/templates/list.html.php', find: "'dateFormat' =>", replace: "'date_format' =>" }],
    shows: { as: 'manager', path: TASKS, read: textOf(TASK_ROWS) },
  },
  {
    id: 'contact-lists-hidden',
    what: 'An address book shows only its people, and no longer its contact lists.',
    needs: 'page',
    edits: [
      {
        file: 'turba/lib/View/Browse.php',
        find: "switch ($vars->get('show'))",
        replace: "switch ($vars->get('show', 'contacts'))",
      },
    ],
    shows: { as: 'manager', path: CUSTOMERS, read: textOf('#contacts tbody tr') },
  },
  {
    id: 'estimate-omits-own-time',
    what: "A task's time including its sub-tasks leaves out the time of the task itself.",
    needs: 'linked page',
    edits: [
      {
        file: 'nag/lib/Task.php',
        find: '$estimate = $this->estimate;',
        replace: '$estimate = $this->children ? 0 : $this->estimate;',
      },
    ],
    shows: {
      as: 'manager',
      path: TASKS,
      async read(page) {
        await clickAndLoad(page, 'a:text-is("Count the stock")');
        return detail(page, 'Estimated Time');
      },
    },
  },
  {
    id: 'completed-tab-shows-all',
    what: 'The tab for completed tasks shows the open ones too.',
    needs: 'linked page',
    edits: [{ file: 'nag/lib/Driver/Sql.php', find: "$query .= ' AND task_completed = 1';", replace: '' }],
    shows: {
      as: 'manager',
      path: TASKS,
      async read(page) {
        await clickAndLoad(page, `${CONTENT} a:has-text("Completed tasks")`);
        return textOf(TASK_ROWS)(page);
      },
    },
  },
  {
    id: 'note-search-link-broken',
    what: 'The menu entry that searches the notes leads to a 404.',
    needs: 'following a link',
    edits: [
      {
        file: 'mnemo/lib/Application.php',
        find: "add(Horde::url('search.php')",
        replace: "add(Horde::url('find.php')",
      },
    ],
    shows: {
      as: 'manager',
      path: NOTES,
      async read(page) {
        await clickAndLoad(page, '#horde-sidebar a:has-text("Search")');
        return page.title();
      },
    },
  },
  {
    id: 'counter-skips-spaces',
    what: "The count of a note's characters leaves out spaces once the text is touched.",
    needs: 'control',
    edits: [{ file: 'mnemo/js/memo.js', find: '/[\\r\\n]/g', replace: '/\\s/g' }],
    shows: {
      as: 'manager',
      path: '/mnemo/memo.php?actionID=add_memo',
      async read(page) {
        await page.fill('#mnemo-body', 'Call the bank');
        await page.click('#mnemo-body');
        return page.innerText('#mnemo-count');
      },
    },
  },
  {
    id: 'quick-filter-dead',
    what: 'Typing in the quick filter above the tasks no longer narrows the list.',
    needs: 'control',
    edits: [
      { file: 'nag/templates/list.html.php', find: '<tbody id="tasks-body">', replace: '<tbody id="task-rows">' },
    ],
    shows: {
      as: 'manager',
      path: TASKS,
      async read(page) {
        await page.click('#quicksearchL');
        await page.locator('#quicksearchT').pressSequentially('forklift');
        await page.waitForTimeout(1000);
        return textOf('#tasks tbody tr:visible')(page);
      },
    },
  },
  {
    id: 'task-search-minds-case',
    what: 'A search for tasks finds a word only if its capitals match.',
    needs: 'search',
    edits: [
      {
        file: 'nag/lib/Search.php',
        find: "preg_quote($this->_search, '/') . '/i'",
        replace: "preg_quote($this->_search, '/') . '/u'",
      },
    ],
    shows: {
      as: 'manager',
      path: '/nag/search.php',
      async read(page) {
        await submit(page, { '#search_pattern': 'count' }, SAVE);
        return textOf(TASK_ROWS)(page);
      },
    },
  },
  {
    id: 'private-task-shown',
    what: "A colleague sees the name and the text of someone else's private task.",
    needs: 'second role',
    edits: [
      {
        file: 'nag/lib/Task.php',
        find: "if ($this->private && $this->owner != $GLOBALS['registry']->getAuth()) {",
        replace: "if ($this->private && !$GLOBALS['registry']->getAuth()) {",
      },
    ],
    shows: { as: 'clerk', path: TASKS, read: textOf(TASK_ROWS) },
  },
];

const withWrite: Omit<Case, 'kind'>[] = [
  {
    id: 'new-task-loses-priority',
    what: 'A new task gets the middle priority, whichever one was chosen.',
    needs: 'submit',
    edits: [
      {
        file: 'nag/app/controllers/SaveTask.php',
        find: "unset($info['uid']);",
        replace: "unset($info['uid'], $info['priority']);",
      },
    ],
    shows: {
      as: 'manager',
      path: NEW_TASK,
      async read(page) {
        await page.selectOption('#priority', '1');
        await submit(page, { '#name': 'Fix the gate' }, SAVE);
        return page.innerText('#tasks-body tr:has-text("Fix the gate")');
      },
    },
  },
  {
    id: 'task-edit-wipes-assignee',
    what: 'Editing a task takes it away from the person it was assigned to.',
    needs: 'submit',
    edits: [
      {
        file: 'nag/app/controllers/SaveTask.php',
        find: "$info['tasklist'] = $info['tasklist_id'];",
        replace: "$info['tasklist'] = $info['tasklist_id'];\n$info['assignee'] = (string)$vars->get('assigned_to');",
      },
    ],
    shows: {
      as: 'manager',
      path: '/nag/task.php?actionID=modify_task&tasklist=office&task=task5',
      async read(page) {
        await submit(page, { '#name': 'Chase unpaid invoices' }, SAVE);
        await open(page, '/nag/view.php?tasklist=office&task=task5');
        return detail(page, 'Assignee');
      },
    },
  },
  {
    id: 'new-contact-loses-alias',
    what: "A new contact's alias is not saved.",
    needs: 'submit',
    edits: [
      {
        file: 'turba/lib/Form/AddContact.php',
        find: "unset($contact['__owner']);",
        replace: "unset($contact['__owner'], $contact['name'], $contact['alias']);",
      },
    ],
    shows: {
      as: 'manager',
      path: '/turba/add.php?source=customers',
      async read(page) {
        await submit(page, { '[name="object[lastname]"]': 'Whitlock', '[name="object[alias]"]': 'Whit' }, SAVE);
        return textOf(`${CONTENT} tr:has-text("Alias")`)(page);
      },
    },
  },
  {
    id: 'address-book-description-lost',
    what: "A new address book's description is lost, and two stray characters take its place.",
    needs: 'submit',
    edits: [{ file: 'turba/lib/Form/CreateAddressBook.php', find: "get('description')", replace: "get('desc')" }],
    shows: {
      as: 'manager',
      path: '/turba/addressbooks/create.php',
      async read(page) {
        await submit(page, { '#name': 'Press', '#description': 'Food writers' }, SAVE);
        return page.inputValue('#description');
      },
    },
  },
  {
    id: 'note-keeps-old-title',
    what: "After a note's first line is changed, the list still shows the old one.",
    needs: 'submit',
    edits: [
      {
        file: 'mnemo/lib/Driver/Sql.php',
        find: 'SET memo_desc = ?, memo_body = ?',
        replace: 'SET memo_desc = COALESCE(memo_desc, ?), memo_body = ?',
      },
    ],
    shows: {
      as: 'manager',
      path: '/mnemo/memo.php?actionID=modify_memo&memolist=handbook&memo=note1',
      async read(page) {
        await submit(page, { '#mnemo-body': 'Mornings\nTurn off the alarm.' }, SAVE);
        return textOf(`${NOTE_ROWS} td:nth-child(2)`)(page);
      },
    },
  },
  {
    id: 'task-list-edit-crashes',
    what: "Saving a task list's settings ends on the page for fatal errors.",
    needs: 'submit',
    edits: [
      {
        file: 'nag/lib/Nag.php',
        find: "if ($tasklist->get('issmart')) {\n            if (empty",
        replace: 'if ($tasklist->isSmart()) {\n            if (empty',
      },
    ],
    shows: {
      as: 'manager',
      path: '/nag/tasklists/edit.php?t=office',
      async read(page) {
        await submit(page, { '#name': 'Back office' }, SAVE);
        return page.title();
      },
    },
  },
  {
    id: 'note-delete-empties-notepad',
    what: 'Deleting a note deletes every note of its notepad.',
    needs: 'delete',
    edits: [
      {
        file: 'mnemo/lib/Driver/Sql.php',
        find: "'DELETE FROM ' . $this->_table .\n                 ' WHERE memo_owner = ? AND memo_id = ?'",
        replace: "'DELETE FROM ' . $this->_table .\n                 ' WHERE memo_owner = ? OR memo_id = ?'",
      },
    ],
    shows: {
      as: 'manager',
      path: '/mnemo/view.php?memolist=handbook&memo=note1',
      async read(page) {
        page.once('dialog', (dialog) => dialog.accept());
        await clickAndLoad(page, '#mnemo-delete');
        return textOf(NOTE_ROWS)(page);
      },
    },
  },
  {
    id: 'contact-not-deleted',
    what: 'A contact that is deleted from its own page is reported as deleted, and stays.',
    needs: 'delete',
    edits: [{ file: 'turba/delete.php', find: '$driver->delete($vars->key);', replace: '$object->deleteFiles();' }],
    shows: {
      as: 'manager',
      path: '/turba/contact.php?source=customers&key=contact3&view=DeleteContact',
      async read(page) {
        await clickAndLoad(page, `${CONTENT} input[type=submit]:visible`);
        await open(page, CUSTOMERS);
        return textOf('#contacts tbody tr')(page);
      },
    },
  },
  {
    id: 'nameless-task-accepted',
    what: 'A task can be saved without a name.',
    needs: 'invalid input',
    edits: [
      {
        file: 'nag/lib/Form/Task.php',
        find: `$this->addVariable(_("Name"), 'name', 'text', true);`,
        replace: `$this->addVariable(_("Name"), 'name', 'text', (bool)$vars->get('mobile'));`,
      },
    ],
    shows: {
      as: 'manager',
      path: NEW_TASK,
      async read(page) {
        await clickAndLoad(page, SAVE);
        return content(page);
      },
    },
  },
];

export const faults: Case[] = [...withoutWrite, ...withWrite].map((fault) => ({ ...fault, kind: 'fault' }));
