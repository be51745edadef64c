/** Runs git in a folder, with none of this machine's settings. Gives what it prints. */
export function gitIn(dir: string) {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', HOME: dir };
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@shop.test'];
  return (...args: string[]): string => {
    const { success, stdout, stderr } = Bun.spawnSync(['git', ...identity, ...args], { cwd: dir, env });
    if (!success) throw new Error(`git ${args.join(' ')}: ${stderr}`);
    return stdout.toString().trim();
  };
}

/** Makes a project a git repository, with all that it has so far on `main`. */
export function withGit(project) {
  const git = gitIn(project.dir);
  /** Writes the files, and commits everything. Gives the commit. */
  function commit(message: string, files: Record<string, string> = {}): string {
    for (const [file, content] of Object.entries(files)) project.write(file, content);
    git('add', '--all');
    git('commit', '--allow-empty', '--message', message);
    return git('rev-parse', 'HEAD');
  }
  git('init', '--initial-branch', 'main');
  const ignored = ['.bin', '.home', '.tmp', '.puppet'].join('\n');
  return Object.assign(project, { git, commit, base: commit('Start the shop', { '.gitignore': ignored }) });
}
