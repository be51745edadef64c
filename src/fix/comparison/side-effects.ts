// The last check of every patch: a comparison of the unpatched code with the patched code.
import type { FixItem } from '../../results/fix.ts';
import type { Job } from '../../results/job.ts';
import { hasSteps } from '../../results/subject.ts';
import type { FixContext } from '../context.ts';
import { firstPageOf, flowsNamed } from '../item-flows.ts';
import type { Candidate } from '../proof/check-patch.ts';
import { findJob } from '../proof/observation.ts';
import type { Problem } from '../proof/problem.ts';
import { compareInCopy } from './compare-in-copy.ts';
import { sightingsIn } from './compared.ts';
import { sideEffectsIn } from './difference-rules.ts';

/** A warning for each difference in behaviour that the `fixed` items do not call for. */
export async function findSideEffects(
  context: FixContext,
  { tree, baseline }: Candidate,
  fixed: FixItem[],
): Promise<Problem[]> {
  const { record, config } = context;
  // A flow is compared only from the seed, and one that failed without the patch would only differ at its fault.
  const includes = ({ id, subject }: Job): boolean => {
    const status = findJob(baseline.seen, id)?.status;
    return hasSteps(subject) ? Boolean(config.resetData) && status === 'passed' : status !== 'skipped';
  };
  record.begin('Comparing the app with and without the patch, to see what else it changes.');
  const compared = await compareInCopy(context, { base: record.fix.head, head: tree, includes, mustFinish: true });
  if (compared.failure !== undefined) return [{ key: 'down', effect: 'confirm', text: compared.failure }];

  const pagesOf = (items: FixItem[]): string[] =>
    items
      .flatMap(({ routes }) => routes)
      .flatMap((name) => {
        const [flow] = flowsNamed(context, [name]);
        return flow ? (firstPageOf(flow) ?? []) : name;
      });
  const { compared: withBase } = baseline;
  return sideEffectsIn(compared, {
    differences: withBase ? fixed.flatMap(({ id }) => sightingsIn(withBase, id)) : [],
    fixedPages: pagesOf(fixed.filter(({ kind, isDifference }) => kind === 'finding' && !isDifference)),
    featurePages: pagesOf(fixed.filter(({ kind }) => kind !== 'finding')),
  });
}
