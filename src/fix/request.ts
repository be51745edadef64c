// Turns the arguments of `fix` (findings, flows or a GitHub issue) into the list of items to fix.
import type { Config } from '../config/resolve.ts';
import type { Flow } from '../flows/files/flow.ts';
import { loadFlows } from '../flows/files/load.ts';
import type { Issue } from '../github/issue.ts';
import { findFlows } from '../planning/job-kinds.ts';
import type { Base } from '../results/events.ts';
import { isError } from '../results/failure.ts';
import type { FixItem } from '../results/fix.ts';
import { NO_USAGE } from '../results/job.ts';
import type { Criterion } from '../results/review.ts';
import type { Finding, Summary } from '../results/summary-types.ts';
import { hashOf } from '../system/hash.ts';
import { shortList } from '../system/text.ts';

export interface FixRequest {
  findings?: Finding[];
  /** The id of the sweep that the findings come from. */
  sweep?: string;
  /** The base of the comparison or review that has found the differences among the findings. */
  comparedWith?: Base;
  /** Flow names, as the user typed them. */
  flows?: string[];
  issue?: Issue;
}

export interface FixPlan {
  /** A hash of the requested work, used to recognize that a command repeats an earlier one and can resume it. */
  hash: string;
  items: FixItem[];
  comparedWith?: Base;
  /** The user's flows that belong to the items being fixed. */
  flows: Flow[];
}

/**
 * The errors that `fix` takes by default. Changed screenshots are left out, as only a person knows which is right. So are
 * a review's errors that the base has too, and those that only a criterion shows.
 */
export function findingsToFix({ findings, review }: Summary): Finding[] {
  const ofChange = review && [...review.differences, ...review.newErrors, ...review.unattributedErrors];
  return findings
    .filter((finding) => isError(finding) && !finding.known && finding.check !== 'visual')
    .filter((finding) => ofChange?.some(({ id }) => id === finding.id) ?? true);
}

/** A message if any of these criteria or suspicions of a review has failed. `fix` runs only the project's own flows. */
export function whyCriteriaStay(criteria: Criterion[]): string | undefined {
  const names = criteria.flatMap(({ name, status }) => (status === 'not-met' ? name : []));
  if (names.length === 0) return undefined;
  return `fix does not work on a review's criteria and suspected bugs, and these have failed: ${shortList(names, 12)}. To fix one, copy its flow from the criteria's folder into flows.dir, and run: claude-runner fix --flow ${names[0]}`;
}

/** Builds the list of items to fix. Throws a `SetupError` if a named flow does not exist. */
export function planFix(config: Config, request: FixRequest): FixPlan {
  const { findings = [], flows: typed = [], issue, comparedWith } = request;
  const all = loadFlows(config);
  const named = findFlows(all, typed, config.flows.dir);
  const items = [
    ...[...new Map(findings.map((one) => [one.id, one])).values()].map((one) => ({
      ...newItem('finding', one.id, one.message, routesToFix(one)),
      isDifference: one.difference && true,
    })),
    ...named.map(({ name, text }) => newItem('flow', name, text?.title ?? name, [name])),
    ...(issue ? [newItem('issue', `${issue.number}`, issue.title, [])] : []),
  ];
  const contents = [named.map(({ text, recording }) => text?.hash ?? recording), issue?.title, issue?.body];
  if (comparedWith) contents.push(comparedWith.commit ?? comparedWith.name);
  return {
    items,
    comparedWith,
    hash: hashOf([items.map(({ kind, id }) => `${kind} ${id}`).sort(), contents]),
    flows: all.filter(({ name }) => items.some(({ routes }) => routes.includes(name))),
  };
}

/** The finding's routes, minus those where it is dismissed. A fully dismissed finding was named, so keeps all. */
function routesToFix({ routes, known, knownOn }: Finding): string[] {
  return known ? routes : routes.filter((route) => !knownOn?.routes.includes(route));
}

function newItem(kind: FixItem['kind'], id: string, title: string, routes: string[]): FixItem {
  return { kind, id, title, routes, status: 'pending', tries: [], flags: [], usage: NO_USAGE };
}
