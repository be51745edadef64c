import type { Capture } from '../capture.ts';
import type { Difference } from '../difference.ts';
import type { BaseContent } from './base-content.ts';

/** How the head's capture differs from the base's. A pure function. */
export function differencesOf(base: Capture, head: Capture, _known: BaseContent): Difference[] {
  if (base.status === head.status) return [];
  const [before, after] = [`${base.status}`, `${head.status}`];
  const message = `the page answers ${after}, and answered ${before} before`;
  const place = { spot: 'status', isGeneric: true, marks: { base: [], head: [] } };
  return [{ severity: 'error', topic: 'fault', message, key: `HTTP ${after}`, changes: [{ before, after }], ...place }];
}
