import type { PageLog } from '../browser/page/page-log.ts';
import { enabledChecks } from '../config/page-checks.ts';
import type { Failure } from '../results/failure.ts';
import { isError } from '../results/failure.ts';
import { idsOf } from '../results/finding-id.ts';
import { inChromeWords } from '../results/firefox.ts';
import type { Redact } from '../system/redactor.ts';
import { cut, oneLine, printable } from '../system/text.ts';
import type { CheckContext, Found, PageCheck } from './page-check.ts';
import { PageReader } from './page-reader.ts';

/** The combined result of the page checks on one page. */
export interface PageVerdict {
  /** The keys of the checks that ran. */
  ran: string[];
  passCount: number;
  failures: Failure[];
  /** Some checks could not run. */
  incomplete?: boolean;
}

interface NamedCheck {
  name: string;
  check: PageCheck;
}

const MAX_MESSAGE = 600;
const MAX_EVIDENCE = 2000;

/** Runs each enabled check. A check that finds nothing counts as one pass. */
export async function runPageChecks(page: Omit<CheckContext, 'reader'>, hasDocument: boolean): Promise<PageVerdict> {
  const context = { ...page, reader: new PageReader(page.tab, page.signal) };
  const { config, route, log, redact } = context;
  const checks = await Promise.all(enabledChecks(config.pageChecks, route).map(loadCheck));
  const results: (NamedCheck & { failures: Failure[] })[] = [];
  const ran: string[] = [];
  let isContentMissing = false;
  for (const { name, check } of checks.sort((a, b) => runOrderOf(a) - runOrderOf(b))) {
    if ((check.needsDocument && !hasDocument) || (check.needsContent && isContentMissing)) continue;
    const found = await check.run(context);
    ran.push(name);
    if (!found) continue;
    // `ignore` does not apply to the status. A route allows an error status with `expectStatus`.
    const kept = name === 'status' ? found : found.filter((one) => !isIgnored(one, log));
    isContentMissing ||= kept.some(({ hidesOtherFaults }) => hidesOtherFaults);
    const failures = kept.map(({ hidesOtherFaults: _, ...one }) => tidyFailure({ ...one, check: name }, redact));
    results.push({ name, check, failures });
  }

  const hasCause = results.some(({ check, failures }) => !check.isSymptom && failures.some(isError));
  const reported = results.flatMap(({ check, failures }) => (check.isSymptom && hasCause ? [] : failures));
  const distinct = new Map(reported.map((failure) => [failure.message, failure]));
  // Sort the failures, so that their order does not depend on which request finished first.
  const inOrder = (a: Failure, b: Failure): number =>
    Number(b.check === 'status') - Number(a.check === 'status') || a.message.localeCompare(b.message);
  return {
    ran,
    passCount: results.filter(({ failures }) => failures.length === 0).length,
    failures: [...distinct.values()].sort(inOrder),
    incomplete: !hasDocument || isContentMissing,
  };
}

// The status goes first, since other checks are skipped on an error page. The checks of the log go last, since the log
// grows while the others wait.
function runOrderOf({ name, check }: NamedCheck): number {
  if (name === 'status') return 0;
  return check.needsDocument ? 1 : 2;
}

/** Redacts and shortens a failure's texts. Redaction comes first, since a truncated secret would not be recognised. */
export function tidyFailure(failure: Failure, redact: Redact): Failure {
  const tidy = (text: string, mask = redact): string => cut(oneLine(mask(text)), MAX_MESSAGE);
  const { message, key, formerKey, quote, evidence } = failure;
  const keysWith = (mask: Redact): Keys => ({
    key: tidy(inChromeWords(key), mask),
    formerKey: formerKey && tidy(formerKey, mask),
  });
  return {
    ...failure,
    message: tidy(message),
    quote: quote && tidy(quote),
    ...withSteadyIds(keysWith, redact),
    evidence: evidence ? cut(printable(redact(evidence)), MAX_EVIDENCE) : undefined,
  };
}

type Keys = Pick<Failure, 'key' | 'formerKey'>;

/** Gives a failure ids that do not depend on which secrets this machine can redact, since teams commit the ids. */
export function withSteadyIds<Made extends Keys>(make: (mask: Redact) => Made, redact: Redact): Made {
  const [masked, steady] = [make(redact), make(redact.forId ?? redact)];
  return masked.key === steady.key ? masked : { ...masked, ids: idsOf(steady) };
}

const loaded = new Map<string, Promise<{ check: PageCheck }>>();

/** A check is imported only if it is on, since some need a large library. */
async function loadCheck(name: string): Promise<NamedCheck> {
  const file = name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  const { check } = await loaded.getOrInsertComputed(name, () => import(`./${file}.ts`));
  return { name, check };
}

export function isIgnored({ message, evidence = '' }: Found, log: PageLog): boolean {
  return log.isIgnored(oneLine(message), inChromeWords(oneLine(message)), evidence);
}
