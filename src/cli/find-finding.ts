import type { Failure } from '../results/failure.ts';
import { idsOf } from '../results/finding-id.ts';
import { summarize } from '../results/summary.ts';
import type { Finding, Summary } from '../results/summary-types.ts';
import { SetupError } from '../system/errors.ts';
import { latestSweep, type ProjectPaths } from './project-paths.ts';

export interface FoundFinding {
  finding: Finding;
  /** The one whose message the finding shows. */
  failure: Failure;
  summary: Summary;
}

/** Takes an id as a person copies it from a report: in brackets or not, and from this release or an earlier one. */
export function findFinding(typed: string, paths: ProjectPaths): FoundFinding {
  const id = typed
    .trim()
    .toLowerCase()
    .replace(/^\[|\]$/g, '');
  const sweep = latestSweep(paths);
  const summary = summarize(sweep);
  const failures = [...sweep.results.values()].flatMap((result) => result.failures ?? []);
  const named = failures.filter((failure) => idsOf(failure).includes(id));
  const [first] = named;
  const finding = first && summary.findings.find((one) => one.id === idsOf(first)[0]);
  if (!finding) throw new SetupError(`The latest sweep has no finding ${typed}. claude-runner report lists their ids.`);
  return { finding, failure: named.find(({ message }) => message === finding.message) ?? first, summary };
}
