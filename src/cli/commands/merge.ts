import type { FailOn } from '../../results/verdict.ts';
import { mergeShards } from '../../sweep/merge.ts';
import { close } from '../closing.ts';
import { type ConfigFlag, warn, whereabouts } from '../whereabouts.ts';

export async function merge(
  folders: string[],
  flags: ConfigFlag & { baseline?: string; failOn: FailOn },
): Promise<number> {
  const place = await whereabouts(flags);
  const { sweep, summary } = await mergeShards(folders, place, { baseline: flags.baseline, warn });
  return close(sweep, summary, place.state, { failOn: flags.failOn, toGoOn: 'finish those shards, and merge again' });
}
