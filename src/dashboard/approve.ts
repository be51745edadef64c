import { approvablesIn, approvablesOfFinding, approveAll, whyNotApproved } from '../state/approve.ts';
import type { StateFolder } from '../state/folder.ts';
import { readSweep } from '../state/journal.ts';
import { SetupError } from '../system/errors.ts';

/** Approves one finding of the latest sweep. Returns the HTTP status and the text to answer with. */
export function approveFinding(id: string, state: StateFolder, snapshotDir: string): [status: number, text: string] {
  const sweep = readSweep(state.journal);
  try {
    const chosen = sweep ? approvablesOfFinding(id, approvablesIn(sweep)) : [];
    if (chosen.length === 0)
      return [404, 'Not approved: the latest sweep has no such change of outline or screenshot.'];
    const refused = approveAll(state, snapshotDir, chosen);
    if (refused.length === 0) return [200, 'Approved. The next sweep expects this.'];
    return [
      409,
      `${refused.length < chosen.length ? 'Approved only in part' : 'Not approved'}. ${whyNotApproved(refused)}`,
    ];
  } catch (error) {
    if (error instanceof SetupError) return [409, error.message];
    throw error;
  }
}
