// What `explore` keeps off. A reset undoes what the app stores, but not what it has told other hosts or people.
import { says, wordsOf } from '../../config/action-words.ts';
import type { Field, Form, Pressable } from '../reading/screen.ts';

const REACHES_OUT =
  /\b((web)?hooks?|mirror\w*|import\w*|sync\w*|migrat\w*|deploy\w*|(dis)?connect|integrations?|(re)?send\w*|invit\w*|broadcast|sms|smtp|ldap|oauth\w*|fetch\w*|feeds?|repositor\w*|plugins?|extensions?|install\w*|upgrade|restart|shut ?down|backups?|checkout|charge|refund|billing|purchase|buy|(un)?subscri\w*)\b/;
/** Fields that decide who may sign in, or where the server connects to. */
const GUARDS_ACCESS =
  /\b(active|enabled?|disabled?|staff|admin|super ?user|lock\w*|roles?|permissions?|groups?|auth\w*|acl|log ?in|user ?name|session|host\w*|server|port|proxy|url|path|dir\w*|lang\w*|locale|template|token|secret|key)\b/;

export function reachesOut(...texts: string[]): boolean {
  return REACHES_OUT.test(wordsIn(texts.join(' ')));
}

export function mayPress({ name, hints }: Pressable): boolean {
  return !says.signOut(wordsIn(`${name} ${hints}`)) && !reachesOut(name, hints);
}

export function deletes({ name, hints }: Pressable): boolean {
  const words = wordsOf(name);
  if (/^(cancel|close|clear|reset|approve|reject)\b/.test(words)) return false;
  // A longer text is the title of a record, such as "Delete button is missing".
  return (
    (says.destroy(words) && words.split(' ').length <= 4) || /\b(delete|destroy|trash)(link)?\b/.test(wordsIn(hints))
  );
}

/** Why the form is left alone, if it is. */
export function whyKeptOff({ fields, action, buttons }: Form, route: string): string | undefined {
  if (reachesOut(route, action, buttons[0]?.name ?? '')) return 'it may make the server contact other hosts or people';
  const passwords = fields.filter(({ type }) => type === 'password');
  const makesAccount =
    fields.some(({ type }) => /^(text|email)$/.test(type)) && (passwords.length === 2 || fields.length > 3);
  return passwords.length > 0 && !makesAccount && fields.length <= 4 ? 'it signs in, or changes a password' : undefined;
}

/** Whether a field of existing data has to stay as it is. */
export function guardsAccess({ key, label, type }: Field): boolean {
  return type === 'password' || GUARDS_ACCESS.test(wordsIn(`${key} ${label}`));
}

export function wordsIn(text: string): string {
  return wordsOf(text.replace(/[/?&=#[\]:]/g, ' '));
}
