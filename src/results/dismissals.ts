import { isSameUnmasked } from '../system/redactor.ts';
import type { Fault } from './observation.ts';
import type { Dismissal } from './summary-types.ts';

/** The entries of `runner.known.json` that hold today. One with no `routes` holds on every route. */
export type Dismissals = (Dismissal & { id: string; routes?: string[]; seen?: string[]; message?: string })[];

/** A dismissal covers the routes that it names, and there only what was seen: a wrong total does not excuse a lost order. */
export function dismissalOf(
  fault: Pick<Fault, 'ids' | 'seen'>,
  route: string,
  dismissals: Dismissals,
): Dismissal | undefined {
  const entry = dismissals.find(({ id, routes, seen }) => {
    if (!fault.ids.includes(id)) return false;
    const coversRoute = routes?.some((named) => isSameUnmasked(named, route, /[^&]+/)) ?? true;
    return coversRoute && (seen?.includes(fault.seen ?? '') ?? true);
  });
  return entry && { reason: entry.reason, until: entry.until };
}
