// Finds the project's git remotes, and the GitHub repositories that they point to.

import { isIP } from 'node:net';
import { git } from '../git/run-git.ts';
import { SetupError } from '../system/errors.ts';
import { runProgram } from '../system/run-program.ts';

export interface HostedRepository {
  host: string;
  /** Such as `acme/shop`. */
  name: string;
}

interface RemoteAddress extends HostedRepository {
  isSsh: boolean;
}

/** Matches `https://host/owner/repo.git`, `ssh://git@host:22/owner/repo` and `git@host:owner/repo`. */
const REMOTE_URL =
  /^(?:[a-z+]+:\/\/(?:[^/]*@)?([^/:]+)(:\d+)?\/|(?:[^/@]+@)?([^/:]+):\/?)([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/i;

/** The remote to push to: the one that names GITHUB_REPOSITORY, else `origin`, else the first. */
export async function remoteOf(
  projectDir: string,
  env: Record<string, string | undefined> = process.env,
): Promise<string> {
  const remotes = await remotesOf(projectDir);
  const repositories = await Promise.all(remotes.map((remote) => repositoryAt(remote, projectDir)));
  const wanted = env.GITHUB_REPOSITORY?.toLowerCase();
  const remote = remotes[repositories.findIndex((one) => wanted && one?.name.toLowerCase() === wanted)] ?? remotes[0];
  if (remote) return remote;
  throw new SetupError('The project has no git remote to push to. Add one: git remote add origin <address>');
}

/** The repository of `origin`, else of the first remote. */
export async function repositoryOfRemote(
  projectDir: string,
  env: Record<string, string | undefined>,
): Promise<HostedRepository> {
  const [remote] = await remotesOf(projectDir);
  const repository = remote && (await repositoryAt(remote, projectDir));
  if (repository) {
    const host = repository.isSsh ? await realSshHost(repository.host, projectDir, env) : repository.host;
    return { host: host.toLowerCase().replace(/^(ssh|www)\.(?=github\.com$)/, ''), name: repository.name };
  }
  // The address is not shown, as it may hold a password.
  const cause = remote ? `The git remote ${remote} is not a repository on GitHub` : 'The project has no git remote';
  throw new SetupError(`${cause}. Set GITHUB_REPOSITORY to owner/name.`);
}

/** The names of the project's remotes, with `origin` first. */
async function remotesOf(projectDir: string): Promise<string[]> {
  const remotes = (await git(projectDir, 'remote'))?.split('\n').filter(Boolean) ?? [];
  return remotes.includes('origin') ? [...new Set(['origin', ...remotes])] : remotes;
}

async function repositoryAt(remote: string, projectDir: string): Promise<RemoteAddress | undefined> {
  const url = (await git(projectDir, 'remote', 'get-url', '--', remote)) ?? '';
  const [, urlHost, port = '', sshHost, name] = REMOTE_URL.exec(url) ?? [];
  if (!name) return undefined;
  const host = `${urlHost ?? sshHost}${url.startsWith('https:') ? port : ''}`;
  return { host, name, isSsh: Boolean(sshHost) || /^[a-z+]*ssh/i.test(url) };
}

const TIMEOUT = 10_000;

/**
 * Resolves an alias in the user's SSH config, such as `github.com-work`, to its real host. Runs `ssh -G`, which opens
 * no connection. Returns the name unchanged if that fails.
 */
async function realSshHost(name: string, projectDir: string, env: Record<string, string | undefined>): Promise<string> {
  if (name === 'github.com') return name;
  const custom = env.GIT_SSH_COMMAND || (await git(projectDir, 'config', 'core.sshCommand'));
  const [file, ...args]: [string, ...string[]] = custom
    ? ['sh', '-c', `${custom} "$@"`, 'ssh']
    : [env.GIT_SSH || 'ssh'];
  const { stdout } = await runProgram(file, [...args, '-G', '--', name], { env, cwd: projectDir, timeout: TIMEOUT });
  const host = /^hostname (\S+)/m.exec(stdout)?.[1];
  // A tunnel, an IP address or `ssh.<name>` only serves SSH. The API is still at the remote's own host name.
  const isSshOnly = !host || host === 'localhost' || isIP(host) !== 0 || host.endsWith(`.${name}`);
  return isSshOnly ? name : host;
}
