// Judges whether opening a URL could have side effects, such as signing out or deleting a record.

import { says, wordsOf } from './action-words.ts';
import { idsIn, isCommand, isRecordId, parametersOf, segmentsOf } from './address-parts.ts';
import { holdsSecret } from './address-secrets.ts';
import { isTitleOfRecord, judgeStructure, type LinkStructure, wordAfterId } from './link-structure.ts';

/**
 * Matches a CSRF token in a link. Such a link performs an action, and would fail in any other session. A `nonce` next
 * to a `client_id` belongs to a sign-in, and does not count.
 */
const SESSION_TOKEN =
  /[?&]([\w-]*([cx]srf[\w-]*|authenticity_token|RequestVerificationToken)|_token|sectok|sesskey|form_?key|\w+nonce|(?<!client_id=.*)nonce(?!.*client_id=))=[^&#]/i;
/**
 * Only this many words of a link's text are checked for an action. The rest of a long text describes the target page.
 */
const WORDS_THAT_COUNT = 4;
const FILE =
  /\.(pdf|zip|gz|tar|csv|xlsx?|docx?|pptx?|png|jpe?g|gif|webp|svg|ico|mp[34]|webm|json|xml|txt|rss|atom|diff|patch|bundle|tgz|bz2|xz|7z|css|js|ics|dmg|exe)$/i;

/** The reasons why a link is not followed. Each is printed after "Left out, as …". */
export const HAZARD = {
  signsOut: 'it signs out',
  destroys: 'it may destroy or change something',
  changes: 'it looks like an action',
  sessionToken: 'it holds a token of one session',
  secret: 'it holds a key or a token',
  file: 'it is a file',
  doubtful: 'it may be an action',
};

export interface Link extends LinkStructure {
  href: string;
  /** The link's visible text and its accessible labels. */
  text: string;
  /** The link's attributes make a framework ask for confirmation, or send a request other than GET. */
  acts?: boolean;
  /** The link sends POST, DELETE or similar, so it says nothing about what a GET of the same URL does. */
  sendsOtherMethod?: boolean;
  /** The link contains its page's CSRF token, under any parameter name. */
  hasPageToken?: boolean;
  /** The link is not visible, for example because it is in a closed dropdown. */
  isHidden?: boolean;
  isDownload?: boolean;
  /** The link is known to open only a confirmation page, as the delete links of Django's admin do. */
  onlyAsks?: boolean;
}

/**
 * The reason not to open a route, or undefined if it is safe. A link from a page (one with an `href`) is also judged by
 * its structure, and is not followed if in doubt.
 */
export function hazardOf(route: string, link: Partial<Link> = {}): string | undefined {
  const { text = '', acts, isDownload } = link;
  const [parts, label] = [route.split(/[/?&=#]/).map(wordsOf), wordsOf(text)];
  if ([...parts, label].some(says.signOut)) return HAZARD.signsOut;
  const opening = isTitleOfRecord(route, link) ? '' : label.split(' ').slice(0, WORDS_THAT_COUNT).join(' ');
  // A link that says only "Cancel" or "Close" just leaves a form, so it does not count as destructive.
  const command = opening.replace(/^(cancel|close|clear|reset)( \1)*$/, '');
  if (acts || [...parts, command].some(says.destroy)) return HAZARD.destroys;
  if (parts.some(says.change) || hasVerbForRecord(route)) return HAZARD.changes;
  if (link.hasPageToken || SESSION_TOKEN.test(route)) return HAZARD.sessionToken;
  if (holdsSecret(route)) return HAZARD.secret;
  if (isDownload || FILE.test(route.replace(/[?#].*/, ''))) return HAZARD.file;
  return link.href && judgeStructure(route, link) === 'doubtful' ? HAZARD.doubtful : undefined;
}

/** Whether a GET of the address may sign out or change data. */
export function looksLikeAction(route: string, link?: Partial<Link>): boolean {
  const hazard = hazardOf(route, link);
  return hazard !== undefined && hazard !== HAZARD.file && hazard !== HAZARD.secret;
}

/**
 * Whether a route applies a verb to a record, as in `/tasks/7/toggle`, `/toggle/7`, `/toggle.php?id=7`, `?toggle=7` and
 * `?action=toggle`.
 */
function hasVerbForRecord(route: string): boolean {
  const parameters = parametersOf(route);
  const isShort = (words: string): boolean => words.split(' ').length <= 2;
  const commands = parameters.filter(isCommand).map(([, value]) => wordsOf(value));
  // A verb counts in `?action=…` at any length. Path segments must be short, since a long one may be a record's title.
  if (commands.some(says.verb)) return true;
  if ([wordsOf(wordAfterId(route) ?? ''), ...commands].filter(isShort).some(says.verbOrNoun)) return true;
  const last = segmentsOf(route).findLast((segment) => !isRecordId(segment)) ?? '';
  const names = parameters.flatMap(([name, value]) => (isRecordId(value) ? name : []));
  return idsIn(route).length > 0 && [last, ...names].map(wordsOf).filter(isShort).some(says.verb);
}
