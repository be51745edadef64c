import type { Failure } from '../../results/failure.ts';
import { isError } from '../../results/failure.ts';
import { idsOf } from '../../results/finding-id.ts';
import type { FixItem } from '../../results/fix.ts';
import type { JobResult } from '../../results/job.ts';
import type { Part } from '../../results/outline.ts';

/** What one job showed in a sweep of the worktree. */
export interface Observation {
  /** The route, or the flow's name. */
  route: string;
  /** The route with the role and the target, for messages. */
  label: string;
  /** Empty where it has no account. */
  section: string;
  result: JobResult;
  /** The ids of its findings that the team has dismissed. */
  dismissed: string[];
  /** Missing for a flow, and for a page that could not be read. */
  page?: Page;
  /** These two are kept only for the routes and flows of the items. */
  screenshot?: Buffer;
  log?: string;
}

export interface Page {
  /** The parts that it always has. */
  parts: Part[];
  /** With those that stand in rows. */
  allParts: Part[];
  /** What it says, apart from its layout and its rows. */
  lines: string[];
  /** The paths that its scripts have requested. */
  requests: string[];
  /** It shows an error in place of its content. */
  isError: boolean;
}

/** By job id. */
export type Observations = Map<string, Observation>;

export type Goal = Pick<FixItem, 'kind' | 'id' | 'routes'>;

/** The failures of a job that have to go for the item to be fixed. */
export function faultsOf({ kind, id, routes }: Goal, { route, result, dismissed }: Observation): Failure[] {
  const failures = routes.includes(route) ? (result.failures ?? []) : [];
  if (kind === 'finding') return failures.filter((failure) => idsOf(failure).includes(id));
  // An issue is about what its criteria expect, and not about what else is wrong with their pages.
  const isOwn = (failure: Failure): boolean =>
    kind === 'issue' ? failure.check === 'flow' : !dismissed.includes(idsOf(failure)[0]);
  return failures.filter((failure) => isError(failure) && isOwn(failure));
}

/** The jobs that show the item's fault. */
export function showing(goal: Goal, seen: Observations): Observation[] {
  return [...seen.values()].filter((one) => faultsOf(goal, one).length > 0);
}

export function jobsOf({ routes }: Goal, seen: Observations): Observation[] {
  return [...seen.values()].filter(({ route }) => routes.includes(route));
}

export function findingIds({ result }: Observation): string[] {
  return (result.failures ?? []).map((failure) => idsOf(failure)[0]);
}
