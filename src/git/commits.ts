import { existsSync, mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { messageOf, SetupError } from '../system/errors.ts';
import { entriesOf, type GitOwner, git, runGit } from './run-git.ts';

const MAX_UNCOMMITTED = 200;

/** The project's current commit. Outside a git repository, CI's environment variables may still name it. */
export async function commitOf(projectDir: string): Promise<string | undefined> {
  return (await commitNamed('HEAD', projectDir)) ?? process.env.GITHUB_SHA ?? process.env.CI_COMMIT_SHA;
}

/** Resolves a branch, tag or commit to its full hash. Undefined if the repository does not have it. */
export function commitNamed(name: string, dir: string): Promise<string | undefined> {
  return git(dir, 'rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`);
}

/**
 * The current commit and the uncommitted paths. A new folder ends in a slash. Undefined without git, or with too many
 * paths.
 */
export async function checkoutOf(dir: string): Promise<{ commit: string; uncommitted: string[] } | undefined> {
  const commit = await commitNamed('HEAD', dir);
  const status = commit && (await git(dir, 'status', '--porcelain', '-z', '--no-renames', '--untracked-files=normal'));
  const uncommitted = entriesOf(status).map((entry) => entry.slice('XY '.length));
  return commit && status !== undefined && uncommitted.length <= MAX_UNCOMMITTED ? { commit, uncommitted } : undefined;
}

/** Whether a rebase is under way, or a merge, a cherry-pick or the like has left conflicts. */
export async function isMidRebaseOrConflict(root: string): Promise<boolean> {
  const paths = await git(root, 'rev-parse', '--git-path', 'rebase-merge', '--git-path', 'rebase-apply');
  const isRebasing = paths?.split('\n').some((path) => existsSync(resolve(root, path)));
  return Boolean(isRebasing || (await git(root, 'ls-files', '--unmerged')));
}

const OWN_IDENTITY = ['-c', 'user.name=claude-runner', '-c', 'user.email=claude-runner@localhost'];
/** The time allowed for creating a commit. Long enough for the user to type a signing key's passphrase. */
const SIGNING_TIMEOUT = 2 * 60_000;

/** Creates a commit as the user's `git commit` would, signed if they sign theirs. No branch points to it yet. */
export async function commitTree(
  root: string,
  { tree, parent, message }: { tree: string; parent: string; message: string },
  owner: GitOwner = {},
): Promise<string> {
  const identity = (await git(root, 'var', 'GIT_COMMITTER_IDENT')) ? [] : OWN_IDENTITY;
  const signing = (await signsCommits(root)) ? ['--gpg-sign'] : [];
  const args = [...identity, 'commit-tree', ...signing, '-p', parent, tree];
  return runGit(root, args, { ...owner, input: message, timeout: SIGNING_TIMEOUT });
}

/**
 * Creates a commit of the files on disk, on no branch, and leaves the index alone. Returns `head` if nothing is
 * uncommitted. `isLeftOut` gets paths relative to `root`.
 */
export async function commitUncommitted(
  { root, head }: { root: string; head: string },
  isLeftOut: (path: string, isTracked: boolean) => boolean,
): Promise<string> {
  const [edited, untracked] = await Promise.all([
    runGit(root, ['diff', '--name-only', '--no-renames', '--no-relative', '-z', head, '--']),
    runGit(root, ['ls-files', '-z', '--others', '--exclude-standard']),
  ]);
  const paths = [
    ...entriesOf(edited).filter((path) => !isLeftOut(path, true)),
    // A path that ends in a slash is another repository.
    ...entriesOf(untracked).filter((path) => !path.endsWith('/') && !isLeftOut(path, false)),
  ];
  if (paths.length === 0) return head;

  using folder = mkdtempDisposableSync(join(tmpdir(), 'claude-runner-'));
  const indexFile = join(folder.path, 'index');
  const input = paths.map((path) => `${path}\0`).join('');
  await runGit(root, ['read-tree', head], { indexFile });
  await runGit(root, ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { indexFile, input });
  const tree = await runGit(root, ['write-tree'], { indexFile });
  return runGit(root, [...OWN_IDENTITY, 'commit-tree', '--no-gpg-sign', '-p', head, '-m', 'Uncommitted changes', tree]);
}

/** Signs a throwaway commit, so that a locked signing key is noticed while the user is still at the terminal. */
export async function checkCanSign(root: string): Promise<void> {
  if (!(await signsCommits(root))) return;
  await commitTree(root, { tree: 'HEAD^{tree}', parent: 'HEAD', message: 'Test the signing key' }).catch((error) => {
    throw new SetupError(`commit.gpgsign is on, and no commit can be signed. Unlock your key. ${messageOf(error)}`);
  });
}

async function signsCommits(root: string): Promise<boolean> {
  return (await git(root, 'config', '--type=bool', 'commit.gpgsign')) === 'true';
}
