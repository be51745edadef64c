// A patch can pass every check and still only hide the bug. Such a patch is committed with warnings for the reviewer.
import { changedFiles, changedPaths } from '../../git/diff.ts';
import { describeBase } from '../../results/labels.ts';
import { sightingsIn } from '../comparison/compared.ts';
import type { FixContext } from '../context.ts';
import type { Candidate } from './check-patch.ts';
import { type Shown, signsOfHardCoding } from './hard-coding.ts';
import { type CopyObservation, faultsOf, findJob, type Goal, jobsOf } from './observation.ts';
import { signsOfSilencing } from './silencing.ts';

const MAX_WORDS_OF_PLACEHOLDER = 30;
const DOCUMENT = /\.(md|rst)$/i;

/** The reviewer's warnings for a patch. `fixed` are the items it fixed, and `seen` is the sweep with it applied. */
export async function flagsOfPatch(
  context: FixContext,
  { item, tree, baseline }: Candidate,
  fixed: Goal[],
  seen: CopyObservation[],
): Promise<string[]> {
  const { root, record } = context;
  const files = await changedFiles(root, record.fix.head, tree);
  const faults = fixed.flatMap((item) => baseline.seen.flatMap((job) => faultsOf(item, job)));
  // A failed flow step means missing or wrong behaviour rather than a crash, so the patch is judged as a new feature.
  const isFeature = item.isDifference || faults.some(({ check }) => check === 'flow');
  const shown = fixed
    .flatMap((item) => jobsOf(item, seen))
    .map((one) => whatIsNew(findJob(baseline.seen, one.job.id), one));
  // The base's values may be on a page that no route lists, such as the results of a search.
  const { compared } = baseline;
  const restored = compared
    ? fixed.flatMap(({ id }) => sightingsIn(compared, id)).flatMap(({ changes }) => changes)
    : [];
  shown.push({ texts: restored.flatMap(({ before }) => before ?? []), isAlmostEmpty: false });
  return [
    ...(item.isDifference ? await signOfRevert(context, tree) : []),
    ...signsOfSilencing(files, { isFeature }),
    ...signsOfHardCoding(files, shown),
  ];
}

/** A warning if every file of the user's change that a patch may edit is as in the base again. */
async function signOfRevert({ root, record: { fix }, protection }: FixContext, tree: string): Promise<string[]> {
  const { comparedWith: base } = fix;
  if (!base?.commit) return [];
  const ofChange = await changedPaths(root, base.commit, fix.base.commit);
  const left = (await changedPaths(root, base.commit, tree)).filter((path) => ofChange.includes(path));
  for (const path of left) if (!DOCUMENT.test(path) && !(await protection.whyNotEditable(path, fix.head))) return [];
  return [`This reverts the whole change since ${describeBase(base)}, and with it whatever the change was for.`];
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
