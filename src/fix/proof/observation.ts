import { isError } from '../../results/failure.ts';
import type { FixItem } from '../../results/fix.ts';
import type { JobResult } from '../../results/job.ts';
import type { JobObservation } from '../../results/observation.ts';
import type { Part } from '../../results/outline.ts';

/** The result and page content of one job, from a sweep of the copy of the app. */
export interface CopyObservation extends JobObservation {
  result: JobResult;
  /** The route or flow name with its role and browser, such as `/orders (admin, firefox)`. Used in messages. */
  label: string;
  /** The index of this page load, from 0, when a sweep repeats each job several times. */
  load: number;
  /** The ids of this job's findings that the user has dismissed. */
  dismissed: string[];
  /** The page's content. Missing for a flow, and for a page that could not be read. */
  page?: ObservedContent;
  /** The screenshot and the browser log are kept only for the routes and flows being fixed. */
  screenshot?: Buffer;
  log?: string;
}

export interface ObservedContent {
  /** The page parts (headings, buttons and so on) outside data rows, which do not depend on the app's data. */
  parts: Part[];
  /** All page parts, including those inside the rows of lists and tables. */
  allParts: Part[];
  /** The lines of text in the page's main content, excluding the shared layout and data rows. */
  lines: string[];
  /** The lines of text inside the page's list items and table rows. */
  data: string[];
  /** The total number of rows in the page's lists and tables. */
  rowCount: number;
  /** The URL paths that the page requested with `fetch` or `XMLHttpRequest`. */
  requests: string[];
  /** The page shows an error screen instead of its content. */
  isError: boolean;
}

export type CopyFault = CopyObservation['faults'][number];

/** The fields of an item that decide whether it is fixed. */
export type Goal = Pick<FixItem, 'kind' | 'id' | 'routes' | 'isDifference'>;

/** The faults of a job that must be gone for the item to be fixed. */
export function faultsOf({ kind, id, routes }: Goal, { name, faults, dismissed }: CopyObservation): CopyFault[] {
  if (!routes.includes(name)) return [];
  if (kind === 'finding') return faults.filter(({ ids }) => ids.includes(id));
  // For a GitHub issue, only failed steps of its criteria count. Other errors on the same pages need not be fixed.
  return faults
    .filter(isError)
    .filter((fault) => (kind === 'issue' ? fault.check === 'flow' : !dismissed.includes(fault.id)));
}

/** The jobs that show the item's fault. */
export function jobsShowing(goal: Goal, seen: CopyObservation[]): CopyObservation[] {
  return seen.filter((job) => faultsOf(goal, job).length > 0);
}

/** The observations for the routes and flows of the item being fixed. */
export function jobsOf({ routes }: Goal, seen: CopyObservation[]): CopyObservation[] {
  return seen.filter(({ name }) => routes.includes(name));
}

export function findJob(seen: CopyObservation[], id: string | undefined): CopyObservation | undefined {
  return seen.find(({ job }) => job.id === id);
}

/** Merges two sweeps into one observation for each job. If both have a job, the observation in `newer` is kept. */
export function mergeObservations(older: CopyObservation[], newer: CopyObservation[]): CopyObservation[] {
  return [...new Map([...older, ...newer].map((one) => [one.job.id, one])).values()];
}
