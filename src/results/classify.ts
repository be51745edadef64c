import type { Outcome, Suspicion } from './driver.ts';
import type { FailureKind } from './events.ts';

const DISABLED =
  /\b(is|was|are) disabled\b|\bnot (enabled|clickable|interactable|editable)\b|\bdisabled (button|element)\b/i;

// The first match wins, so what the runner itself words comes before what only resembles it.
const SIGNS: [FailureKind, RegExp][] = [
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

/** The kind of a failed check, judged from its message. What fits no other kind is an `assertion`. */
export function classifyFailure(failure: string | Error): FailureKind {
  const message = withoutQuotes(typeof failure === 'string' ? failure : `${failure.name}: ${failure.message}`);
  return SIGNS.find(([, sign]) => sign.test(message))?.[0] ?? 'assertion';
}

/** Whether another try could end differently: network trouble, a timeout, or an element that was not there yet. */
export function isRetryable(message: string): boolean {
  const kind = classifyFailure(message);
  return kind === 'network' || kind === 'timeout' || (kind === 'element' && !DISABLED.test(withoutQuotes(message)));
}

/** Whether the failure looks like an outage or a lost sign-in, and so has to be confirmed before it counts. */
export function smellsOfOutage(message: string): boolean {
  return /\bERR_(CONNECTION|EMPTY_RESPONSE|INCOMPLETE|CONTENT_LENGTH|NETWORK|INTERNET|TIMED_OUT)|\bECONN|\bFailed to fetch\b|\bconnection refused\b|\b(401|50[234])\b(?![/\w])/i.test(
    withoutQuotes(message),
  );
}

/** What a failure may really be, by what the driver saw and by its messages. */
export function suspicionOf(outcome: Outcome): Suspicion | undefined {
  if (outcome.kind !== 'audited' || outcome.checks.failCount === 0) return undefined;
  const signs = outcome.checks.errors.filter(smellsOfOutage);
  if (signs.some((message) => !/\b401\b/.test(message))) return 'outage';
  return outcome.suspicion ?? (signs.length > 0 ? 'sign-out' : undefined);
}

// Quoted text and selectors come from the page: `Element not found: #timeout` is no timeout.
function withoutQuotes(message: string): string {
  return message
    .slice(0, 1000)
    .replace(/"[^"]*"/g, '""')
    .replace(/(not found): .*/i, '$1')
    .replace(/(Expected at least \d+) of .*/, '$1');
}
