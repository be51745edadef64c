import { relative } from 'node:path';
import type { StoredCriterion } from '../criteria/folder.ts';
import { isTicketCut } from '../criteria/ticket.ts';
import type { PlannedCriterion, ReviewPlan } from '../results/review.ts';
import type { TaskResult } from '../run/ask-with-retries.ts';
import { readLastReview } from '../state/last-review.ts';
import { hashOf } from '../system/hash.ts';
import { isWithin } from '../system/paths.ts';
import { cut, oneLine, shellQuote, shortList } from '../system/text.ts';
import type { ReviewBaseline } from './baseline.ts';
import { saysNothingChanges } from './intent/sentences.ts';
import type { ReviewContext } from './open-review.ts';
import { changedScreens, touchedSubjects } from './touched.ts';

interface Parts {
  criteria: StoredCriterion[];
  baseline: ReviewBaseline;
  /** The outcome of having claude derive criteria. Missing if the user gave the criteria with `--criteria`. */
  derived?: TaskResult;
  runsBase: boolean;
}

export function planReview(context: ReviewContext, { criteria, baseline, derived, runsBase }: Parts): ReviewPlan {
  const { run, policy, change, source } = context;
  const { dir, storeDir } = policy;
  const { results: earlier, notTested = [] } = readLastReview(storeDir);
  const dropped = (earlier?.criteria ?? []).filter(
    ({ name, status }) => status !== 'met' && !criteria.some((one) => one.name === name),
  );
  // Recordings made by claude are left out of the plan's id, so that a review which has added one can still be resumed.
  const contents = criteria.map(({ name, flow }) => [
    name,
    flow?.text?.hash,
    flow?.recording?.source ? undefined : flow?.recording,
  ]);
  const planned = ({ flow: _flow, isSuspicion: _isSuspicion, ...criterion }: StoredCriterion): PlannedCriterion => ({
    ...criterion,
    before: earlier?.criteria.find(({ name }) => name === criterion.name)?.status,
  });
  const promise = promiseOf(context);
  const problem =
    derived?.problem && `No ${criteria.length > 0 ? 'further ' : ''}criteria were derived. ${derived.problem}`;
  const needsNoClaude = runsBase && promise === 'nothing-says-ticket';
  // The ticket decides which differences are intended, so a comparison is resumed only with the same ticket.
  const ofComparison = runsBase ? [change.base.start, source.hashes.ticket] : [];

  return {
    id: hashOf([change.key, change.facts.commit, source.hashes.code, contents, ...ofComparison]),
    change: { ...change.facts, title: cut(oneLine(run.redactor.redact(change.facts.title)), 200) },
    baseline: baseline.facts,
    runsBase,
    baseCommit: runsBase ? change.base.start : undefined,
    promisesNothingNew: promise !== 'something',
    criteria: criteria.filter(({ isSuspicion }) => !isSuspicion).map(planned),
    suspicions: criteria.filter(({ isSuspicion }) => isSuspicion).map(planned),
    command: `claude-runner review ${change.flag} --criteria ${shellQuote(relative('.', dir) || '.')}`,
    touched: touchedSubjects(context, changedScreens(context, criteria)),
    earlierErrors: earlier?.errors,
    gap: (!needsNoClaude && problem) || (derived && change.gap),
    notes: [
      ...(needsNoClaude && problem ? [`claude has not looked for bugs in the diff. ${derived?.problem}`] : []),
      ...(promise === 'nothing-says-claude' ? ["In claude's opinion, the ticket promises no new behaviour."] : []),
      ...dropped.map(({ title }) => `A criterion that was not met in the last review has been removed: ${title}`),
      ...notTested.map((text) => `claude says that this was not tested: ${text}`),
      ...(isTicketCut(change.ticket) ? ['The ticket is too long, and claude has read only a part of it.'] : []),
      ...editsToRunner(context),
      ...change.notes,
      ...baseline.notes,
    ],
    usage: derived?.usage,
  };
}

/** What new behaviour the ticket promises. If claude has read this ticket and found a promise, that counts. */
function promiseOf({ policy, source }: ReviewContext): 'something' | 'nothing-says-ticket' | 'nothing-says-claude' {
  const { derived, promisesNewBehaviour } = readLastReview(policy.storeDir);
  const ofClaude = derived?.ticket === source.hashes.ticket ? promisesNewBehaviour : undefined;
  if (ofClaude) return 'something';
  if (saysNothingChanges(source.ticket)) return 'nothing-says-ticket';
  return ofClaude === false ? 'nothing-says-claude' : 'something';
}

/** A note if the change edits the runner's files, as it could pass by dismissing its own error or removing a route. */
function editsToRunner({ policy, change, repository }: ReviewContext): string[] {
  const isOfRunner = (path: string): boolean =>
    repository.isRunnersOwn(path) || isWithin(path, repository.pathOf(policy.dir));
  // Adding a flow or a snapshot is harmless. Adding a dismissals file or a knowledge file is not.
  const addsTest = (path: string, status: string): boolean => status === 'added' && !/runner\.know\w+\.\w+$/.test(path);
  const edited = change.files.flatMap(({ path, formerPath = path, status }) =>
    isOfRunner(formerPath) && !addsTest(path, status) ? formerPath : [],
  );
  return edited.length > 0
    ? [
        `The change edits the runner's config or tests, which could hide a failure: ${shortList(edited, 5)}. Read those edits.`,
      ]
    : [];
}
