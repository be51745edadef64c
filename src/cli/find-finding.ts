import type { Base } from '../results/events.ts';
import type { Failure } from '../results/failure.ts';
import { asFindingId, idsOf } from '../results/finding-id.ts';
import { summarize } from '../results/summary.ts';
import type { Finding, Summary } from '../results/summary-types.ts';
import type { Sweep } from '../results/sweep.ts';
import { withReview } from '../review/verdict/verdict.ts';
import { compareFolder, reviewFolder } from '../state/folder.ts';
import { readSweep } from '../state/journal.ts';
import { SetupError } from '../system/errors.ts';
import { warn } from './output.ts';
import { latestSweep, type ProjectPaths } from './project-paths.ts';

export interface FoundFinding {
  finding: Finding;
  /** The failure whose message the finding shows. */
  failure: Failure;
  summary: Summary;
  /** The version that the comparison or the review ran as its base. */
  base?: Base;
}

/** The latest sweep, comparison and review, the newest first. Throws a `SetupError` if there is none. */
export function latestRuns(paths: ProjectPaths): [Sweep, ...Sweep[]] {
  const folders = [paths.state, compareFolder(paths.stateDir), reviewFolder(paths.stateDir)];
  const journals = folders.flatMap(({ journal }) => readSweep(journal, warn) ?? []);
  const [newest = latestSweep(paths), ...older] = journals.sort((a, b) => b.updatedAt - a.updatedAt);
  return [newest, ...older];
}

/** Finds a finding by id in the latest sweep, comparison or review, the newest first. Ids from older releases work too. */
export function findFinding(typed: string, paths: ProjectPaths): FoundFinding {
  const id = asFindingId(typed);
  const sweeps = latestRuns(paths);
  for (const sweep of sweeps) {
    const found = findingIn(sweep, id);
    if (found) return found;
  }
  const others = [
    ...(sweeps.some(({ base }) => base) ? [{ name: 'comparison', flag: '--compare' }] : []),
    ...(sweeps.some(({ review }) => review) ? [{ name: 'review', flag: '--review' }] : []),
  ];
  const nor = others.map(({ name }) => `, and nor has the latest ${name}`).join('');
  const flags = others.map(({ name, flag }) => `, with ${flag} for the ${name}`).join('');
  throw new SetupError(`The latest sweep has no finding ${typed}${nor}. claude-runner report lists their ids${flags}.`);
}

/** Throws if `--finding` names a difference. A sweep could never show it, and would seem to say that it is gone. */
export function refuseDifference(id: string, stateDir: string): void {
  const comparison = readSweep(compareFolder(stateDir).journal);
  const finding = comparison && findingIn(comparison, id)?.finding;
  if (finding?.difference)
    throw new SetupError(`${id} was found by a comparison, and a sweep cannot see it. Run: ${finding.command}`);
}

export function findingIn(sweep: Sweep, id: string): FoundFinding | undefined {
  const summary = withReview(summarize(sweep), sweep);
  const failures = [...sweep.results.values()].flatMap((result) => result.failures ?? []);
  const named = failures.filter((failure) => idsOf(failure).includes(id));
  const [first] = named;
  const finding = first && summary.findings.find((one) => one.id === idsOf(first)[0]);
  if (!finding) return undefined;
  const failure = named.find(({ message }) => message === finding.message) ?? first;
  return { finding, failure, summary, base: baseOf(sweep) };
}

export function baseOf({ base, review }: Sweep): Base | undefined {
  return review?.baseCommit ? { name: review.change.base, commit: review.baseCommit } : base;
}
