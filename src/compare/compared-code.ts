// Works out from the user's flags which two versions to compare. It starts nothing, so bad input costs no time.

import { realpathSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { Repository } from '../agent/repository.ts';
import { isLoopback } from '../config/app-address.ts';
import type { Config } from '../config/resolve.ts';
import { parseAppUrl } from '../config/routes.ts';
import { holdsSecrets } from '../config/secret-files.ts';
import { recipeOfCompare } from '../copy/recipe.ts';
import { commitUncommitted, isMidRebaseOrConflict } from '../git/commits.ts';
import { findBaseBranch } from '../git/merge-base.ts';
import { git } from '../git/run-git.ts';
import { notAppCode } from '../planning/app-code.ts';
import type { Base } from '../results/events.ts';
import { SetupError } from '../system/errors.ts';
import type { VersionsRequest } from './open-versions.ts';

export interface BaseChoice {
  /** A git ref. The default is `main` or `master`. */
  base?: string;
  /** The address of a base that is running already. */
  baseUrl?: string;
}

export interface ComparedCode {
  base: Base;
  versions: VersionsRequest;
}

/** Rejects with a `SetupError` if there are not two different versions that can run. */
export async function findComparedCode(config: Config, { base, baseUrl }: BaseChoice): Promise<ComparedCode> {
  if (base !== undefined && baseUrl !== undefined) throw new SetupError('Give only one of --base and --base-url.');
  return baseUrl === undefined ? twoCommits(config, base) : twoAddresses(config, parseAppUrl(baseUrl, '--base-url'));
}

/** A commit of the app's code as it is on disk. The base has no untracked secrets or packages, so the head gets none. */
export function commitOfCheckout(config: Config, repository: Repository): Promise<string> {
  const isNotAppCode = notAppCode(config);
  const projectDir = realpathSync(config.projectDir);
  return commitUncommitted(repository, (path, isTracked) => {
    if (!isTracked && (holdsSecrets(path) || path.split('/').includes('node_modules'))) return true;
    return isNotAppCode(relative(projectDir, join(repository.root, path)).replaceAll(sep, '/'));
  });
}

async function twoCommits(config: Config, typed: string | undefined): Promise<ComparedCode> {
  const repository = await Repository.open(config, 'Without --base-url, compare');
  const { root } = repository;
  if (await isMidRebaseOrConflict(root))
    throw new SetupError(
      'A rebase or a merge is not finished, so the checkout holds only a part of the change. Finish or abort it (see git status), and then compare again.',
    );
  const { name, start, latest } = await findBaseBranch(repository, typed, '--base-url');
  const recipe = recipeOfCompare(config);
  const head = await commitOfCheckout(config, repository);
  if ((await git(root, 'diff-tree', '--name-only', start, head)) === '') {
    const what = start === latest ? name : `the commit at which this checkout left ${name}`;
    throw new SetupError(
      `The app's code is the same as in ${what}, so there is nothing to compare. Give an earlier commit, such as --base HEAD~1.`,
    );
  }
  return { base: { name, commit: start }, versions: { root, recipe, commits: { base: start, head } } };
}

function twoAddresses({ appUrl }: Config, baseUrl: string): ComparedCode {
  if (withUsualLoopback(baseUrl) === withUsualLoopback(appUrl))
    throw new SetupError(
      `The base and the changed app are both at ${appUrl}. Give the version before the change as --base-url, and the changed one as --url.`,
    );
  return { base: { name: baseUrl }, versions: { baseUrl } };
}

/** `127.0.0.1` and `localhost` reach the same server. A name such as `old.localhost` may be another virtual host. */
function withUsualLoopback(address: string): string {
  const url = new URL(address);
  if (isLoopback(url.hostname) && !url.hostname.includes('localhost')) url.hostname = 'localhost';
  return url.href;
}
