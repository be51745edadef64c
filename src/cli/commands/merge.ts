import type { FailOn } from '../../results/dismissals.ts';
import { mergeShards } from '../../sweep/merge.ts';
import { printFinalSummary } from '../final-summary.ts';
import { warn } from '../output.ts';
import { type ConfigFlag, projectPaths } from '../project-paths.ts';

export async function merge(
  folders: string[],
  flags: ConfigFlag & { baseline?: string; failOn: FailOn },
): Promise<number> {
  const paths = await projectPaths(flags);
  const { sweep, summary, state } = await mergeShards(folders, paths, { baseline: flags.baseline, warn });
  return printFinalSummary(sweep, summary, state, {
    failOn: flags.failOn,
    howToContinue: 'finish those shards, and merge again',
  });
}
