import { rmSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Config } from '../config/resolve.ts';
import { requireTestData } from '../config/test-data.ts';
import { readCriteria, type StoredCriterion } from '../criteria/folder.ts';
import { keepCriteria } from '../criteria/keep.ts';
import { whyNoClaude } from '../flows/policy.ts';
import { isMidRebaseOrConflict } from '../git/commits.ts';
import type { ReviewPost } from '../github/post-review.ts';
import { checkSetup, jobKinds } from '../planning/job-kinds.ts';
import { planJobs } from '../planning/jobs.ts';
import { REVIEW_FILES } from '../report/report-files.ts';
import type { Review } from '../results/review.ts';
import type { Summary } from '../results/summary-types.ts';
import type { Listener } from '../results/sweep.ts';
import { openRun, type RunOptions } from '../run/run.ts';
import { readSweep } from '../state/journal.ts';
import { readLastReview } from '../state/last-review.ts';
import { sweepInRun } from '../sweep/run-sweep.ts';
import { SetupError } from '../system/errors.ts';
import { startBase } from './base/start-base.ts';
import { givenBaseline, runningBaseline, storedBaseline } from './baseline.ts';
import { stanceOf, storeResults } from './blockers.ts';
import { checkAppOfFork, checkFlowsOfFork } from './fork.ts';
import type { ReviewContext } from './open-review.ts';
import { deriveForChange, openReview, type ReviewRequest } from './open-review.ts';
import { giveOpinion } from './opinion.ts';
import { planReview } from './plan.ts';
import { canSweepCopies, type GiveOpinion, reviewJobs } from './review-jobs.ts';
import { changedScreens } from './touched.ts';
import { withReview } from './verdict/verdict.ts';

export interface ReviewOptions extends ReviewRequest, RunOptions {
  /** A `summary.json` to use as the baseline if the base cannot be swept. */
  baseline?: string;
  /** `--url` has named the app, so the runner starts no copies. */
  hasUrl?: boolean;
  keep?: boolean;
  listeners: Listener[];
}

export interface Reviewed {
  summary: Summary;
  review: Review;
  /** One message for each met criterion, saying whether `--keep` copied it into the flows folder. */
  kept: string[];
  stance: ReviewPost['stance'];
}

/** Derives criteria, tests the change against them and its base, and gives a verdict. Rejects with a `SetupError` if it cannot start. */
export async function runReview(config: Config, options: ReviewOptions): Promise<Reviewed> {
  const { change, repository, listeners } = options;
  await checkCanReview(config, options);
  const stored = options.baseline
    ? await givenBaseline(options.baseline, config, change, repository)
    : storedBaseline(config, change, repository);

  await using run = await openRun(config, 'review', options);
  const { signal } = run;
  const context = openReview(run, options);
  // The previous review's reports are removed now, so that nobody mistakes them for this one's if it ends early.
  for (const name of Object.keys(REVIEW_FILES)) rmSync(join(run.state.dir, name), { force: true });
  checkFlowsOfFork(context, readCriteria(config, context.policy));
  if (!canSweepCopies(config)) await checkAppOfFork(context, "With driver: 'claude', the sweep cannot use a copy.");
  const derived = options.criteria ? undefined : await deriveForChange(context);
  if (signal.aborted) run.say('Interrupted. Next: the same command starts again.');
  signal.throwIfAborted();
  const criteria = readCriteria(config, context.policy);
  const { versions, note } = await startBase(context, options.hasUrl);
  await using _versions = versions;
  const baseline = versions && canSweepCopies(config) ? runningBaseline(change) : stored;
  const notes = [...(note ? [note] : []), ...baseline.notes];
  const plan = planReview(context, {
    criteria,
    baseline: { ...baseline, notes },
    derived,
    runsBase: versions !== undefined,
  });
  // Tell the user about missing criteria before the sweep: the review can no longer pass, so they may not want to wait.
  if (plan.gap) run.say(plan.gap);
  const usesClaude = derived ? !derived.problem : criteria.some(({ flow }) => flow && !flow.recording);
  const giveOpinion = opinionFor(context, criteria, usesClaude);

  const { summary } = await sweepInRun(run, {
    policies: { criteria: context.policy },
    listeners,
    baseline: baseline.file,
    first: [...criteria.flatMap(({ route }) => route ?? []), ...plan.touched],
    fresh: options.fresh || readSweep(run.state.journal)?.review?.id !== plan.id,
    review: { plan, judge: withReview },
    runJobs: (_jobs, recorder) => reviewJobs(context, recorder, { versions, giveOpinion }),
  });
  const review = summary.review as Review;
  const { storeDir } = context.policy;
  const isFinished = summary.state === 'finished';
  storeResults(storeDir, review, isFinished);
  const kept = isFinished && options.keep ? keepCriteria(readCriteria(config, context.policy), review, config) : [];
  return { summary, review, kept, stance: stanceOf(review.verdict, isFinished, readLastReview(storeDir)) };
}

/** Rejects with a `SetupError` if a review cannot run. Called first, so that a wrong set-up costs nothing. */
async function checkCanReview(config: Config, { criteria, repository }: ReviewOptions): Promise<void> {
  if (await isMidRebaseOrConflict(repository.root))
    throw new SetupError(
      'A rebase or a merge is not finished, so the checkout holds only a part of the change. Finish or abort it (see git status), and then review again.',
    );
  requireTestData(config, 'A review');
  if (criteria && !statSync(criteria, { throwIfNoEntry: false })?.isDirectory())
    throw new SetupError(
      `--criteria ${relative('.', criteria)} is not a folder. Give a folder of flows, or create one with --plan.`,
    );
  await checkSetup(jobKinds(config), planJobs(config));
}

/** Gets claude's opinion of the changed pages, once per code version, and only if the review uses claude anyway. */
function opinionFor(context: ReviewContext, criteria: StoredCriterion[], usesClaude: boolean): GiveOpinion {
  const { config, policy, source } = context;
  const { code, ...opinion } = readLastReview(policy.storeDir).opinion ?? { screens: [] };
  if (code === source.hashes.code) return async () => ({ opinion });
  const screens = changedScreens(context, criteria);
  if (!usesClaude || screens.length === 0 || whyNoClaude(config, policy)) return async () => ({});
  return (app) => giveOpinion(screens, context, app);
}
