// Firefox words its errors differently from Chrome. A fault that shows in both is still one finding, with Chrome's id.
// Failures are compared by `key`, which holds the browser's words and is never reworded.
import type { Failure } from './failure.ts';
import { findingId } from './finding-id.ts';
import type { Job, JobResult } from './job.ts';

/** The prefix added to a console message that Firefox itself logged, rather than the page's script. */
export const FIREFOX_NOTICE = 'Firefox: ';

const WORDINGS: [RegExp, string][] = [
  [
    /can't access property "?([^",]*?)"?(?:, .*? is| of) (undefined|null)\b/,
    "Cannot read properties of $2 (reading '$1')",
  ],
  [/can't access lexical declaration (?=')/, 'Cannot access '],
  [/invalid assignment to const '[^']*'/, 'Assignment to constant variable.'],
  [/can't convert (undefined|null) to object/, 'Cannot convert undefined or null to object'],
  [/InternalError: too much recursion/, 'RangeError: Maximum call stack size exceeded'],
  [/RangeError: invalid date/, 'RangeError: Invalid time value'],
  [/URL constructor: .* is not a valid URL\./, "Failed to construct 'URL': Invalid URL"],
  [/NetworkError when attempting to fetch resource\./, 'Failed to fetch'],
  [/error loading dynamically imported module/, 'Failed to fetch dynamically imported module'],
];
/** Pairs of patterns for the same error in Firefox and in Chrome. If they capture a name, the names must be equal. */
const COUNTERPARTS: [RegExp, RegExp][] = [
  [/\(reading '(.*?)'\)/, /(?:\(setting|destructure property) '(.*?)'/],
  [/TypeError: .*(?:has no properties|is undefined|is null)/, /Cannot destructure/],
  [/(\w+)\W* is not (?:a function|a constructor|iterable)/, /(\w+)\W* is not (?:a function|a constructor|iterable)/],
  [/SyntaxError: JSON/, /SyntaxError: .*JSON/],
  [/Error: \w+\.(\w+): /, /Failed to execute '(\w+)'/],
  [/Error: (\w+) constructor: /, /Failed to construct '(\w+)'/],
  [/SyntaxError: (?!JSON)/, /SyntaxError: (?!.*JSON)/],
];
const POLICY = /Content.Security.Policy/;
const ADDRESS = /\b(?:https?|wss?):\/\/[^\s'"”)]*[^\s'"”).]/;
/** Firefox and Chrome report different columns for the same expression, so allow this much difference. */
const MAX_COLUMN_DISTANCE = 100;

/** `browser` is a browser's name, or the path of its executable. */
export function isFirefox(browser: string | undefined): boolean {
  return /firefox[^/\\]*$/i.test(browser ?? '');
}

/** Translates the Firefox errors that have an exact counterpart in Chrome. Any other text stays as it is. */
export function inChromeWords(text: string): string {
  return WORDINGS.reduce((words, [ofFirefox, ofChrome]) => words.replace(ofFirefox, ofChrome), text);
}

/** Returns the job's result. A Firefox failure that Chrome also had on this route is given Chrome's failure key. */
export function withSharedKeys(
  job: Job,
  siblings: Job[],
  resultOf: (job: Job) => JobResult | undefined,
): JobResult | undefined {
  const result = resultOf(job);
  if (!result?.failures || !isFirefox(job.browser)) return result;
  const isTwin = ({ subject, section, device, browser }: Job): boolean =>
    subject.name === job.subject.name && section === job.section && device === job.device && !isFirefox(browser);
  const ofChrome = siblings.filter(isTwin).flatMap((twin) => resultOf(twin)?.failures ?? []);
  const [own, others] = [result.failures, ofChrome].map((all) => new Set(all.map(({ key }) => findingId(key))));
  const unpaired = new Set(ofChrome.filter(({ key }) => !own?.has(findingId(key))));
  const paired = (failure: Failure): Failure => {
    const twin = others?.has(findingId(failure.key))
      ? undefined
      : unpaired.values().find((one) => isSameFault(failure, one));
    return twin && unpaired.delete(twin)
      ? { ...failure, key: twin.key, formerKey: failure.key, ids: twin.ids }
      : failure;
  };
  return { ...result, failures: result.failures.map(paired) };
}

/** The URL that a browser's console message is about. Ignores the allowed URLs that a CSP error lists. */
export function subjectOf(message: string): string | undefined {
  return ADDRESS.exec(message.replace(/ violates the following.*/s, ''))?.[0];
}

function isSameFault(ofFirefox: Failure, ofChrome: Failure): boolean {
  const isSameIn = (ofOne: RegExp, ofOther = ofOne): boolean => {
    const [one, other] = [ofOne.exec(ofFirefox.key), ofOther.exec(ofChrome.key)];
    return one !== null && other !== null && one[1] === other[1];
  };
  if (ofFirefox.key.includes(FIREFOX_NOTICE)) return isSameNotice(ofFirefox, ofChrome);
  if (ofFirefox.check !== ofChrome.check) return false;
  if (ofFirefox.check === 'failedRequests') return isSameIn(/^(.*) net::\w+$/);
  // Chrome names an error by its class, and Firefox by its `name`.
  const isAlike = isSameIn(/^Uncaught \w+: (.+)/) || COUNTERPARTS.some((pair) => isSameIn(...pair));
  return isAlike && mayBeSamePlace(ofFirefox, ofChrome);
}

/** Whether a message logged by Firefox itself, such as a CSP block, matches Chrome's message or failed request. */
function isSameNotice({ key }: Failure, ofChrome: Failure): boolean {
  const isOfRequest = ofChrome.check === 'failedRequests' || ofChrome.key.includes('Failed to load module script');
  const subject = isOfRequest ? ofChrome.evidence : subjectOf(ofChrome.key);
  if (subject !== subjectOf(key) || ofChrome.check === 'uncaughtErrors') return false;
  return subject !== undefined || (POLICY.test(key) && POLICY.test(ofChrome.key));
}

/**
 * Whether two errors could have the same source location. A missing location matches any: Firefox gives none for a
 * rejected promise, and Chrome none for a syntax error.
 */
function mayBeSamePlace(...failures: [Failure, Failure]): boolean {
  const [one, other] = failures.map(({ evidence = '' }) => /\n\s+at .*?(https?:\S+:[1-9]\d*):(\d+)/.exec(evidence));
  return !one || !other || (one[1] === other[1] && Math.abs(Number(one[2]) - Number(other[2])) < MAX_COLUMN_DISTANCE);
}
