// What `explore` keeps off. A reset undoes what the app stores, but not what it has told other hosts or people.
import { says, wordsOf } from '../../config/action-words.ts';
import { isCommand, isId, parametersOf } from '../../config/address-parts.ts';
import { HAZARD, hazardOf } from '../../config/hazards.ts';
import type { Field, Form, Pressable } from '../reading/screen.ts';

const REACHES_OUT =
  /\b((web)?hooks?|mirror\w*|import\w*|sync\w*|migrat\w*|deploy\w*|(dis)?connect|integrations?|(re)?send\w*|invit\w*|broadcast|sms|smtp|ldap|oauth\w*|fetch\w*|feeds?|repositor\w*|plugins?|extensions?|install\w*|upgrade|restart|shut ?down|backups?|checkout|charge|refund|billing|purchase|buy|(un)?subscri\w*)\b/;
/** Fields that decide who may sign in, or where the server connects to. */
const GUARDS_ACCESS =
  /\b(active|enabled?|disabled?|staff|admin|super\w*|lock\w*|roles?|permissions?|groups?|auth\w*|acl|log ?in|user ?name|session|host\w*|server|port|proxy|url|path|dir\w*|lang\w*|locale|template|token|secret|key)\b/;

/** A longer form has settings of many kinds, and only those that name a server are left as they are. */
const MAX_FIELDS_OF_CONNECTION = 25;
/** Records whose loss could lock a role out. */
const GRANTS_ACCESS = /\b(users?|admins|administrators?|members?|roles?|groups?|profiles?|sessions?|tokens?|keys?)\b/;

export function reachesOut(...texts: string[]): boolean {
  return REACHES_OUT.test(wordsIn(texts.join(' ')));
}

export function mayPress({ name, hints }: Pressable): boolean {
  return !says.signOut(wordsIn(`${name} ${hints}`)) && !reachesOut(name, hints);
}

/** Whether a link that `discover` leaves out for its verb is likely to lead to a form, as `/modify?id=7` does. */
export function mayOpenForm(route: string, text: string): boolean {
  const hazard = hazardOf(route, { text });
  const onlyNamesRecord = parametersOf(route).every((parameter) => isId(parameter[1]) || isCommand(parameter));
  return hazard === HAZARD.changes && onlyNamesRecord && /\b(modify|update|change)\b/.test(wordsIn(route));
}

export function deletes({ name, hints }: Pick<Pressable, 'name' | 'hints'>): boolean {
  const words = wordsOf(name);
  if (/^(cancel|close|clear|reset|approve|reject)\b/.test(words)) return false;
  // A longer text is the title of a record, such as "Delete button is missing".
  return (
    (says.destroy(words) && words.split(' ').length <= 4) || /\b(delete|destroy|trash)(link)?\b/.test(wordsIn(hints))
  );
}

/** Whether a control of existing data, on the page at `route`, has to be left alone. */
export function touchesAccess({ name, href = '' }: Pressable, route: string): boolean {
  // A parameter's value may name a kind of record. Its name may only be `token` or `key`.
  const addresses = `${href} ${route}`.replace(/=admin\b/g, '=admins').replace(/[?&]\w+=/g, ' ');
  return GRANTS_ACCESS.test(wordsIn(`${name} ${addresses}`));
}

/** False for a field that removes something or tells people about it, for another record's id, and for a time that the app has filled in. */
export function mayEnter({ type, key, label, value, isRequired }: Field): boolean {
  if (type === 'text' && !isRequired && /. id$/.test(ownWordsOf(key))) return false;
  if (type === 'text' && /\b(merge|delete|remove|replace)\b/.test(ownWordsOf(key))) return false;
  if (type === 'checkbox')
    return !/\b(delete|remove|clear|send|notif\w*|mail|watch\w*)\b/.test(wordsIn(`${key} ${label}`));
  return value === '' || !/date|time/.test(`${type} ${ownWordsOf(key)}`);
}

/** Why the form is left alone, if it is. */
export function whyKeptOff({ fields, action, buttons }: Form, route: string, isEdit = false): string | undefined {
  const names = wordsIn(fields.map(({ key, label }) => `${key} ${label}`).join(' '));
  const namesServer =
    /\b(host|host ?name|server)\b/.test(names) && /\bport\b/.test(names) && fields.length <= MAX_FIELDS_OF_CONNECTION;
  if (namesServer || reachesOut(route, action, buttons[0]?.name ?? ''))
    return 'it may make the server contact other hosts or people';
  const passwords = fields.filter(({ type }) => type === 'password');
  const isAboutPassword = /\b(pass(word|wd)?|log ?in|sign ?in)\b/.test(wordsIn(`${route} ${buttons[0]?.name}`));
  const makesAccount =
    fields.some(({ type }) => /^(text|email)$/.test(type)) &&
    (passwords.length === 2 || fields.length > 3) &&
    !passwords.some(({ key, label }) => /\b(old|current|new)\b/.test(wordsIn(`${key} ${label}`)));
  // In existing data a password is never entered, so such a form is used only if it can do without.
  const isUsable = isEdit
    ? passwords.every(({ isRequired }) => !isRequired) && fields.length > passwords.length + 1
    : makesAccount;
  return passwords.length > 0 && (isAboutPassword || !isUsable) ? 'it signs in, or changes a password' : undefined;
}

/** Whether a field of existing data has to stay as it is. */
export function guardsAccess({ key, label, type }: Field): boolean {
  return type === 'password' || GUARDS_ACCESS.test(wordsIn(`${key} ${label}`));
}

/** The words of a field's key, without those of its record: `comments` for `time_entry[comments]`. */
export function ownWordsOf(key: string): string {
  return wordsIn(key.replace(/^\w+\[(?=[a-z])/i, ''));
}

export function wordsIn(text: string): string {
  return wordsOf(text.replace(/[/?&=#[\]:]/g, ' '));
}
