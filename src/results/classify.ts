// Classifies failures that exist only as text: the audit extension's messages, and results stored by the first release.
import type { Failure, FailureKind } from './failure.ts';
import { inChromeWords } from './firefox.ts';

const DISABLED =
  /\b(is|was|are) disabled\b|\bnot (enabled|clickable|interactable|editable)\b|\bdisabled (button|element)\b/i;

// The first matching pattern wins, so specific patterns come before looser ones.
const PATTERNS: [FailureKind, RegExp][] = [
  ['script', /^Build error|\bScript error\b/i],
  ['network', /^Request failed\b|\bnet::ERR_|\b(Failed to fetch|fetch failed|network ?error|socket hang up)\b/i],
  ['network', /\bE(CONN[A-Z]+|NOTFOUND|HOSTUNREACH|AI_AGAIN)\b|\bconnection (refused|reset)\b|\bHTTP 50[23]\b/i],
  ['script', /^(Uncaught|Console error)\b|\b(Type|Reference|Syntax|Range)Error\b|\bis not (a function|defined)\b/],
  ['assertion', /\bText not found\b|^Accessibility\b/i],
  ['timeout', /\btime[ds]? ?out\b|\bTimeoutError\b|\bETIMEDOUT\b|\bHTTP (408|504)\b/i],
  ['element', /\b(element|button|selector|locator|link|field|input)\b.*\b(not (found|visible|attached)|missing)\b/i],
  ['element', /\b(no such|missing|(could not|cannot|unable to) (find|locate)( the)?) (element|button|selector)\b/i],
  ['element', DISABLED],
];

/** The kind of a failed check, judged from its message. A message that fits no other kind is an `assertion`. */
export function classifyFailure(failure: string | Error): FailureKind {
  const message = withoutQuotes(typeof failure === 'string' ? failure : `${failure.name}: ${failure.message}`);
  return PATTERNS.find(([, pattern]) => pattern.test(message))?.[0] ?? 'assertion';
}

export function failureFromText(message: string, step?: string): Failure {
  const kind = classifyFailure(message);
  const isMissing = kind === 'element' && !DISABLED.test(withoutQuotes(message));
  const retryable = kind === 'network' || kind === 'timeout' || isMissing || undefined;
  return { check: 'extension', kind, message, key: inChromeWords(message), retryable, step };
}

/** The HTTP status of the failed request that a message mentions: 0 for no response, undefined for no such request. */
export function requestStatusIn(message: string): number | undefined {
  const text = withoutQuotes(inChromeWords(message));
  if (
    /\bERR_(CONNECTION|EMPTY_RESPONSE|NETWORK|INTERNET|TIMED_OUT)|\bECONN|Failed to fetch|connection refused/i.test(
      text,
    )
  ) {
    return 0;
  }
  const status = /\b(?:HTTP|answered|returned|status(?: code| of)?:?) ([45]\d\d)\b|\b(401|50[234])\b(?![/\w])/i.exec(
    text,
  );
  return status ? Number(status[1] ?? status[2]) : undefined;
}

// Removes quoted text and selectors, which come from the page: `Element not found: #timeout` is not a timeout.
function withoutQuotes(message: string): string {
  return message
    .slice(0, 1000)
    .replace(/"[^"]*"/g, '""')
    .replace(/(not found): .*/i, '$1')
    .replace(/(Expected at (?:least|most) \d+) of .*/, '$1');
}
