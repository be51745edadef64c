import type { Capture } from './capture.ts';
import type { Difference } from './difference.ts';
import { type ElementAction, type Probe, quoted } from './probe.ts';

/** What carrying out an action adds to its capture. */
export interface Acted {
  /** The action `seemsLost`, and this page lacks its element too. */
  lacksElement?: boolean;
  /** For a scroll: the heights of the view and of a row. */
  heights?: string;
}

/** The differences of a probe, given those that its two pages show. */
export function actionDifferences(
  { action }: Probe,
  [base, head]: (Capture & Acted)[],
  ofPages: () => Difference[],
): Difference[] {
  if (!action || action.kind === 'sign-out') return ofPages();
  if (base?.lacksElement) return [];
  if (head?.lacksElement) return [lossOf(action)];
  // With other heights, the same scroll rightly loads or draws other rows.
  return base?.heights === head?.heights
    ? ofPages()
    : ofPages().filter(({ topic }) => /^(access|fault|request)$/.test(topic));
}

function lossOf(action: ElementAction): Difference {
  const { kind, name } = action.kind === 'press' ? action.control : action.input;
  return {
    severity: 'error',
    topic: 'part',
    spot: 'action',
    message: `nothing happens, since the ${kind} ${quoted(name)} is gone, hidden or no longer usable`,
    key: `The ${kind} ${quoted(name)} cannot be used`,
    changes: [{ before: name }],
    marks: { base: [], head: [] },
  };
}
