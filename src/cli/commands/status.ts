import { isLatest, progressOfFix } from '../../report/fix-progress.ts';
import { fixStatus, sweepStatus } from '../../report/status-text.ts';
import { isUnderWay } from '../../results/progress.ts';
import { readFix } from '../../state/fix-file.ts';
import { reviewFolder } from '../../state/folder.ts';
import { lockHolder } from '../../state/lock.ts';
import { readProgress } from '../../state/progress.ts';
import { EXIT } from '../exit.ts';
import { print, printJson, shown, warn } from '../output.ts';
import { type ConfigFlag, projectPaths } from '../project-paths.ts';

export async function status(flags: ConfigFlag & { json?: boolean }): Promise<number> {
  const { state } = await projectPaths(flags);
  const [ofSweep, ofReview] = [state, reviewFolder(state.dir)].map(readProgress);
  // A program that follows a sweep is not handed a review that has ended.
  const isReview =
    ofReview && ofReview.updatedAt > (ofSweep?.updatedAt ?? '') && (!flags.json || isUnderWay(ofReview.state));
  const ofSweepOrReview = isReview ? ofReview : ofSweep;
  const stored = readFix(state.dir, warn);
  const fix = stored && isLatest(stored, ofSweepOrReview) ? stored : undefined;
  const progress = fix ? progressOfFix(fix) : ofSweepOrReview;

  if (flags.json) {
    printJson(fix ? { ...progress, kind: 'fix' } : (progress ?? { state: 'none' }));
    return EXIT.ok;
  }
  const holder = !(progress && isUnderWay(progress.state)) && lockHolder(state.dir);
  if (holder) print(`${holder} is at work, with no sweep under way. claude may be learning, or deriving criteria.`);
  if (fix) print(fixStatus(fix));
  else if (progress) print(sweepStatus(progress, isReview ? 'review' : 'sweep'));
  else if (!holder) print(`No sweep yet in ${shown(state.dir)}. Start one with: claude-runner`);
  return EXIT.ok;
}
