// A patch can pass every check and still only hide the bug. Such a patch is committed with warnings for the reviewer.
import { changedFiles } from '../../git/diff.ts';
import type { FixContext } from '../context.ts';
import type { Candidate } from './check-patch.ts';
import { type Shown, signsOfHardCoding } from './hard-coding.ts';
import { type CopyObservation, faultsOf, findJob, type Goal, jobsOf } from './observation.ts';
import { signsOfSilencing } from './silencing.ts';

const MAX_WORDS_OF_PLACEHOLDER = 30;

/** The reviewer's warnings for a patch. `fixed` are the items it fixed, and `seen` is the sweep with it applied. */
export async function flagsOfPatch(
  { root, record }: FixContext,
  { tree, baseline }: Candidate,
  fixed: Goal[],
  seen: CopyObservation[],
): Promise<string[]> {
  const files = await changedFiles(root, record.fix.head, tree);
  const faults = fixed.flatMap((item) => baseline.seen.flatMap((job) => faultsOf(item, job)));
  // A failed flow step means missing or wrong behaviour rather than a crash, so the patch is judged as a new feature.
  const isFeature = faults.some(({ check }) => check === 'flow');
  const shown = fixed
    .flatMap((item) => jobsOf(item, seen))
    .map((one) => whatIsNew(findJob(baseline.seen, one.job.id), one));
  return [...signsOfSilencing(files, { isFeature }), ...signsOfHardCoding(files, shown)];
}

function whatIsNew(before: CopyObservation | undefined, { page, result }: CopyObservation): Shown {
  if (!page) return { texts: result.steps?.map(({ text }) => text) ?? [], isAlmostEmpty: false };
  const oldTexts = new Set([...(before?.page?.lines ?? []), ...(before?.page?.data ?? [])]);
  const texts = [...page.lines, ...page.data];
  return {
    texts: texts.filter((text) => !oldTexts.has(text)),
    isAlmostEmpty: page.data.length === 0 && texts.join(' ').split(/\s+/).length <= MAX_WORDS_OF_PLACEHOLDER,
  };
}
