import { isError } from '../../results/failure.ts';
import type { FixItem } from '../../results/fix.ts';
import type { JobResult } from '../../results/job.ts';
import type { JobObservation } from '../../results/observation.ts';
import type { Part } from '../../results/outline.ts';

/** What one job showed in a sweep of the app's copy. */
export interface CopyObservation extends JobObservation {
  result: JobResult;
  /** The name with the role and the browser, for messages. */
  label: string;
  /** A sweep can load each job several times. This counts those loads, from 0. */
  load: number;
  /** The ids of its findings that the team has dismissed. */
  dismissed: string[];
  /** Missing for a flow, and for a page that could not be read. */
  page?: ObservedContent;
  /** The screenshot and the log are kept only for the items' own routes and flows. */
  screenshot?: Buffer;
  log?: string;
}

export interface ObservedContent {
  /** The parts that do not depend on the data. */
  parts: Part[];
  /** `parts`, and the parts inside rows. */
  allParts: Part[];
  /** The page's own text, without its layout and its rows. */
  lines: string[];
  /** The text in its rows, cells and labels. */
  data: string[];
  /** How many rows its lists and tables have in all. */
  rowCount: number;
  /** The paths that its scripts requested. */
  requests: string[];
  /** It shows an error screen instead of its content. */
  isError: boolean;
}

export type CopyFault = CopyObservation['faults'][number];

/** The fields of an item that decide whether it is fixed. */
export type Goal = Pick<FixItem, 'kind' | 'id' | 'routes'>;

/** The faults of a job that must be gone for the item to be fixed. */
export function faultsOf({ kind, id, routes }: Goal, { name, faults, dismissed }: CopyObservation): CopyFault[] {
  if (!routes.includes(name)) return [];
  if (kind === 'finding') return faults.filter(({ ids }) => ids.includes(id));
  // An issue is only about what its criteria expect. Other errors on their pages are separate work.
  return faults
    .filter(isError)
    .filter((fault) => (kind === 'issue' ? fault.check === 'flow' : !dismissed.includes(fault.id)));
}

/** The jobs that show the item's fault. */
export function jobsShowing(goal: Goal, seen: CopyObservation[]): CopyObservation[] {
  return seen.filter((job) => faultsOf(goal, job).length > 0);
}

/** The jobs of the item's own routes and flows. */
export function jobsOf({ routes }: Goal, seen: CopyObservation[]): CopyObservation[] {
  return seen.filter(({ name }) => routes.includes(name));
}

export function findJob(seen: CopyObservation[], id: string | undefined): CopyObservation | undefined {
  return seen.find(({ job }) => job.id === id);
}

/** One observation for each job. `newer` wins. */
export function mergeObservations(older: CopyObservation[], newer: CopyObservation[]): CopyObservation[] {
  return [...new Map([...older, ...newer].map((one) => [one.job.id, one])).values()];
}
