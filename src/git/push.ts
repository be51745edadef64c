import { type GitOwner, git, runGit } from './run-git.ts';

/** Pushes a commit as a branch of the remote. */
export async function push(
  root: string,
  remote: string,
  commit: string,
  branch: string,
  owner: GitOwner,
): Promise<void> {
  // Git LFS uploads its files from a hook, and the runner runs no hooks.
  const usesLfs = await git(root, 'grep', '-l', 'filter=lfs', commit, '--', ':(glob)**/.gitattributes');
  if (usesLfs) await runGit(root, ['lfs', 'push', remote, commit], owner);
  await runGit(root, ['push', '--no-follow-tags', '--', remote, `${commit}:refs/heads/${branch}`], owner);
}

/** The number of commits that pushing `commit` would publish, as of the last fetch. */
export async function countUnpushed(root: string, remote: string, commit: string): Promise<number> {
  return Number(await runGit(root, ['rev-list', '--count', commit, '--not', `--remotes=${remote}`]));
}
