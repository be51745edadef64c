import { approveChanges, changesIn, whyMissed } from '../state/approve.ts';
import type { StateFolder } from '../state/folder.ts';
import { readSweep } from '../state/journal.ts';

/** Approves one finding of the latest sweep. Gives the HTTP status and the words to answer with. */
export function approveFinding(id: string, state: StateFolder, snapshotDir: string): [status: number, text: string] {
  const sweep = readSweep(state.journal);
  const changes = sweep ? changesIn(sweep).filter((change) => change.id === id) : [];
  if (changes.length === 0) return [404, 'Not approved: the latest sweep has no such change of outline or screenshot.'];

  const missed = approveChanges(state, snapshotDir, changes);
  if (missed.length === 0) return [200, 'Approved. The next sweep expects this.'];
  const outcome = missed.length < changes.length ? 'Approved only in part' : 'Not approved';
  return [409, `${outcome}: this ${whyMissed(missed)}`];
}
