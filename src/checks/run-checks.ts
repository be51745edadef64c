import type { PageLog } from '../browser/page/page-log.ts';
import type { Failure } from '../results/failure.ts';
import { isError } from '../results/failure.ts';
import type { Redact } from '../system/redactor.ts';
import { cut, oneLine, printable } from '../system/text.ts';
import type { CheckContext, Found, PageCheck } from './page-check.ts';

/** What the page checks say about a page. */
export interface PageVerdict {
  /** The keys of the checks that ran. */
  ran: string[];
  passCount: number;
  failures: Failure[];
  incomplete?: boolean;
}

const MAX_MESSAGE = 600;
const MAX_EVIDENCE = 2000;

/** Runs each check that is on. One that finds nothing counts as one pass. */
export async function runPageChecks(context: CheckContext, redact: Redact, hasDocument: boolean): Promise<PageVerdict> {
  const results: { name: string; check: PageCheck; failures: Failure[] }[] = [];
  for (const name of enabledChecks(context)) {
    const check = await loadCheck(name);
    if (check.needsDocument && !hasDocument) continue;
    const found = await check.run(context);
    // The status is the route's verdict whatever `ignore` says. `expectStatus` is the way to allow one.
    const kept = name === 'status' ? found : found.filter((one) => !isIgnored(one, context.log));
    results.push({ name, check, failures: kept.map((one) => tidyFailure({ ...one, check: name }, redact)) });
  }

  const hasCause = results.some(({ check, failures }) => !check.isSymptom && failures.some(isError));
  const reported = results.flatMap(({ check, failures }) => (check.isSymptom && hasCause ? [] : failures));
  const distinct = new Map(reported.map((failure) => [failure.message, failure]));
  // Requests race each other; the order of the results should not.
  const inOrder = (a: Failure, b: Failure): number =>
    Number(b.check === 'status') - Number(a.check === 'status') || a.message.localeCompare(b.message);
  return {
    ran: results.map(({ name }) => name),
    passCount: results.filter(({ failures }) => !failures.some(isError)).length,
    failures: [...distinct.values()].sort(inOrder),
    incomplete: !hasDocument || results.some(({ check, failures }) => check.hidesOtherFaults && failures.length > 0),
  };
}

/** Redacts first: a secret that was cut or reflowed would no longer be recognised. */
export function tidyFailure(failure: Failure, redact: Redact): Failure {
  const tidy = (text: string): string => cut(oneLine(redact(text)), MAX_MESSAGE);
  const { message, key, formerKey, evidence } = failure;
  return {
    ...failure,
    message: tidy(message),
    key: tidy(key),
    formerKey: formerKey && tidy(formerKey),
    evidence: evidence ? cut(printable(redact(evidence)), MAX_EVIDENCE) : undefined,
  };
}

function enabledChecks({ config, route }: CheckContext): string[] {
  const { ignore: _ignore, ...settings } = config.pageChecks;
  const all = { ...settings, status: settings.status || route.expectStatus !== undefined };
  return Object.entries(all).flatMap(([name, setting]) => (setting ? name : []));
}

const loaded = new Map<string, Promise<{ check: PageCheck }>>();

/** Only when it is on, since some bring a large library. */
async function loadCheck(name: string): Promise<PageCheck> {
  const file = name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  return (await loaded.getOrInsertComputed(name, () => import(`./${file}.ts`))).check;
}

function isIgnored({ message, evidence = '' }: Found, log: PageLog): boolean {
  return log.isIgnored(oneLine(message), evidence);
}
