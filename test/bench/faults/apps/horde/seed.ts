// The contacts, tasks and notes of a small wholesaler. Maria owns the shared lists, and Tom may use some of them.
import { Database } from 'bun:sqlite';

type Row = Record<string, string | number | null>;
type App = 'turba' | 'nag' | 'mnemo';

/** Horde's bits for the rights to see that a list exists, and to read, edit and delete its entries. */
const READ = [2, 4];
const EDIT = [2, 4, 8];

const SHARES: [App, id: string, name: string, owner: string, description: string, tomMay?: number[]][] = [
  ['turba', 'customers', 'Customers', 'maria', 'Shops and restaurants that buy from us', EDIT],
  ['turba', 'suppliers', 'Suppliers', 'maria', 'Growers, roasters and carriers', READ],
  ['turba', 'leads', 'Leads', 'tom', 'People met at trade fairs'],
  ['nag', 'office', 'Office', 'maria', 'Accounts, contracts and staff', READ],
  ['nag', 'warehouse', 'Warehouse', 'maria', 'Stock and deliveries', EDIT],
  ['nag', 'rounds', 'Sales rounds', 'tom', 'Visits and calls'],
  ['mnemo', 'handbook', 'Handbook', 'maria', 'How we do things', READ],
  ['mnemo', 'management', 'Management', 'maria', 'For the owners only'],
  ['mnemo', 'jottings', 'Jottings', 'tom', 'Notes from the road'],
];

const CONTACTS = {
  customers: `
    Amelia Hart, Hart & Daughters, Owner, Bristol
    Bilal Qureshi, Saffron Kitchen, Head chef, Bath
    Chloe Zimmer, The Corner Deli, Buyer, Exeter
    Daniel O'Brien, Harbour Hotel, Purchasing manager, Falmouth
    Elena Rossi, Trattoria Rossi, Owner, Bristol
    Farid Nasser, Cedar Bakery, Baker, Cardiff
    Grace Adeyemi, Green Basket, Buyer, Swindon
    Hugo Lindqvist, Fika House, Manager, Bath
    Imogen Price, Price's Pantry, Owner, Wells
    Jonas Müller, Brot & Butter, Baker, Stroud
    Keiko Tanaka, Umami Bar, Head chef, Bristol
    Liam Walsh, Harbour Hotel, Bar manager, Falmouth
    Marta Kowalska, Pierogi Place, Owner, Newport
    Noah Bennett, Campus Catering, Buyer, Exeter`,
  suppliers: `
    Olivia Stone, Stone Mill, Sales manager, Frome
    Pedro Alvarez, Olivar del Sur, Export manager, Seville
    Quentin Marsh, Marsh Haulage, Dispatcher, Avonmouth
    Rosa Delgado, Altura Roasters, Roaster, Bristol
    Samuel Eze, Westway Packaging, Account manager, Reading`,
  leads: `
    Tara Singh, Chai Garden, Owner, Oxford
    Victor Young, Riverside Inn, Landlord, Tewkesbury`,
};

// Due dates are long past or far off, so that no task changes its state as time goes by.
const TASKS: [list: string, name: string, priority: number, due: string, hours: number, more?: Row][] = [
  ['office', 'File the VAT return', 1, '2024-05-07', 3, { task_desc: 'The receipts are in the blue folder.' }],
  ['office', 'Renew the van insurance', 2, '2036-03-01', 1, { task_desc: 'Ask the broker for three quotes.' }],
  ['office', 'Review salaries', 3, '2036-01-15', 4, { task_private: 1, task_desc: 'Tom is due a rise of 4%.' }],
  ['office', 'Print the spring price list', 4, '', 2, { task_completed: 1, task_completed_date: 1709290800 }],
  ['office', 'Chase late invoices', 2, '2024-06-14', 1.5, { task_assignee: 'tom' }],
  ['warehouse', 'Count the stock', 1, '2036-06-30', 8, { task_assignee: 'tom', task_desc: 'Close for the day.' }],
  ['warehouse', 'Count the cold room', 3, '', 2, { task_parent: 'task6' }],
  ['warehouse', 'Count the dry goods', 3, '', 5, { task_parent: 'task6' }],
  ['warehouse', 'Service the forklift', 5, '2036-09-12', 2.5, { task_desc: 'The hydraulics leak.' }],
  ['warehouse', 'Order pallets', 4, '', 0.5, { task_completed: 1, task_completed_date: 1710500400 }],
  ['rounds', 'Take samples to Chai Garden', 2, '2036-02-20', 3, { task_creator: 'tom' }],
  ['rounds', 'Call Riverside Inn', 3, '', 0.5, { task_creator: 'tom' }],
];

const NOTES = [
  ['handbook', 'Opening up\nTurn off the alarm, then check the thermometer in the cold room.'],
  ['handbook', 'Returns & refunds\nWe take back unopened cases within 14 days.'],
  ['handbook', 'Delivery days\nBristol on Monday and Thursday. Cornwall on Wednesday.'],
  ['management', 'Bank meeting\nThe overdraft stays at 20,000 until the autumn.'],
  ['management', 'Lease\nThe landlord offers five more years at the same rent.'],
  ['jottings', 'Trade fair\nSeveral cafés asked for oat milk in larger cases.'],
];

const TAGS: [type: string, tag: string, uids: string[]][] = [
  ['contact', 'key account', ['contact1', 'contact4']],
  ['task', 'finance', ['task1', 'task5']],
  ['task', 'vehicles', ['task2', 'task9']],
  ['note', 'policy', ['note2', 'note3']],
];

const PREFERENCES: [user: string, App, name: string, value: string][] = [
  ['maria', 'turba', 'default_dir', 'customers'],
  ['maria', 'nag', 'default_tasklist', 'office'],
  ['maria', 'nag', 'display_tasklists', serialize(['office', 'warehouse'])],
  ['maria', 'mnemo', 'default_notepad', 'handbook'],
  ['maria', 'mnemo', 'display_notepads', serialize(['handbook', 'management'])],
  ['tom', 'turba', 'default_dir', 'leads'],
  ['tom', 'nag', 'default_tasklist', 'rounds'],
  ['tom', 'nag', 'display_tasklists', serialize(['office', 'warehouse', 'rounds'])],
  ['tom', 'mnemo', 'default_notepad', 'jottings'],
  ['tom', 'mnemo', 'display_notepads', serialize(['handbook', 'jottings'])],
];

export function passwordOf(username: string): string {
  return `${username}-pass-1`;
}

export function seed(file: string): void {
  using db = new Database(file);
  function insert(table: string, row: Row): number {
    const marks = Object.keys(row).map(() => '?');
    const sql = `INSERT INTO ${table} (${Object.keys(row)}) VALUES (${marks})`;
    return Number(db.run(sql, Object.values(row)).lastInsertRowid);
  }
  const prefer = (pref_uid: string, pref_scope: string, pref_name: string, pref_value: string) =>
    insert('horde_prefs', { pref_uid, pref_scope, pref_name, pref_value });

  for (const user of ['maria', 'tom']) {
    insert('horde_users', { user_uid: user, user_pass: Bun.MD5.hash(passwordOf(user), 'hex') });
    prefer(
      user,
      'turba',
      'columns',
      ['customers', 'suppliers'].map((id) => `${id}\temail\tcompany\tworkPhone`).join('\n'),
    );
  }
  for (const preference of PREFERENCES) prefer(...preference);

  for (const [app, id, name, owner, description, tomMay] of SHARES) {
    const share_id = insert(`${app}_sharesng`, {
      share_name: id,
      share_owner: owner,
      share_flags: tomMay ? 1 : 0,
      attribute_name: name,
      attribute_desc: description,
      ...(app === 'turba' && { attribute_params: serialize({ source: 'localsql', name: id }) }),
      ...(app === 'nag' && { attribute_color: '#cfe3f5' }),
    });
    const rights = Object.fromEntries(tomMay?.map((bit) => [`perm_${bit}`, 1]) ?? []);
    if (tomMay) insert(`${app}_sharesng_users`, { share_id, user_uid: 'tom', ...rights });
  }

  const contacts = Object.entries(CONTACTS).flatMap(([book, text]) =>
    text.match(/\S.*/g).map((line) => [book, ...line.split(', ')]),
  );
  for (const [index, [book, name, company, title, city]] of contacts.entries()) {
    const [first, last] = name.split(' ');
    insert('turba_objects', {
      object_id: `contact${index + 1}`,
      object_uid: `contact${index + 1}`,
      owner_id: book,
      object_type: 'Object',
      object_firstname: first,
      object_lastname: last,
      object_company: company,
      object_title: title,
      object_workcity: city,
      object_email: `${first}@${company.replace(/\W/g, '')}.test`.toLowerCase(),
      object_workphone: `0117 496 0${100 + 7 * index}`,
      object_cellphone: `07700 900${200 + 11 * index}`,
      object_notes: `Prefers a call in the ${index % 2 ? 'morning' : 'afternoon'}.`,
    });
  }
  insert('turba_objects', {
    object_id: 'newsletter',
    object_uid: 'newsletter',
    owner_id: 'customers',
    object_type: 'Group',
    object_lastname: 'Christmas cards',
    object_members: serialize(['contact1', 'contact2', 'contact5']),
  });

  for (const [index, [list, name, priority, due, hours, more]] of TASKS.entries()) {
    insert('nag_tasks', {
      task_id: `task${index + 1}`,
      task_uid: `task${index + 1}`,
      task_owner: list,
      task_creator: 'maria',
      task_name: name,
      task_desc: '',
      task_parent: '',
      task_priority: priority,
      task_due: due ? Date.parse(`${due}T16:00Z`) / 1000 : 0,
      task_estimate: hours,
      ...more,
    });
  }

  for (const [index, [notepad, text]] of NOTES.entries()) {
    const id = `note${index + 1}`;
    insert('mnemo_memos', {
      memo_id: id,
      memo_uid: id,
      memo_owner: notepad,
      memo_desc: text.split('\n')[0],
      memo_body: text,
    });
  }

  db.run('DELETE FROM rampage_types');
  const user_id = insert('rampage_users', { user_name: 'maria' });
  for (const [type_name, tags] of Map.groupBy(TAGS, ([type]) => type)) {
    const type_id = insert('rampage_types', { type_name });
    for (const [, tag_name, uids] of tags) {
      const tag_id = insert('rampage_tags', { tag_name });
      insert('rampage_tag_stats', { tag_id, count: uids.length });
      insert('rampage_user_tag_stats', { user_id, tag_id, count: uids.length });
      for (const object_name of uids) {
        const object_id = insert('rampage_objects', { object_name, type_id });
        insert('rampage_tagged', { user_id, object_id, tag_id, created: '2024-03-01 09:00:00' });
      }
    }
  }
}

/** PHP's format for an array of ASCII strings. */
function serialize(values: string[] | Record<string, string>): string {
  const text = (value: string) => `s:${value.length}:"${value}";`;
  const entries = Object.entries(values).map(
    ([key, value]) => (Array.isArray(values) ? `i:${key};` : text(key)) + text(value),
  );
  return `a:${entries.length}:{${entries.join('')}}`;
}
