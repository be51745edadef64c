// Firefox words its errors differently from Chrome. A fault that shows in both is still one finding, with Chrome's id.
import type { Failure } from './failure.ts';
import { findingId } from './finding-id.ts';
import type { Job, JobResult } from './job.ts';

/** Begins a console message that comes from the browser, and not from the page. */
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
/** Errors that can be one fault, in Firefox's key and in Chrome's. Where both name a subject, it has to be the same. */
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
/** The browsers point at different parts of one expression. */
const MAX_COLUMN_DISTANCE = 100;

/** `browser` is a name or a path. */
export function isFirefox(browser: string | undefined): boolean {
  return /firefox[^/\\]*$/i.test(browser ?? '');
}

/** Translates the Firefox errors that have an exact counterpart in Chrome. Any other text stays as it is. */
export function inChromeWords(text: string): string {
  return WORDINGS.reduce((words, [ofFirefox, ofChrome]) => words.replace(ofFirefox, ofChrome), text);
}

/** The job's result. In Firefox, a fault that Chrome met too, on the same route and in other words, gets Chrome's key. */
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

/** The address that a browser's own message is about. The allowed addresses that a policy error lists are ignored. */
export function subjectOf(message: string): string | undefined {
  return ADDRESS.exec(message.replace(/ violates the following.*/s, ''))?.[0];
}

function isSameFault(ofFirefox: Failure, ofChrome: Failure): boolean {
  const isSameIn = (ofOne: RegExp, ofOther = ofOne): boolean => {
    const [one, other] = [ofOne.exec(ofFirefox.key), ofOther.exec(ofChrome.key)];
    return one !== null && other !== null && one[1] === other[1];
  };
  if (ofFirefox.message.includes(FIREFOX_NOTICE)) return isSameNotice(ofFirefox, ofChrome);
  if (ofFirefox.check !== ofChrome.check) return false;
  if (ofFirefox.check === 'failedRequests') return isSameIn(/^(.*) net::\w+$/);
  // Chrome names an error by its class, and Firefox by its `name`.
  const isAlike = isSameIn(/^Uncaught \w+: (.+)/) || COUNTERPARTS.some((pair) => isSameIn(...pair));
  return isAlike && mayBeSamePlace(ofFirefox, ofChrome);
}

/** Compares the browsers' own messages, as for a request that a policy blocks. Chrome may report a failed request instead. */
function isSameNotice({ message }: Failure, ofChrome: Failure): boolean {
  const isOfRequest = ofChrome.check === 'failedRequests' || ofChrome.message.includes('Failed to load module script');
  const subject = isOfRequest ? ofChrome.evidence : subjectOf(ofChrome.message);
  if (subject !== subjectOf(message) || ofChrome.check === 'uncaughtErrors') return false;
  return subject !== undefined || (POLICY.test(message) && POLICY.test(ofChrome.message));
}

/** Firefox gives no place for a rejection, and Chrome none for a script that does not parse. */
function mayBeSamePlace(...failures: [Failure, Failure]): boolean {
  const [one, other] = failures.map(({ evidence = '' }) => /\n\s+at .*?(https?:\S+:[1-9]\d*):(\d+)/.exec(evidence));
  return !one || !other || (one[1] === other[1] && Math.abs(Number(one[2]) - Number(other[2])) < MAX_COLUMN_DISTANCE);
}
