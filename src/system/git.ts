const TIMEOUT = 60_000;
const MAX_UNCOMMITTED = 200;

/** What git prints. Undefined if it fails, or is not installed. */
export function git(dir: string, ...args: string[]): string | undefined {
  // Without the flag, even `status` may write the index.
  const command = ['git', '--no-optional-locks', '-C', dir, ...args];
  const run = Bun.which('git') ? Bun.spawnSync(command, { timeout: TIMEOUT }) : undefined;
  return run?.success ? run.stdout.toString() : undefined;
}

/** The entries of what git prints with `-z`. */
export function entriesOf(output = ''): string[] {
  return output.split('\0').slice(0, -1);
}

/** The commit that the project is at. Outside a repository, CI may still say. */
export function commitOf(projectDir: string): string | undefined {
  return commitNamed('HEAD', projectDir) ?? process.env.GITHUB_SHA ?? process.env.CI_COMMIT_SHA;
}

/** The full id of a branch, tag or commit that the repository has. */
export function commitNamed(name: string, dir: string): string | undefined {
  return git(dir, 'rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`)?.trim();
}

/** The commit, and the files that differ from it. A new folder ends in a slash. Undefined if that cannot be said. */
export function checkoutOf(dir: string): { commit: string; uncommitted: string[] } | undefined {
  const commit = commitNamed('HEAD', dir);
  const status = commit && git(dir, 'status', '--porcelain', '-z', '--no-renames', '--untracked-files=normal');
  const uncommitted = entriesOf(status).map((entry) => entry.slice('XY '.length));
  return commit && status !== undefined && uncommitted.length <= MAX_UNCOMMITTED ? { commit, uncommitted } : undefined;
}
