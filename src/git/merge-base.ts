import { SetupError } from '../system/errors.ts';
import { commitNamed } from './commits.ts';
import { git } from './run-git.ts';

const USUAL_BASES = ['main', 'master', 'origin/HEAD'];

export interface BaseBranch {
  /** The ref as the user typed it, or the default branch. */
  name: string;
  /** The merge base: the commit at which `head` branched off. */
  start: string;
  /** The commit that the ref points to. */
  latest: string;
}

/** Finds the base of a change. `typed` is `--base`, and `otherFlag` the command's alternative to it, for errors. */
export async function findBaseBranch(
  { root, head }: { root: string; head: string },
  typed: string | undefined,
  otherFlag: string,
): Promise<BaseBranch> {
  const usual = await Promise.all(USUAL_BASES.map((name) => commitNamed(name, root)));
  const name = typed ?? USUAL_BASES[usual.findIndex(Boolean)];
  if (name === undefined)
    throw new SetupError(`There is no branch main or master to compare with. Give --base, or ${otherFlag}.`);
  // A clone in CI often has the base branch only under `origin/`.
  const latest = (await commitNamed(name, root)) ?? (await commitNamed(`origin/${name}`, root));
  if (!latest)
    throw new SetupError(
      `--base ${name} is not a branch, tag or commit of this repository. Check the name, or fetch it.`,
    );
  const start = await git(root, 'merge-base', latest, head);
  if (!start) throw new SetupError(`This branch shares no commit with ${name}. In a shallow clone, fetch the history.`);
  return { name, start, latest };
}
