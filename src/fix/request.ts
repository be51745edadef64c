// Turns what the user asks `fix` for into the items of a new fix.
import type { Config } from '../config/resolve.ts';
import type { Flow } from '../flows/files/flow.ts';
import { loadFlows } from '../flows/files/load.ts';
import type { Issue } from '../github/issue.ts';
import { findFlows } from '../planning/job-kinds.ts';
import { isError } from '../results/failure.ts';
import type { FixItem } from '../results/fix.ts';
import { NO_USAGE } from '../results/job.ts';
import type { Finding, Summary } from '../results/summary-types.ts';
import { hashOf } from '../system/hash.ts';

export interface FixRequest {
  findings?: Finding[];
  /** The id of the sweep that the findings come from. */
  sweep?: string;
  /** Flow names, as the user typed them. */
  flows?: string[];
  issue?: Issue;
}

export interface FixPlan {
  /** Two starts that ask for the same work get the same hash. */
  hash: string;
  items: FixItem[];
  /** The team's flows that the items are about. */
  flows: Flow[];
}

/** Leaves out changed screenshots, since only a person knows whether the old or the new one is right. */
export function findingsToFix({ findings }: Summary): Finding[] {
  return findings.filter((finding) => isError(finding) && !finding.known && finding.check !== 'visual');
}

/** Throws a `SetupError` for a flow that does not exist. */
export function planFix(config: Config, { findings = [], flows: typed = [], issue }: FixRequest): FixPlan {
  const all = loadFlows(config);
  const named = findFlows(all, typed, config.flows.dir);
  const items = [
    ...[...new Map(findings.map((one) => [one.id, one])).values()].map((one) =>
      newItem('finding', one.id, one.message, routesToFix(one)),
    ),
    ...named.map(({ name, text }) => newItem('flow', name, text?.title ?? name, [name])),
    ...(issue ? [newItem('issue', `${issue.number}`, issue.title, [])] : []),
  ];
  const contents = [named.map(({ text, recording }) => text?.hash ?? recording), issue?.title, issue?.body];
  return {
    items,
    hash: hashOf([items.map(({ kind, id }) => `${kind} ${id}`).sort(), contents]),
    flows: all.filter(({ name }) => items.some(({ routes }) => routes.includes(name))),
  };
}

/** Leaves out the routes on which the finding is dismissed. A finding dismissed everywhere was named on purpose, so it keeps all. */
function routesToFix({ routes, known, knownOn }: Finding): string[] {
  return known ? routes : routes.filter((route) => !knownOn?.routes.includes(route));
}

function newItem(kind: FixItem['kind'], id: string, title: string, routes: string[]): FixItem {
  return { kind, id, title, routes, status: 'pending', tries: [], flags: [], usage: NO_USAGE };
}
