import { cpSync, existsSync, mkdirSync, rmSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import type { Repository } from '../agent/repository.ts';
import { criteriaPolicy, whyNoClaude } from '../flows/policy.ts';
import type { Run } from '../run/run.ts';
import { readKnowledge } from '../state/knowledge.ts';
import { SetupError } from '../system/errors.ts';
import { hashOf } from '../system/hash.ts';
import type { Change } from './change.ts';
import type { ReviewContext } from './context.ts';
import { updateLastReview } from './last-review.ts';

const STORE = '.state';

export interface ReviewRequest {
  change: Change;
  repository: Repository;
  /** A folder of the user's own. */
  criteria?: string;
  /** Forgets the earlier reviews of this change, and the criteria derived for it. */
  fresh?: boolean;
}

/** Finds the criteria and results that earlier reviews of the change have left. */
export function openReview(run: Run, { change, repository, criteria, fresh }: ReviewRequest): ReviewContext {
  const { config, state, say } = run;
  // A damaged file is reported now, and not in the middle of a recording.
  readKnowledge(config.configDir);
  const noClaude = fresh && !criteria && whyNoClaude(config, { useClaude: true });
  if (noClaude) throw new SetupError(`--fresh would delete the criteria, and none could be derived: ${noClaude}.`);

  const derivedDir = join(state.dir, 'criteria', change.key);
  const ofBranch = change.branchKey && join(state.dir, 'criteria', change.branchKey);
  // What was planned and corrected for a branch also holds for its pull request.
  if (!criteria && !fresh && ofBranch && holdsDerived(ofBranch) && !holdsDerived(derivedDir)) {
    cpSync(ofBranch, derivedDir, { recursive: true, force: false });
    say(`The criteria of the branch are copied to ${relative('.', derivedDir)}. From now on, correct them there.`);
  }
  const dir = criteria ? resolve(criteria) : derivedDir;
  // A folder of derived criteria holds the recordings of those that were not met, also when it is named or has been copied.
  const isDerived = !criteria || holdsDerived(dir);
  const storeDir = isDerived
    ? join(dir, STORE)
    : join(derivedDir, `${STORE}-${hashOf(relative(config.projectDir, dir))}`);
  if (fresh) rmSync(criteria ? storeDir : derivedDir, { recursive: true, force: true });
  mkdirSync(dir, { recursive: true });
  // CI keeps no empty folder, and would restore the criteria that --fresh has removed.
  updateLastReview(storeDir, {});

  const hashes = { code: hashOfCode(change, repository), ticket: hashOf(change.ticket) };
  return {
    run,
    state,
    change,
    hashes,
    repository,
    config,
    criteriaPolicy: criteriaPolicy({
      criteriaOf: 'review',
      dir,
      storeDir,
      changeHash: criteria ? undefined : hashes.code,
    }),
    redact: run.redactor.redact,
  };
}

function holdsDerived(dir: string): boolean {
  return existsSync(join(dir, STORE));
}

/** It stays the same when the change is only rebased, or gains a flow. */
function hashOfCode({ files, facts, isCut }: Change, repository: Repository): string {
  if (isCut) return hashOf(facts.commit);
  const own = files.filter(({ path }) => !repository.isRunnersOwn(path));
  return hashOf(own.map(({ path, patch }) => [path, patch?.replace(/^@@.*/gm, '') ?? facts.commit]));
}
