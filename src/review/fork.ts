// Keeps the code of a fork's pull request from running outside the sandbox. Only the copies of the app are confined.
// The config, the functions of flows, and the commands that run in the checkout have the user's rights.
import { existsSync, realpathSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { basename, dirname, join, relative, sep } from 'node:path';
import { filesLoadedBy, specifiersIn } from '../config/imports.ts';
import type { StoredCriterion } from '../criteria/folder.ts';
import { loadFlows } from '../flows/files/load.ts';
import { functionOf } from '../flows/files/step-rules.ts';
import { git } from '../git/run-git.ts';
import type { GitHub } from '../github/client.ts';
import { type Diff, readDiff } from '../github/diff.ts';
import { findPullRequest, type PullBranches } from '../github/pull-request.ts';
import { probe } from '../recovery/health.ts';
import { SetupError } from '../system/errors.ts';
import { isWithin } from '../system/paths.ts';
import { shortList } from '../system/text.ts';
import { mergeParentsOf } from './change.ts';
import type { ReviewContext } from './open-review.ts';

const REMEDY =
  'Read the change. If you trust it, push it to a branch of this repository, or review the checkout with --base.';

const LOADED_DOTENV = /^\.env(\.(development|production|test))?(\.local)?$/;
/** The files that can redirect an import by name: `imports` and `exports`, or `paths` in a tsconfig or one that it extends. */
const REDIRECTS_IMPORTS = /^(package|[jt]sconfig.*)\.json$/;

/**
 * Whether the checkout has commits that came from a fork. Rejects with a `SetupError` if it may have an earlier version
 * of the pull request, whose changes GitHub no longer lists.
 */
export async function holdsFork(root: string, pull: PullBranches): Promise<boolean> {
  const { isFromFork, baseRef, baseCommit, headCommit } = pull;
  if (!isFromFork) return false;
  const isPartOf = async (commit: string, history: string): Promise<boolean> =>
    (await git(root, 'merge-base', '--is-ancestor', commit, history)) !== undefined;
  if ((await mergeParentsOf(root)).includes(headCommit) || (await isPartOf(headCommit, 'HEAD'))) return true;
  for (const base of [baseCommit, `refs/remotes/origin/${baseRef}`, `refs/heads/${baseRef}`])
    if (await isPartOf('HEAD', base)) return false;
  throw new SetupError(
    `The pull request is from a fork, and the checkout may hold an earlier version of it. Check out its latest commit, ${headCommit.slice(0, 7)}, or ${baseRef}.`,
  );
}

/** Whether the change's code may run only in the sandbox. */
export function isConfined({ config, change }: ReviewContext): boolean {
  return change.forkDiff !== undefined && config.fix.sandbox !== false;
}

/** Rejects with a `SetupError` if loading the config would run a fork's code. No setting allows that, as the fork could set it. */
export async function checkConfigOfFork(file: string, root: string, github: GitHub, number: number): Promise<void> {
  const pull = await findPullRequest(github, number);
  if (!pull || !(await holdsFork(root, pull.branches))) return;
  const diff = await readDiff(github, number);
  refuseChangesTo(filesLoadedBy(file), 'the config', root, diff);

  const read = pathsOf(diff).filter((path) => isReadAtStart(join(root, path)));
  if (read.length > 0)
    throw new SetupError(
      `The pull request is from a fork, and changes ${shortList(read)}, which Bun has already read, outside the sandbox. Read that change. Start the review in another folder, and name this one with --config.`,
    );
}

/** Throws a `SetupError` if a `run` step would run a fork's code, or a function that the fork has chosen. */
export function checkFlowsOfFork(context: ReviewContext, criteria: StoredCriterion[]): void {
  const { config, policy, repository, change } = context;
  if (!isConfined(context)) return;
  const flows = [
    ...loadFlows(config).map((flow) => ({ flow, dir: config.flows.dir })),
    ...criteria.flatMap(({ flow }) => (flow ? { flow, dir: policy.dir } : [])),
  ];
  const files = flows.flatMap(({ flow: { recording, recordingFile }, dir }) =>
    [...(recording?.steps ?? []), ...(recording?.afterwards ?? [])].flatMap(({ run }) =>
      run ? [recordingFile, ...filesLoadedBy(functionOf(run, dir).file)] : [],
    ),
  );
  // The state folder holds unfinished recordings, which may have such steps too.
  const stored = (change.forkDiff?.files ?? [])
    .map(({ path }) => join(repository.root, path))
    .filter((file) => isWithin(repository.pathOf(file), repository.pathOf(config.stateDir)) && file.endsWith('.yaml'));
  refuseChangesTo([...files, ...stored], "a flow's run step", repository.root, change.forkDiff);
}

/** Rejects with a `SetupError` if the app at `appUrl` is down, and starting it would run a fork's code. `cause` says why no copy is swept. */
export async function checkAppOfFork(context: ReviewContext, cause: string): Promise<void> {
  const { config, run } = context;
  if (!isConfined(context) || (await probe(config, run.signal)).up) return;
  throw new SetupError(
    `${cause}\nThe pull request is from a fork, so the runner does not start the app outside the sandbox, and nothing answers at ${config.appUrl}. ${REMEDY}`,
  );
}

/** `loader` names what loads the files, such as "the config". */
function refuseChangesTo(files: string[], loader: string, root: string, diff: Diff | undefined): void {
  if (files.length === 0 || !diff) return;
  // A file may be a link that the fork has added, or a link to a file that it has changed.
  const places = files
    .filter(existsSync)
    .flatMap((file) => [realpathSync(file), join(realpathSync(dirname(file)), basename(file))])
    .map((file) => placeOf(file, root));
  const canBeRedirected = files.some(importsByName);
  const isLoaded = (path: string): boolean =>
    path.split('/').includes('node_modules') ||
    places.some((place) => isWithin(place, path)) ||
    (canBeRedirected && REDIRECTS_IMPORTS.test(basename(path)));
  const changed = pathsOf(diff).filter((path) => isLoaded(path.toLowerCase()));
  if (changed.length === 0 && !diff.isCut) return;
  const what = changed.length > 0 ? shortList(changed, 5) : 'more files than GitHub lists';
  throw new SetupError(
    `The pull request is from a fork, and changes ${what}. That could run its code outside the sandbox, as a part of ${loader}. ${REMEDY}`,
  );
}

/** Whether Bun reads this file by itself: a .env file of the working directory, or a bunfig.toml there or above it. */
function isReadAtStart(file: string): boolean {
  const name = basename(file).toLowerCase();
  const [cwd, folder] = [`${process.cwd()}${sep}`, `${dirname(file)}${sep}`];
  return name === 'bunfig.toml' ? cwd.startsWith(folder) : cwd === folder && LOADED_DOTENV.test(name);
}

/** Whether the file imports a package or an alias. The runner itself provides `claude-runner`. */
function importsByName(file: string): boolean {
  return specifiersIn(file).some(
    (name) => !/^(\.|bun(:|$)|claude-runner(\/src\/types)?$)/.test(name) && !isBuiltin(name),
  );
}

function pathsOf({ files }: Diff): string[] {
  return files.flatMap(({ path, formerPath }) => (formerPath ? [formerPath, path] : path));
}

/** The path from the repository's root, in lower case, since a file system may ignore case. */
function placeOf(file: string, root: string): string {
  return relative(root, file).replaceAll(sep, '/').toLowerCase();
}
