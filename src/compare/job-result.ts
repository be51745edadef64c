import { tidyFailure } from '../checks/run-checks.ts';
import type { DriverContext } from '../drivers/driver.ts';
import { type Failure, type FailureKind, isError } from '../results/failure.ts';
import { seenOf } from '../results/finding-id.ts';
import type { Attachment } from '../results/job.ts';
import { skipped } from '../results/outcome.ts';
import type { Verdict } from '../scheduler/task.ts';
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
  { artifacts, redact }: Pick<DriverContext, 'artifacts' | 'redact'>,
): { verdict: Verdict; attachments: Attachment[] } {
  const [own] = trials;
  const attachments: Attachment[] = [];
  const shown = toReport(trials, causes);
  const obstacleOn = (side: Side): string | undefined => own?.seen[side][0]?.obstacle;
  const isUnseen = !own?.pairAt(0) || (obstacleOn('base') && obstacleOn('head'));
  if (isUnseen && !shown.some(({ difference }) => isError(difference))) {
    const side = obstacleOn('base') ? 'base' : 'head';
    const why = own
      ? `Not compared. On the ${side}: ${obstacleOn(side)}`
      : 'Not compared: it signs out, and only a session that was made with a password may be ended.';
    return { verdict: skipped('unverified', why), attachments };
  }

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
        difference: { steps: stepsOf(trial.probe), changes, attachments: pictures },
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
  const unseen = trials.filter(({ isCompared, probe }) => !isCompared && !probe.fetch).map(stepOf);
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
