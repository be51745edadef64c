import { approveChanges, changesIn } from '../state/approve.ts';
import type { StateFolder } from '../state/folder.ts';
import { readSweep } from '../state/journal.ts';
import { some } from '../system/text.ts';

/** Approves one finding of the latest sweep. Gives the HTTP status and the words to answer with. */
export function approveFinding(id: string, state: StateFolder, snapshotDir: string): [status: number, text: string] {
  const sweep = readSweep(state.journal);
  const changes = sweep ? changesIn(sweep).filter((change) => change.id === id) : [];
  if (changes.length === 0) return [404, 'Not approved: the latest sweep has no such change of outline or screenshot.'];

  const missed = approveChanges(snapshotDir, changes);
  if (missed.length === 0) return [200, 'Approved. The next sweep expects this.'];
  const routes = some([...new Set(missed.map(({ job }) => job.route))]);
  const outcome = missed.length < changes.length ? 'Approved only in part' : 'Not approved';
  return [
    409,
    `${outcome}: this machine does not have the latest snapshots of ${routes}. Sweep them here, and approve again.`,
  ];
}
