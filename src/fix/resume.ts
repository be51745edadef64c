// Decides whether a `fix` command resumes the fix stored in `fix.json` or begins a new one.
import type { Repository } from '../agent/repository.ts';
import type { Config } from '../config/resolve.ts';
import { checkoutOf } from '../git/commits.ts';
import type { Fix, FixItem } from '../results/fix.ts';
import { FORMAT_VERSIONS } from '../results/formats.ts';
import { branchOf } from '../review/change.ts';
import { shortList } from '../system/text.ts';
import { isBranchUntouched, newBranchName } from './branch.ts';
import type { FixPlan } from './request.ts';

/** The stored fix, if it should be resumed. If the user has committed since, it must have commits or a saved patch. */
export async function fixToResume(
  stored: Fix | undefined,
  { hash }: FixPlan,
  repository: Repository,
  wantsPullRequest: boolean,
): Promise<Fix | undefined> {
  if (stored?.request !== hash || !(await isBranchUntouched(repository.root, stored))) return undefined;
  const [isAtBase, hasCommits] = [stored.base.commit === repository.head, stored.head !== stored.base.commit];
  const hasWork = hasCommits || stored.items.some(({ unjudged }) => unjudged);
  if (stored.state !== 'finished') return isAtBase || hasWork ? stored : undefined;
  // A finished fix is reused unchanged if the user has its branch checked out, or now wants a pull request for it.
  if ((await branchOf(repository)) === stored.branch || (wantsPullRequest && hasCommits && !stored.pullRequest))
    return stored;
  return isAtBase ? { ...stored, items: stored.items.map(reopened) } : undefined;
}

export async function newFix(
  { appName }: Config,
  { hash, items, comparedWith }: FixPlan,
  repository: Repository,
): Promise<Fix> {
  const { root, head } = repository;
  const now = new Date().toISOString();
  return {
    version: FORMAT_VERSIONS.fix,
    request: hash,
    owner: '',
    appName,
    state: 'running',
    startedAt: now,
    updatedAt: now,
    items,
    comparedWith,
    head,
    branch: await newBranchName(root),
    base: { commit: head, branch: (await branchOf(repository)) || undefined },
    notes: [],
  };
}

/** A note for the user if their checkout has newer commits or uncommitted changes, which the fix does not include. */
export async function whatIsLeftOut(repository: Repository, { base, items }: Fix): Promise<string | undefined> {
  if (items.every(({ status }) => status !== 'pending')) return undefined;
  const commit = base.commit.slice(0, 7);
  if (repository.head !== base.commit)
    return `This fix builds on ${commit}, and leaves out what was committed since. To build on your latest commit, use --fresh.`;
  // The runner reads its own files (config, flows) from the checkout, so uncommitted changes to them do apply.
  const files = (await checkoutOf(repository.root))?.uncommitted.filter(
    (path) => !repository.isRunnersOwn(path) && !repository.isHidden(path),
  );
  if (files?.length === 0) return undefined;
  return `Uncommitted changes are left out${files ? `: ${shortList(files, 5)}` : ''}. The fixes build on ${commit}.`;
}

function reopened(item: FixItem): FixItem {
  return item.status === 'fixed' ? item : { ...item, status: 'pending', reason: undefined, tries: [] };
}
