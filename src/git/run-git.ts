import { shellEnvironment } from '../system/environment.ts';
import { SetupError } from '../system/errors.ts';
import { MARK_VARIABLE } from '../system/processes.ts';
import { runProgram } from '../system/run-program.ts';
import { cut, duration, oneLine } from '../system/text.ts';

/**
 * git sets these variables inside a hook. If inherited, they would point every command at the user's own index and
 * files.
 */
const LOCATES_REPOSITORY = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR)$/;

// Config overrides for every git command. The user's hooks are meant for their own checkouts and commits, and a file
// monitor would keep running after the worktree is gone.
const SETTINGS = ['core.hooksPath=/dev/null', 'core.fsmonitor=false', 'submodule.recurse=false', 'gc.auto=0'];

/** The default timeout for git. It is long because a push uses the network, and so can a checkout with Git LFS. */
const TIMEOUT = 10 * 60_000;

const QUERY_TIMEOUT = 60_000;

/** Ties a git command to a run, so that it stops when the run does. */
export interface GitOwner {
  signal?: AbortSignal;
  /** The id that tags the runner's child processes. The next run uses it to find and stop git after a `kill -9`. */
  mark?: string;
}

interface GitOptions extends GitOwner {
  input?: string;
  timeout?: number;
  /** A temporary index, so that the user's own is left alone. */
  indexFile?: string;
}

/** Runs a read-only git command and returns its output. Undefined if git fails or is not installed. */
export function git(dir: string, ...args: string[]): Promise<string | undefined> {
  return runGit(dir, args, { timeout: QUERY_TIMEOUT }).catch(() => undefined);
}

/** Splits the NUL-separated output that git prints with `-z`. */
export function entriesOf(output = ''): string[] {
  return output.split('\0').slice(0, -1);
}

/** Runs git and returns its output without the final newline. Rejects with a `SetupError` if git fails. */
export async function runGit(
  dir: string,
  args: string[],
  { input, signal, mark, indexFile, timeout = TIMEOUT }: GitOptions = {},
): Promise<string> {
  const inherited = Object.entries(shellEnvironment()).filter(([name]) => !LOCATES_REPOSITORY.test(name));
  const env = {
    ...Object.fromEntries(inherited),
    GIT_TERMINAL_PROMPT: '0',
    // Without this, even `git status` may write to the user's index.
    GIT_OPTIONAL_LOCKS: '0',
    ...(indexFile && { GIT_INDEX_FILE: indexFile }),
    ...(mark && { [MARK_VARIABLE]: `${mark}.git.` }),
  };
  const settings = SETTINGS.flatMap((setting) => ['-c', setting]);
  const options = { cwd: dir, env, input, signal, timeout };
  const { failed, timedOut, stdout, error } = await runProgram('git', [...settings, ...args], options);
  if (!failed) return stdout;
  const command = args.find((arg) => /^[a-z-]+$/.test(arg) && !arg.startsWith('-'));
  if (timedOut) throw new SetupError(`git ${command} did not finish within ${duration(timeout)}.`);
  throw new SetupError(`git ${command} failed: ${cut(oneLine(error), 500)}`);
}
