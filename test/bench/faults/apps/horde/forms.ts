const preferences = (app: string, group: string) => `/services/prefs.php?app=${app}&group=${group}`;
const CUSTOMERS = '/turba/browse.php?source=customers';

/** The forms that change data, and that a person with the app's logins can get through. Model-labelled. */
export const forms: { what: string; path: string }[] = [
  { what: 'Add or edit a contact', path: '/turba/add.php?source=customers' },
  {
    what: 'Delete a contact from its page',
    path: '/turba/contact.php?source=customers&key=contact1&view=DeleteContact',
  },
  { what: 'Delete the ticked contacts', path: CUSTOMERS },
  { what: 'Move or copy the ticked contacts to another address book', path: CUSTOMERS },
  { what: 'Add the ticked contacts to a contact list', path: CUSTOMERS },
  { what: 'Remove the ticked contacts from a contact list', path: `${CUSTOMERS}&key=newsletter` },
  { what: 'Save a search for contacts as an address book', path: '/turba/search.php' },
  { what: 'Create or edit an address book', path: '/turba/addressbooks/create.php' },
  { what: 'Delete an address book', path: '/turba/addressbooks/delete.php?a=suppliers' },
  { what: 'Add or edit a task', path: '/nag/task.php?actionID=add_task' },
  { what: 'Complete a task', path: '/nag/list.php' },
  { what: 'Delete a task', path: '/nag/view.php?tasklist=office&task=task2' },
  { what: 'Save a search for tasks as a smart list', path: '/nag/search.php' },
  { what: 'Create or edit a task list', path: '/nag/tasklists/create.php' },
  { what: 'Delete a task list', path: '/nag/tasklists/delete.php?t=warehouse' },
  { what: 'Add or edit a note', path: '/mnemo/memo.php?actionID=add_memo' },
  { what: 'Delete a note', path: '/mnemo/view.php?memolist=handbook&memo=note1' },
  { what: 'Create or edit a notepad', path: '/mnemo/notepads/create.php' },
  { what: 'Delete a notepad', path: '/mnemo/notepads/delete.php?n=management' },
  { what: 'Change who may use a list', path: '/services/shares/edit.php?app=nag&share=office' },
  { what: 'Set the time zone and the formats of dates', path: preferences('horde', 'language') },
  { what: 'Set the format of names', path: preferences('turba', 'format') },
  { what: 'Set the columns and the order of tasks', path: preferences('nag', 'display') },
  { what: 'Set the defaults for new tasks', path: preferences('nag', 'tasks') },
  { what: 'Set the columns and the order of notes', path: preferences('mnemo', 'display') },
];
