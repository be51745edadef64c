/** The commit that the project is at. Outside a repository, CI may still say. */
export function commitOf(projectDir: string): string | undefined {
  const git = Bun.which('git')
    ? Bun.spawnSync(['git', '-C', projectDir, 'rev-parse', 'HEAD'], { timeout: 5000 })
    : undefined;
  if (git?.success) return git.stdout.toString().trim();
  return process.env.GITHUB_SHA ?? process.env.CI_COMMIT_SHA;
}
