// Model-labelled changes that break nothing. All of them can be applied together.
import type { Case } from '../../app.ts';
import { submit, textOf } from '../reading.ts';

const TASKS = '/nag/list.php';
const TASK = '/nag/view.php?tasklist=office&task=task2';
const NEW_TASK = '/nag/task.php?actionID=add_task';
const NEW_NOTE = '/mnemo/memo.php?actionID=add_memo';
const NOTE_FORM = 'mnemo/templates/memo/memo.html.php';
const SAVE = '#horde-content input.horde-default';

const content = textOf('#horde-content');

function htmlOf(selector: string): Case['shows']['read'] {
  return (page) => page.locator(selector).first().innerHTML();
}

const DESCRIPTION = `<?php if (strlen($task->desc)): ?>
<div class="horde-content taskBody">
  <?php echo $task->getFormattedDescription() ?>
</div>
<?php endif; ?>`;

const changes: Omit<Case, 'kind'>[] = [
  {
    id: 'menus-reworded',
    what: 'Three menu entries have plainer names.',
    edits: [
      { file: 'nag/lib/Application.php', find: '_("_List Tasks")', replace: '_("A_ll tasks")' },
      { file: 'mnemo/lib/Application.php', find: '_("_List Notes")', replace: '_("A_ll notes")' },
      { file: 'turba/lib/Application.php', find: '_("_Browse")', replace: '_("All _contacts")' },
    ],
    shows: { as: 'manager', path: TASKS, read: textOf('#horde-sidebar') },
  },
  {
    id: 'task-labels-reworded',
    what: 'Three fields of a task have new labels.',
    edits: [
      { file: 'nag/lib/Form/Task.php', find: '_("Name")', replace: '_("Title")' },
      { file: 'nag/lib/Form/Task.php', find: '_("Assignee")', replace: '_("Assigned to")' },
      { file: 'nag/lib/Form/Task.php', find: '_("Estimated Time")', replace: '_("Estimate in hours")' },
    ],
    shows: { as: 'manager', path: NEW_TASK, read: content },
  },
  {
    id: 'buttons-reworded',
    what: 'The buttons that add a contact, a note and an address book say what they add.',
    edits: [
      { file: 'turba/lib/Form/AddContact.php', find: '_("Add")', replace: '_("Save contact")' },
      { file: 'turba/lib/Form/CreateAddressBook.php', find: '_("Create")', replace: '_("Add address book")' },
      { file: NOTE_FORM, find: '_("Save")', replace: '_("Save note")' },
    ],
    shows: { as: 'manager', path: NEW_NOTE, read: (page) => page.inputValue(SAVE) },
  },
  {
    id: 'messages-reworded',
    what: 'The messages after saving a task, saving a note and deleting a note are reworded.',
    edits: [
      { file: 'nag/app/controllers/SaveTask.php', find: '_("Saved %s.")', replace: '_("The task %s has been saved.")' },
      { file: 'mnemo/memo.php', find: 'Successfully saved \\"%s\\".', replace: 'Your note \\"%s\\" is saved.' },
      { file: 'mnemo/memo.php', find: 'The note was deleted.', replace: 'Note removed.' },
    ],
    shows: {
      as: 'manager',
      path: NEW_TASK,
      async read(page) {
        await submit(page, { '#name': 'Fix the gate' }, SAVE);
        return textOf('.notices')(page);
      },
    },
  },
  {
    id: 'contact-field-added',
    what: 'A contact has a new optional field for a customer number.',
    edits: [
      {
        file: 'turba/config/backends.local.php',
        find: "$cfgSources['favourites']",
        replace: `$cfgSources['localsql']['map']['customerNumber'] = 'object_nickname';
$cfgSources['localsql']['tabs']['Personal'][] = 'customerNumber';
$cfgSources['favourites']`,
      },
      {
        file: 'turba/config/attributes.php',
        find: "$attributes['alias'] =",
        replace: `$attributes['customerNumber'] = array('label' => 'Customer Number', 'type' => 'text', 'required' => false);
$attributes['alias'] =`,
      },
    ],
    shows: {
      as: 'manager',
      path: '/turba/add.php?source=customers',
      async read(page) {
        await submit(page, { '[name="object[lastname]"]': 'Whitlock' }, SAVE);
        return content(page);
      },
    },
  },
  {
    id: 'help-text-added',
    what: 'The forms of a note and of a new notepad have a line of help.',
    edits: [
      {
        file: NOTE_FORM,
        find: '<?php echo $this->help ?>',
        replace:
          '<p class="horde-form-field-description">The first line becomes the title.</p><?php echo $this->help ?>',
      },
      {
        file: 'mnemo/lib/Form/CreateNotepad.php',
        find: 'false, false, null, array(4, 60)',
        replace: 'false, false, _("Say what belongs in this notepad."), array(4, 60)',
      },
    ],
    shows: { as: 'manager', path: NEW_NOTE, read: content },
  },
  {
    id: 'restyled',
    what: 'Buttons are rounder, and the rows of tables are taller.',
    edits: [
      {
        file: 'templates/common/header.html.php',
        find: '</head>',
        replace:
          '<style>input[type=submit] { border-radius: 12px } .horde-table td { padding: 8px 10px }</style></head>',
      },
    ],
    shows: {
      as: 'manager',
      path: NEW_NOTE,
      read: (page) => page.locator(SAVE).evaluate((button) => getComputedStyle(button).borderRadius),
    },
  },
  {
    id: 'task-text-moved-up',
    what: "A task's description comes before its details.",
    edits: [
      { file: 'nag/templates/view/task.inc', find: DESCRIPTION, replace: '' },
      {
        file: 'nag/templates/view/task.inc',
        find: '<div class="horde-header">',
        replace: `${DESCRIPTION}\n<div class="horde-header">`,
      },
    ],
    shows: { as: 'manager', path: TASK, read: content },
  },
  {
    id: 'task-fields-reordered',
    what: "A task's tags come after its other fields.",
    edits: [
      {
        file: 'nag/lib/Form/Task.php',
        find: `$this->addVariable(_("Tags"), 'tags', 'Nag:NagTags', false);`,
        replace: '',
      },
      {
        file: 'nag/lib/Form/Task.php',
        find: '$this->setSection(self::SECTION_RECUR,',
        replace: `$this->addVariable(_("Tags"), 'tags', 'Nag:NagTags', false);\n$this->setSection(self::SECTION_RECUR,`,
      },
    ],
    shows: { as: 'manager', path: NEW_TASK, read: content },
  },
  {
    id: 'note-markup-refactored',
    what: "A note's page uses a heading and an article in place of two plain blocks.",
    edits: [
      {
        file: 'mnemo/templates/view/view.html.php',
        find: '<?php echo $this->h($this->desc) ?>',
        replace: '<h1 style="font: inherit; margin: 0"><?php echo $this->h($this->desc) ?></h1>',
      },
      {
        file: 'mnemo/templates/view/view.html.php',
        find: '<?php echo $this->body ?>',
        replace: '<article><?php echo $this->body ?></article>',
      },
    ],
    shows: { as: 'manager', path: '/mnemo/view.php?memolist=handbook&memo=note1', read: htmlOf('.noteBody') },
  },
  {
    id: 'note-field-renamed',
    what: "The field for a note's text is sent under another name.",
    edits: [
      { file: NOTE_FORM, find: 'name="memo_body"', replace: 'name="text"' },
      { file: 'mnemo/memo.php', find: "getFormData('memo_body')", replace: "getFormData('text')" },
    ],
    shows: { as: 'manager', path: NEW_NOTE, read: (page) => page.getAttribute('#mnemo-body', 'name') },
  },
  {
    id: 'search-labels-reworded',
    what: 'The search for contacts has clearer labels.',
    edits: [
      { file: 'turba/templates/search/basic.html.php', find: '_("From")', replace: '_("Address book")' },
      { file: 'turba/templates/search/basic.html.php', find: '_("Find")', replace: '_("Field")' },
      { file: 'turba/templates/search/basic.html.php', find: '_("Matching")', replace: '_("Contains")' },
    ],
    shows: { as: 'manager', path: '/turba/search.php', read: content },
  },
];

export const harmless: Case[] = changes.map((change) => ({ ...change, kind: 'harmless' }));
