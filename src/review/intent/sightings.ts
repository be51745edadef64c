// A comparison reports each cause once for a job, with one example. An excuse covers all that the example stands for,
// so a review stores the other pages and steps too.
import { tidyFailure } from '../../checks/run-checks.ts';
import type { Causes } from '../../compare/causes.ts';
import type { Difference } from '../../compare/difference.ts';
import { introOf } from '../../compare/probe.ts';
import type { Trial } from '../../compare/trial.ts';
import { type Failure, isError } from '../../results/failure.ts';
import { idsOf } from '../../results/finding-id.ts';
import type { JobResult } from '../../results/job.ts';
import { type Redact, withoutSecrets } from '../../system/redactor.ts';

export type Sighting = NonNullable<Failure['sightings']>[number];

/** Without `otherChanges`, a list of values that is this long may have been cut. */
const SHORTEST_CUT_LIST = 4;

export function sightingOf(
  message: string,
  { changes, otherChanges }: Pick<Difference, 'changes' | 'otherChanges'>,
): Sighting {
  if (otherChanges) return { message, changes: [...changes, ...otherChanges], mayBeCut: false };
  return { message, changes, mayBeCut: changes.length >= SHORTEST_CUT_LIST };
}

/**
 * Adds its sightings to each error of a job's result. The result becomes `incomplete` if a difference showed that
 * could be neither confirmed nor ruled out.
 */
export function withSightings(result: JobResult, trials: Trial[], causes: Causes, redact: Redact): JobResult {
  const idOf = ({ key }: Difference): string =>
    idsOf(tidyFailure({ check: 'compare', kind: 'assertion', key, message: '' }, redact))[0];
  const reported = new Set(result.failures?.filter(isError).map((failure) => idsOf(failure)[0]));
  const sightings = new Map<string, Sighting[]>();
  for (const trial of trials) {
    const errors = causes.differencesIn(trial).filter(isError);
    // An action's further errors are not reported, since they are taken to follow from its first.
    const unreported = errors.filter((one) => !reported.has(idOf(one)));
    for (const error of errors) {
      const covered = [error, ...unreported].map((one) => sightingOf(`${introOf(trial.probe)} ${one.message}`, one));
      sightings.getOrInsert(idOf(error), []).push(...withoutSecrets(covered, redact));
    }
  }
  const isUndecided = trials.some(({ verdict }) => verdict?.undecided.length);
  return {
    ...result,
    failures: result.failures?.map((failure) => ({ ...failure, sightings: sightings.get(idsOf(failure)[0]) })),
    incomplete: result.incomplete || isUndecided || undefined,
  };
}
