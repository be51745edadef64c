import { SIGN_IN_PATH } from '../browser/auth/sign-in-page.ts';
import { tidyFailure } from '../checks/run-checks.ts';
import type { Config } from '../config/resolve.ts';
import type { DriverContext } from '../drivers/driver.ts';
import { type Failure, type FailureKind, isError } from '../results/failure.ts';
import { seenOf } from '../results/finding-id.ts';
import type { Attachment } from '../results/job.ts';
import { skipped } from '../results/outcome.ts';
import type { Verdict } from '../scheduler/task.ts';
import { withoutSecrets } from '../system/redactor.ts';
import { plural, shortList } from '../system/text.ts';
import type { Causes } from './causes.ts';
import type { Difference } from './difference.ts';
import { introOf, stepsOf } from './probe.ts';
import type { Trial } from './trial.ts';
import type { Side } from './version.ts';

const KINDS: Partial<Record<Difference['topic'], FailureKind>> = {
  fault: 'script',
  request: 'network',
  part: 'element',
};

/** Turns a job's trials into its verdict, and stores its screenshots. The first trial is that of the job's own page. */
export function verdictOfTrials(
  trials: Trial[],
  causes: Causes,
  token: string,
  { artifacts, redact, config }: Pick<DriverContext, 'artifacts' | 'redact' | 'config'>,
): { verdict: Verdict; attachments: Attachment[] } {
  const [own] = trials;
  const attachments: Attachment[] = [];
  const shown = toReport(trials, causes);
  const unproven = shown.some(({ difference }) => isError(difference)) ? undefined : whyUnproven(trials, config);
  if (unproven) return { verdict: skipped('unverified', unproven), attachments };

  const attach = (trial: Trial, side: Side): string | undefined => {
    const name = `${side}-${trials.indexOf(trial)}`;
    const screenshot = trial.seen[side].findLast((seen) => seen.screenshot)?.screenshot;
    if (!attachments.some((one) => one.name === name))
      attachments.push(...artifacts.attach(token, name, 'jpg', screenshot));
    return attachments.find((one) => one.name === name)?.name;
  };
  // Of the probes that show one cause, the one with screenshots is reported, and otherwise the first, which is the simplest.
  const rankOf = ({ trial, difference }: (typeof shown)[number]): number =>
    (isError(difference) ? 0 : 2) + Number(!trial.verdict);
  const byCause = Map.groupBy(
    shown.toSorted((a, b) => rankOf(a) - rankOf(b)),
    ({ difference }) => difference.key,
  );
  const failures = [...byCause.values()]
    .flatMap((all) => all.slice(0, 1))
    .map(({ trial, difference }): Failure => {
      const { severity, topic, key, message, changes, evidence } = difference;
      const pictures = trial.verdict && { base: attach(trial, 'base'), head: attach(trial, 'head') };
      const failure: Failure = {
        check: 'compare',
        kind: KINDS[topic] ?? 'assertion',
        severity,
        key,
        message: `${introOf(trial.probe)} ${message}`,
        seen: seenOf(changes.map(({ after }) => after).join()),
        evidence,
        difference: { steps: stepsOf(trial.probe), changes: withoutSecrets(changes, redact), attachments: pictures },
      };
      return tidyFailure(failure, redact);
    });

  const compared = trials.filter(({ isCompared }) => isCompared);
  const checks = {
    passCount: compared.filter((trial) => !causes.differencesIn(trial).some(isError)).length,
    failCount: failures.filter(isError).length,
    failures,
    pageChecks: ['compare'],
    httpStatus: own?.pairAt(0)?.[1].status || undefined,
    note: noteOn(trials),
  };
  return { verdict: { kind: 'checked', checks }, attachments };
}

/** Why finding no error in these trials would prove nothing. Undefined if it does prove something. */
function whyUnproven(trials: Trial[], config: Config): string | undefined {
  const [own] = trials;
  if (!own) return 'Not compared: it signs out, which needs test data and a session that was made with a password.';
  const obstacleOn = (side: Side): string | undefined => own.seen[side][0]?.obstacle;
  if (!own.pairAt(0) || (obstacleOn('base') && obstacleOn('head'))) {
    const side = obstacleOn('base') ? 'base' : 'head';
    return `Not compared. On the ${side}: ${obstacleOn(side) ?? 'the page could not be read'}`;
  }
  if (showsOnlySignIn(own, config))
    return 'Not compared: both versions ask for a sign-in in place of the page. Give the route a role that may open it, or an expectRedirect.';
  const [undecided] = trials.flatMap(({ probe, verdict }) =>
    (verdict?.undecided ?? []).map(({ message }) => `${introOf(probe)} ${message}`),
  );
  return undecided && `A difference showed, but the steps could not be repeated to confirm it. ${undecided}`;
}

/** Whether a route's page stayed behind a sign-in on both versions, although the config does not expect that. */
function showsOnlySignIn(own: Trial, config: Config): boolean {
  const { section, path, action, after } = own.probe;
  if (action || after || !own.pairAt(0)?.every(({ asksToSignIn }) => asksToSignIn)) return false;
  const route = config.routes[section]?.find((one) => one.path === path.base);
  return !route?.expectRedirect && !route?.expectStatus && !SIGN_IN_PATH.test(path.base);
}

/** What an action changes on its page has one cause, so only its most telling error is reported. */
function toReport(trials: Trial[], causes: Causes): { trial: Trial; difference: Difference }[] {
  const ofPages = new Set(
    trials.flatMap((trial) => (trial.probe.action ? [] : causes.differencesIn(trial))).map(({ key }) => key),
  );
  return trials.flatMap((trial) => {
    const all = causes.differencesIn(trial);
    const [, ...consequences] = trial.probe.action ? all.filter((one) => isError(one) && !ofPages.has(one.key)) : [];
    return all.filter((one) => !consequences.includes(one)).map((difference) => ({ trial, difference }));
  });
}

function noteOn(trials: Trial[]): string | undefined {
  const stepOf = ({ probe }: Trial): string => stepsOf(probe).at(-1)?.replace(/\.$/, '') ?? '';
  const unseen = trials.filter(({ isCompared }) => !isCompared).map(stepOf);
  const varying = trials.flatMap(({ verdict }) => verdict?.noise ?? []).filter(isError);
  const sentences = [
    failingAlike(trials).length > 0 && `Fails alike on both versions: ${shortList(failingAlike(trials))}.`,
    unseen.length > 0 && `Not done on both versions: ${shortList(unseen)}.`,
    varying.length > 0 && `Not compared, as the base itself varies there: ${plural(varying.length, 'value')}.`,
  ];
  return sentences.filter(Boolean).join(' ') || undefined;
}

/** The faults of the pages that were opened as the job's own role, if both versions have them. */
function failingAlike(trials: Trial[]): string[] {
  const faults = trials.flatMap((trial) => {
    const [base, head] = trial.pairAt(0) ?? [];
    const { job, section, path } = trial.probe;
    if (!base || !head || section !== job.section) return [];
    const isOwnPage = trial === trials[0];
    if (base.status === head.status && head.status >= (isOwnPage ? 400 : 500))
      return `${path.head} answers ${head.status}`;
    const shared = head.faults.filter(({ message }) =>
      base.faults.some((one) => one.message.replaceAll(base.appUrl, head.appUrl) === message),
    );
    return isOwnPage ? shared.map(({ message }) => message) : [];
  });
  return [...new Set(faults)];
}
