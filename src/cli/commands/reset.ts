import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { removeAbandonedCopies } from '../../copy/slot.ts';
import { REPORT_FILES, REVIEW_FILES } from '../../report/report-files.ts';
import { clearStateFolder, compareFolder, fixFolder, reviewFolder } from '../../state/folder.ts';
import { acquireLock } from '../../state/lock.ts';
import { EXIT } from '../exit.ts';
import { print, shown } from '../output.ts';
import { type ConfigFlag, projectPaths } from '../project-paths.ts';

export async function reset(flags: ConfigFlag): Promise<number> {
  const { state } = await projectPaths(flags);
  if (!existsSync(state.dir)) {
    print(`There is nothing to clear: ${shown(state.dir)} does not exist.`);
    return EXIT.ok;
  }
  await using _lock = await acquireLock(state.dir);
  for (const [folder, files] of [
    [state, REPORT_FILES],
    [compareFolder(state.dir), REPORT_FILES],
    [reviewFolder(state.dir), REVIEW_FILES],
  ] as const) {
    clearStateFolder(folder);
    for (const name of Object.keys(files)) rmSync(join(folder.dir, name), { force: true });
  }
  const fix = fixFolder(state.dir).dir;
  if (existsSync(join(fix, 'fix.json'))) rmSync(fix, { recursive: true, force: true });
  await removeAbandonedCopies(state.dir, { andPackages: true });
  print(
    `Cleared the results and the history in ${shown(state.dir)}. Saved logins, dismissals and the branches of fixes stay.`,
  );
  return EXIT.ok;
}
