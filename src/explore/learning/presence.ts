// Expectations that a record is on a page, or is not. They name its row only if they must, since a table may become cards.
import type { Step } from '../../flows/files/steps.ts';
import type { Screen, Sighting } from '../reading/screen.ts';
import type { TryOut } from '../try-out.ts';

/** The longest row with the mark, since a list of tags may have it too. */
export function rowOf({ sightings }: Screen, mark: string): Sighting['row'] {
  const rows = sightings.flatMap(({ row }) => (row?.target.has === mark ? row : []));
  return rows.toSorted((one, other) => other.text.length - one.text.length)[0];
}

export function lists({ sightings }: Screen, mark: string): boolean {
  return sightings.some(({ text }) => text.toLowerCase().includes(mark));
}

export function shown(mark: string): Step {
  return { expect: 'text', value: mark };
}

export function nowhere(mark: string): Step {
  return { expect: 'absent', target: { css: 'body', has: mark, in: { css: 'html' } } };
}

/** For the open page. A list of recent actions may still name a deleted record, so then only its row is gone. */
export function gone(tryOut: TryOut, mark: string, row: Sighting['row']): Promise<Step[]> {
  const ofRow: Step[] = row ? [{ expect: 'absent', target: { ...row.target, has: mark, in: { css: 'html' } } }] : [];
  return tryOut.firstHolding([nowhere(mark), ...ofRow]);
}
