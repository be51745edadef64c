import { cpSync, existsSync, mkdirSync, rmSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import type { Repository } from '../agent/repository.ts';
import type { Config } from '../config/resolve.ts';
import { type DeriveContext, deriveCriteria } from '../criteria/derive.ts';
import { criteriaPolicy, whyNoClaude } from '../flows/policy.ts';
import { NO_USAGE } from '../results/job.ts';
import type { TaskResult } from '../run/ask-with-retries.ts';
import type { Run } from '../run/run.ts';
import { readKnowledge } from '../state/knowledge.ts';
import { updateLastReview } from '../state/last-review.ts';
import { SetupError } from '../system/errors.ts';
import { hashOf } from '../system/hash.ts';
import type { Change } from './change.ts';

const STORE = '.state';

export interface ReviewRequest {
  change: Change;
  repository: Repository;
  /** A folder of criteria that the user has named with `--criteria`. */
  criteria?: string;
  /** Forgets the earlier reviews of this change, and the criteria derived for it. */
  fresh?: boolean;
}

/** The state and services shared by all steps of one review. */
export interface ReviewContext extends DeriveContext {
  config: Config;
  change: Change;
}

/** Prepares a review's criteria folder, reusing the criteria and results of earlier reviews of the same change. */
export function openReview(run: Run, { change, repository, criteria, fresh }: ReviewRequest): ReviewContext {
  const { config, state, say } = run;
  // Read now, so that a damaged knowledge file is reported before any recording has begun.
  readKnowledge(config.configDir);
  const noClaude = fresh && !criteria && whyNoClaude(config, { useClaude: true });
  if (noClaude)
    throw new SetupError(`--fresh would delete the criteria, and claude could not derive new ones: ${noClaude}.`);

  const derivedDir = join(state.dir, 'criteria', change.key);
  const branchDir = change.branchKey && join(state.dir, 'criteria', change.branchKey);
  // A pull request takes over the criteria that were derived, and perhaps corrected by hand, for its branch.
  if (!criteria && !fresh && branchDir && holdsDerived(branchDir) && !holdsDerived(derivedDir)) {
    cpSync(branchDir, derivedDir, { recursive: true, force: false });
    say(`The criteria of the branch are copied to ${relative('.', derivedDir)}. From now on, correct them there.`);
  }
  const dir = criteria ? resolve(criteria) : derivedDir;
  // A folder of derived criteria keeps its review state in its own `.state`, even if copied and passed as `--criteria`.
  const isDerived = !criteria || holdsDerived(dir);
  const storeDir = isDerived
    ? join(dir, STORE)
    : join(derivedDir, `${STORE}-${hashOf(relative(config.projectDir, dir))}`);
  if (fresh) rmSync(criteria ? storeDir : derivedDir, { recursive: true, force: true });
  mkdirSync(dir, { recursive: true });
  // Make sure that the folder is not empty. CI skips uploading an empty one, and would restore what --fresh removed.
  updateLastReview(storeDir, {});

  const hashes = { code: hashOfCode(change, repository), ticket: hashOf(change.ticket) };
  const { facts, ticket, gap } = change;
  const source = { name: facts.name, commit: facts.commit, ticket, isTicketIncomplete: !!gap, hashes, diff: change };
  const changeHash = criteria ? undefined : hashes.code;
  const policy = criteriaPolicy({ criteriaOf: 'review', dir, storeDir, changeHash });
  return { run, config, repository, change, source, policy };
}

export async function deriveForChange(context: ReviewContext): Promise<TaskResult> {
  const { facts, isCut } = context.change;
  if (facts.files === 0 && !isCut) return { usage: NO_USAGE, problem: `Nothing differs from ${facts.base}.` };
  return deriveCriteria(context);
}

function holdsDerived(dir: string): boolean {
  return existsSync(join(dir, STORE));
}

/** A hash of the change's diff. It stays the same after a rebase or edits to the runner's files, such as flows. */
function hashOfCode({ files, facts, isCut }: Change, repository: Repository): string {
  if (isCut) return hashOf(facts.commit);
  const own = files.filter(({ path }) => !repository.isRunnersOwn(path));
  return hashOf(own.map(({ path, patch }) => [path, patch?.replace(/^@@.*/gm, '') ?? facts.commit]));
}
