// Keeps the code of a fork's pull request from running outside the sandbox. Only the copies of the app are confined.
// The config, the functions of flows, and the commands that run in the checkout have the user's rights.
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { filesLoadedBy } from '../config/imports.ts';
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

/** Whether the checkout has commits that came from a fork. */
export async function holdsFork(root: string, { isFromFork, baseCommit, headCommit }: PullBranches): Promise<boolean> {
  if (!isFromFork) return false;
  const isPartOf = async (commit: string, history: string): Promise<boolean> =>
    (await git(root, 'merge-base', '--is-ancestor', commit, history)) !== undefined;
  if ((await mergeParentsOf(root)).includes(headCommit) || (await isPartOf(headCommit, 'HEAD'))) return true;
  return (await isPartOf('HEAD', headCommit)) && !(await isPartOf('HEAD', baseCommit));
}

/** Whether the change's code may run only in the sandbox. */
export function isConfined({ config, change }: ReviewContext): boolean {
  return change.forkDiff !== undefined && config.fix.sandbox !== false;
}

/** Rejects with a `SetupError` if loading the config would run a fork's code. No setting allows that, as the fork could set it. */
export async function checkConfigOfFork(file: string, root: string, github: GitHub, number: number): Promise<void> {
  const pull = await findPullRequest(github, number);
  if (!pull || !(await holdsFork(root, pull.branches))) return;
  refuseChangesTo(filesLoadedBy(file), 'the config', root, await readDiff(github, number));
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

function refuseChangesTo(files: string[], user: string, root: string, diff: Diff | undefined): void {
  if (files.length === 0 || !diff) return;
  // A file may be a link that the fork has added, or a link to a file that it has changed.
  const places = files
    .filter(existsSync)
    .flatMap((file) => [realpathSync(file), join(realpathSync(dirname(file)), basename(file))])
    .map((file) => relative(root, file).replaceAll(sep, '/').toLowerCase());
  const isLoaded = (path: string): boolean =>
    path.split('/').includes('node_modules') || places.some((place) => isWithin(place, path));
  const changed = diff.files.map(({ path }) => path).filter((path) => isLoaded(path.toLowerCase()));
  if (changed.length === 0 && !diff.isCut) return;
  const what = changed.length > 0 ? shortList(changed, 5) : 'more files than GitHub lists';
  throw new SetupError(
    `The pull request is from a fork, and changes ${what}. That would run outside the sandbox, as a part of ${user}. ${REMEDY}`,
  );
}
