// The project's git remotes, and the repositories that they name.

import { SetupError } from '../system/errors.ts';
import { git } from '../system/git.ts';

export interface HostedRepository {
  host: string;
  /** Such as `acme/shop`. */
  name: string;
}

/** `https://host/owner/repo.git` or `ssh://git@host:22/owner/repo`, else `git@host:owner/repo`. */
const REMOTE_URL =
  /^(?:[a-z+]+:\/\/(?:[^/]*@)?([^/:]+)(:\d+)?\/|(?:[^/@]+@)?([^/:]+):\/?)([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/i;

/** The remote to push to: the one that names GITHUB_REPOSITORY, else `origin`, else the first. */
export function remoteOf(projectDir: string, env: Record<string, string | undefined> = process.env): string {
  const remotes = remotesOf(projectDir);
  const wanted = env.GITHUB_REPOSITORY?.toLowerCase();
  const named = wanted && remotes.find((one) => repositoryAt(one, projectDir)?.name.toLowerCase() === wanted);
  const remote = named || remotes[0];
  if (remote) return remote;
  throw new SetupError('The project has no git remote to push to. Add one: git remote add origin <address>');
}

/** The repository of `origin`, else of the first remote. */
export function repositoryOfRemote(projectDir: string): HostedRepository {
  const [remote] = remotesOf(projectDir);
  const repository = remote && repositoryAt(remote, projectDir);
  if (repository) return repository;
  // The address is not shown, as it may hold a password.
  const cause = remote ? `The git remote ${remote} is not a repository on GitHub` : 'The project has no git remote';
  throw new SetupError(`${cause}. Set GITHUB_REPOSITORY to owner/name.`);
}

/** With `origin` first. */
function remotesOf(projectDir: string): string[] {
  const remotes = git(projectDir, 'remote')?.split('\n').filter(Boolean) ?? [];
  return remotes.includes('origin') ? [...new Set(['origin', ...remotes])] : remotes;
}

function repositoryAt(remote: string, projectDir: string): HostedRepository | undefined {
  const url = git(projectDir, 'remote', 'get-url', '--', remote)?.trim() ?? '';
  const [, urlHost, port = '', sshHost, name] = REMOTE_URL.exec(url) ?? [];
  if (!name) return undefined;
  const host = `${urlHost ?? sshHost}${url.startsWith('https:') ? port : ''}`.toLowerCase();
  return { host: host.replace(/^(ssh|www)\.(?=github\.com$)/, ''), name };
}
