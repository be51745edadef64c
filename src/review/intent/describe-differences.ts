// Describes a comparison's differences for claude. An excuse covers a finding in every place, so each one is described
// in full or not at all.
import type { Dismissals } from '../../results/dismissals.ts';
import { isError } from '../../results/failure.ts';
import { type JobObservation, observeAll } from '../../results/observation.ts';
import { summarize } from '../../results/summary.ts';
import type { Sweep } from '../../results/sweep.ts';
import { oneLine } from '../../system/text.ts';
import { type Sighting, sightingOf } from './sightings.ts';

export const MAX_DIFFERENCES = 60;
/** The most characters for all the descriptions, and for one of them. */
const MAX_LENGTH = { all: 150_000, one: 50_000 };

interface Place extends Sighting {
  id: string;
  /** The route or flow, and the role. */
  job: string;
  steps: string[];
}

export interface DescribedDifferences {
  /** A description of each difference in behaviour that is not dismissed, by its finding's id. */
  described: Map<string, string>;
  /** The ids of those that cannot be shown with all their values. claude cannot excuse them. */
  leftOut: string[];
}

export function describeDifferences(comparison: Sweep, dismissals: Dismissals): DescribedDifferences {
  const { findings } = summarize(comparison, { history: [], dismissals });
  const jobs = observeAll([...comparison.jobs.values()], comparison.results);
  const placesById = Map.groupBy(jobs.flatMap(placesIn), ({ id }) => id);
  const described = new Map<string, string>();
  const leftOut: string[] = [];
  let length = 0;
  for (const { id } of findings.filter((finding) => isError(finding) && !finding.known)) {
    const places = placesById.get(id) ?? [];
    const text = [`id ${id}`, ...describePlaces(places)].join('\n');
    const room = Math.min(MAX_LENGTH.one, MAX_LENGTH.all - length);
    if (described.size === MAX_DIFFERENCES || text.length > room || places.some(({ mayBeCut }) => mayBeCut))
      leftOut.push(id);
    else {
      described.set(id, text);
      length += text.length;
    }
  }
  return { described, leftOut };
}

function placesIn({ name, role, faults }: JobObservation): Place[] {
  const job = role ? `${name} as ${role}` : name;
  return faults.flatMap(({ id, message, difference = { steps: [], changes: [] }, sightings }) =>
    (sightings ?? [sightingOf(message, difference)]).map((sighting) => {
      const steps = sighting.message === message ? difference.steps : [];
      return { ...sighting, id, job, steps };
    }),
  );
}

/**
 * Places with the same values, in any order, share one list of them. Each text is put on one line, so that a page's
 * text cannot pass for another difference.
 */
function describePlaces(places: Place[]): string[] {
  const byValues = Map.groupBy(places, (place) => JSON.stringify(valuesOf(place).sort()));
  return [...byValues.values()].flatMap((same) => {
    const [first, ...others] = same as [Place, ...Place[]];
    const headingOf = ({ job, message }: Place): string => `${job}: ${message}`;
    const details = [
      ...(first.steps.length > 0 ? [`Steps: ${first.steps.join(' ')}`] : []),
      ...valuesOf(first),
      ...new Set(others.map((place) => `With the same values, ${headingOf(place)}`)),
    ];
    return [`  ${oneLine(headingOf(first))}`, ...details.map((detail) => `    ${oneLine(detail)}`)];
  });
}

function valuesOf({ changes }: Place): string[] {
  const quoted = (value?: string): string => (value === undefined ? 'nothing' : JSON.stringify(value));
  return changes.map(({ label = 'Value', before, after }) => `${label}: was ${quoted(before)}, is ${quoted(after)}`);
}
