// Firefox reports errors and failed requests in its own way. This changes its events into those that Chrome would send,
// so that the checks and the failure policy need to know only one browser.
import { FIREFOX_NOTICE, subjectOf } from '../../../results/firefox.ts';
import type { Bidi } from './bidi.ts';

interface LogEntry {
  type: 'console' | 'javascript';
  method?: string;
  level: string;
  text: string | null;
  args?: { type: string; value?: unknown }[];
  source: { context?: string; realm?: string };
  stackTrace?: { callFrames: { url: string; lineNumber: number; columnNumber: number }[] };
}

/** The document in a tab or a frame. */
interface Document {
  url: string;
  realm?: string;
  isLeaving?: boolean;
}

const NETWORK_ERRORS: [RegExp, string][] = [
  // CORRUPTED_CONTENT means a script module with the wrong MIME type, which the console already reports.
  [/NS_BINDING_\w+|NS_ERROR_(ABORT|PARSED_DATA_CACHED|CORRUPTED_CONTENT)/, 'ABORTED'],
  [/CONNECTION_REFUSED/, 'CONNECTION_REFUSED'],
  [/NET_(RESET|EMPTY_RESPONSE)/, 'EMPTY_RESPONSE'],
  [/NET_INTERRUPT/, 'CONNECTION_CLOSED'],
  [/NET_TIMEOUT/, 'TIMED_OUT'],
  [/UNKNOWN_(PROXY_)?HOST/, 'NAME_NOT_RESOLVED'],
  [/NS_ERROR_OFFLINE/, 'INTERNET_DISCONNECTED'],
  [/REDIRECT_LOOP/, 'TOO_MANY_REDIRECTS'],
  [/PARTIAL_TRANSFER/, 'CONTENT_LENGTH_MISMATCH'],
  [/INVALID_CONTENT_ENCODING/, 'CONTENT_DECODING_FAILED'],
  [/deniedPortAccess|PORT_ACCESS_NOT_ALLOWED/, 'UNSAFE_PORT'],
  [/SEC_ERROR_|PKIX_ERROR_|BAD_CERT/, 'CERT_INVALID'],
  [/SSL_ERROR_/, 'SSL_PROTOCOL_ERROR'],
];
/** Matches the start of an uncaught exception, such as `TypeError: `. "Security Error" is Firefox's own notice. */
const THROWN = /^(uncaught exception|(?!Security )\w+ Error|[A-Za-z_$][\w$]*)(: |$)/;
/** Firefox errors that Chrome would not log. If a failed request caused one, the request is reported separately. */
const NO_ERROR_IN_CHROME =
  /^(Cookie “|downloadable font|Image corrupt|XML Parsing Error|The stylesheet \S+ was not loaded|The connection to \S+ was interrupted|Firefox can.t establish a connection to the server at http)|CORS request did not succeed/;
/** Errors from requests that Firefox cancels when leaving a page. Chrome stops the scripts first, so logs none. */
const CUT_OFF =
  /Network ?Error|AbortError|(operation was|Request) aborted|dynamically imported|Loading (CSS )?chunk|establish a connection/i;

export function reportLikeChrome({ incoming }: Bidi): void {
  const documents = new Map<string, Document>();
  incoming.push((message) => {
    const { method = '', params } = message;
    if (message.type === 'error' && message.message) message.message = networkError(message.message);
    if (method === 'network.fetchError') params.errorText = networkError(params.errorText);
    if (method === 'log.entryAdded') return rewriteEntry(params, documents.get(params.source.context));
    if (params?.context) trackDocument(method, params, documents);
    return true;
  });
}

function networkError(text: string): string {
  const [, name] = NETWORK_ERRORS.find(([sign]) => sign.test(text)) ?? [];
  return name ? `net::ERR_${name}` : text.replace(/^.*\bNS_ERROR_(\w+).*/s, 'net::ERR_$1');
}

function trackDocument(
  method: string,
  { context, url, realm, sandbox }: { context: string; url: string; realm?: string; sandbox?: string },
  documents: Map<string, Document>,
): void {
  const update = (change: Partial<Document>): unknown =>
    documents.set(context, { url: '', ...documents.get(context), ...change });
  if (method === 'script.realmCreated' && !sandbox) update({ realm });
  else if (method.endsWith('.navigationStarted')) update({ isLeaving: true });
  else if (method.endsWith('.navigationCommitted')) update({ url, isLeaving: false });
  else if (/\.(navigationFailed|navigationAborted|downloadWillBegin)$/.test(method)) update({ isLeaving: false });
  else if (method.endsWith('.contextDestroyed')) documents.delete(context);
}

/** Rewrites a log entry as Chrome would report it. Returns false if the entry should be dropped. */
function rewriteEntry(entry: LogEntry, document: Document = { url: '' }): boolean {
  const text = entry.text ?? '';
  if (entry.level !== 'error') return true;
  if (document.isLeaving && CUT_OFF.test(text)) return false;
  if (entry.type === 'console') {
    // Firefox leaves an Error's message out of `args`, so the entry's text is used.
    if (entry.args?.some(({ type }) => type === 'error')) entry.args = [{ type: 'string', value: text }];
    return true;
  }
  const hasStack = Boolean(entry.stackTrace?.callFrames.length);
  const at = (url: string): LogEntry['stackTrace'] => ({ callFrames: [{ url, lineNumber: -1, columnNumber: -1 }] });
  if (hasStack || THROWN.test(text)) {
    entry.text = text.replace(/^uncaught exception: /, '').replace(/^\[object (\w+)\]$/, '$1');
    // An unhandled rejection has no stack. Add the document's URL, so that other sites' errors can be ignored.
    if (!hasStack) entry.stackTrace = at(document.url);
    return true;
  }
  Object.assign(entry, {
    type: 'console',
    method: 'error',
    args: [{ type: 'string', value: FIREFOX_NOTICE + text }],
    source: { ...entry.source, realm: document.realm },
    stackTrace: at(subjectOf(text) ?? document.url),
  });
  return !NO_ERROR_IN_CHROME.test(text);
}
