import { flowNameOf } from '../../config/flow-files.ts';
import { hasSteps } from '../../results/subject.ts';
import type { Approvable } from '../../state/approve.ts';
import { approvablesIn, approvablesOfFinding, approveAll, whyNotApproved } from '../../state/approve.ts';
import { FlowStore } from '../../state/flow-store.ts';
import { SetupError } from '../../system/errors.ts';
import { cut, oneLine, plural } from '../../system/text.ts';
import { EXIT } from '../exit.ts';
import { print, shown } from '../output.ts';
import { latestSweep, projectPaths, type ResultsFlags } from '../project-paths.ts';

export async function approve(names: string[], flags: ResultsFlags & { all?: boolean }): Promise<number> {
  const paths = await projectPaths(flags);
  const sweep = latestSweep(paths);
  const changes = approvablesIn(sweep);
  if (names.length === 0 && changes.length === 0) {
    print('The latest sweep has nothing to approve.');
    return EXIT.ok;
  }
  if (names.length === 0 && !flags.all) {
    const open = linesOf(changes).map((line) => `\n  ${line}`);
    throw new SetupError(
      `Name the findings, routes or flows to approve, or give --all. These changes are waiting for approval:${open.join('')}`,
    );
  }

  // A flow's repair can be waiting for approval even if the latest sweep, which ran without claude, did not report it.
  const unreported = names.filter(
    (name) => !name.startsWith('/') && !changes.some(({ job }) => job.subject.name === flowNameOf(name)),
  );
  const waiting = unreported.filter((name) => new FlowStore(paths.state, flowNameOf(name)).approveRepair());
  for (const name of waiting) print(`Approved the repair of ${flowNameOf(name)}.`);
  const others = names.filter((name) => !waiting.includes(name));
  const chosen =
    names.length === 0 ? changes : [...new Set(others.flatMap((name) => named(name, changes, sweep.appUrl)))];
  const refused = approveAll(paths.state, paths.snapshotDir, chosen);
  const approved = chosen.filter((change) => !refused.includes(change));
  for (const line of linesOf(approved)) print(`Approved ${line}`);
  const repairs = approved.filter(({ failure }) => failure.check === 'repair');
  if (repairs.length + waiting.length > 0) print('The .flow.yaml has the repair now. Commit it.');
  if (approved.length > repairs.length)
    print(`The next sweep expects the approved version. The snapshots are in ${shown(paths.snapshotDir)}.`);
  if (refused.length === 0) return EXIT.ok;
  throw new SetupError(whyNotApproved(refused));
}

function named(typed: string, changes: Approvable[], appUrl: string): Approvable[] {
  const name = typed.trim();
  const ofFinding = approvablesOfFinding(name, changes);
  if (ofFinding.length > 0) return ofFinding;
  const asRoute = name.replace(appUrl, '').replace(/^\/?/, '/');
  const found = changes.filter(
    ({ job }) =>
      job.subject.name === asRoute ||
      (hasSteps(job.subject) && !name.startsWith('/') && job.subject.name === flowNameOf(name)),
  );
  if (found.length > 0) return found;
  throw new SetupError(
    `The latest sweep has no change of outline or screenshot for ${typed}, and no repair. To accept another kind of finding, use claude-runner dismiss.`,
  );
}

function linesOf(changes: Approvable[]): string[] {
  return [...Map.groupBy(changes, ({ id }) => id)].map(([id, group]) => {
    const routes = [...new Set(group.map(({ job }) => job.subject.name))];
    const where = routes.length > 1 ? plural(routes.length, 'route') : routes[0];
    return `[${id}] ${cut(oneLine(group[0]?.failure.message ?? ''), 200)} (${where})`;
  });
}
