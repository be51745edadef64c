// Describes a comparison's differences for claude. An excuse covers a finding in every place, so each one is described
// in full or not at all.
import type { Dismissals } from '../../results/dismissals.ts';
import { isError } from '../../results/failure.ts';
import { type JobObservation, observeAll } from '../../results/observation.ts';
import { summarize } from '../../results/summary.ts';
import type { Sweep } from '../../results/sweep.ts';
import { cut, oneLine } from '../../system/text.ts';

export const MAX_DIFFERENCES = 60;
/** The most characters for all the descriptions, and for one of them. */
const MAX_LENGTH = { all: 150_000, one: 50_000 };

interface Place {
  job: JobObservation;
  fault: JobObservation['faults'][number];
}

export interface DescribedDifferences {
  /** A description of each difference in behaviour that is not dismissed, by its finding's id. */
  described: Map<string, string>;
  /** The ids of those that do not fit into the prompt. claude cannot excuse them. */
  leftOut: string[];
}

export function describeDifferences(comparison: Sweep, dismissals: Dismissals): DescribedDifferences {
  const { findings } = summarize(comparison, { history: [], dismissals });
  const jobs = observeAll([...comparison.jobs.values()], comparison.results);
  const places = jobs.flatMap((job) => job.faults.map((fault) => ({ job, fault })));
  const placesById = Map.groupBy(places, ({ fault }) => fault.id);
  const described = new Map<string, string>();
  const leftOut: string[] = [];
  let length = 0;
  for (const { id } of findings.filter((finding) => isError(finding) && !finding.known)) {
    const text = [`id ${id}`, ...describePlaces(placesById.get(id) ?? [])].join('\n');
    const room = Math.min(MAX_LENGTH.one, MAX_LENGTH.all - length);
    if (described.size === MAX_DIFFERENCES || text.length > room) leftOut.push(id);
    else {
      described.set(id, text);
      length += text.length;
    }
  }
  return { described, leftOut };
}

/** Places with the same values share one list of them. Each text is put on one line, so that a page's text cannot pass for another difference. */
function describePlaces(places: Place[]): string[] {
  const line = (text: string): string => cut(oneLine(text), 500);
  const quoted = (value?: string): string => (value === undefined ? 'nothing' : JSON.stringify(value));
  const byValues = Map.groupBy(places, ({ fault }) => JSON.stringify(fault.difference?.changes));
  return [...byValues.values()].flatMap((same) => {
    const { steps = [], changes = [] } = same[0]?.fault.difference ?? {};
    const headings = same.map(({ job: { name, role }, fault }) => `${name}${role && ` as ${role}`}: ${fault.message}`);
    const [first = '', ...others] = new Set(headings);
    const details = [
      ...(steps.length > 0 ? [`Steps: ${steps.join(' ')}`] : []),
      ...changes.map(({ label = 'Value', before, after }) => `${label}: was ${quoted(before)}, is ${quoted(after)}`),
      ...others.map((heading) => `With the same values, ${heading}`),
    ];
    return [`  ${line(first)}`, ...details.map((detail) => `    ${line(detail)}`)];
  });
}
