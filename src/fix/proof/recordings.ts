// If the proof has completed the recording of one of the team's flows, the recording is committed with the patch.
import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { hasLinkOnPath } from '../../system/paths.ts';
import type { FixContext } from '../context.ts';
import { type CheckResult, failedCheck } from './check-app.ts';

/** Adds the recordings to the patched tree, and runs the set-up and `fix.verify` on the result. */
export async function checkWithRecordings(
  { config, app, root }: FixContext,
  patchedTree: string,
  recordings: { file: string; content: Buffer }[],
): Promise<CheckResult & { tree?: string }> {
  const { worktree } = app;
  const setupFailure = await app.switchTo(patchedTree);
  if (setupFailure) return failedCheck('setup', setupFailure);
  for (const { file, content } of recordings) {
    const folder = relative(root, realpathSync(dirname(file)));
    // The set-up has run the patch's code, which could have left a link to one of the user's folders.
    if (folder.startsWith('..') || hasLinkOnPath(worktree.dir, join(folder, basename(file)))) continue;
    mkdirSync(join(worktree.dir, folder), { recursive: true });
    writeFileSync(join(worktree.dir, folder, basename(file)), content);
  }
  const tree = await worktree.snapshot();
  const { failure } = await app.check([config.fix.verify].flat());
  return failure ? failedCheck('verify', `fix.verify fails: ${failure}`) : { tree, problems: [], seen: [] };
}
