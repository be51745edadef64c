// Works out the GitHub API URL, the repository and the token to use.

import { SetupError } from '../system/errors.ts';
import { runProgram } from '../system/run-program.ts';
import { repositoryOfRemote } from './remote.ts';

export interface GitHubSettings {
  apiUrl: string;
  owner: string;
  repo: string;
  token: string;
}

interface Context {
  projectDir: string;
  env: Record<string, string | undefined>;
  signal: AbortSignal;
}

const GH_DEADLINE_MS = 10_000;

export async function findSettings(context: Context): Promise<GitHubSettings> {
  const { GITHUB_REPOSITORY, GITHUB_API_URL } = context.env;
  const { host, name } = GITHUB_REPOSITORY
    ? { host: 'github.com', name: GITHUB_REPOSITORY }
    : await repositoryOfRemote(context.projectDir, context.env);
  const [, owner, repo] = /^([\w.-]+)\/([\w.-]+)$/.exec(name) ?? [];
  if (!owner || !repo) throw new SetupError('GITHUB_REPOSITORY must have the form owner/name, such as acme/shop.');

  const apiUrl = GITHUB_API_URL ? checkedUrl(GITHUB_API_URL) : apiUrlOf(host);
  // The remote could be on GitLab or any other host, so GITHUB_TOKEN is only sent to github.com or to GITHUB_API_URL.
  const isKnownHost = Boolean(GITHUB_API_URL) || host === 'github.com';
  return { apiUrl, owner, repo, token: await findToken(apiUrl, isKnownHost, context) };
}

function apiUrlOf(host: string): string {
  return host === 'github.com' || host.endsWith('.ghe.com') ? `https://api.${host}` : `https://${host}/api/v3`;
}

function checkedUrl(given: string): string {
  const url = URL.parse(given);
  if (url && /^https?:$/.test(url.protocol)) return `${url.origin}${url.pathname}`.replace(/\/+$/, '');
  throw new SetupError('GITHUB_API_URL must be an address such as https://github.example.com/api/v3.');
}

async function findToken(apiUrl: string, isKnownHost: boolean, context: Context): Promise<string> {
  const host = new URL(apiUrl).host.replace(/^api\./, '');
  const given = isKnownHost ? context.env.GITHUB_TOKEN?.trim() : undefined;
  const token = given || (await tokenFromGh(host, context));
  if (/^[!-~]+$/.test(token)) return token;
  if (token) throw new SetupError('The GitHub token contains a space or another invalid character. Copy it again.');

  const variables = isKnownHost ? 'GITHUB_TOKEN' : `GITHUB_TOKEN and GITHUB_API_URL=${apiUrl}`;
  throw new SetupError(`There is no token for ${host}. Set ${variables}, or run: gh auth login --hostname ${host}`);
}

/** The token of the GitHub CLI. Empty if `gh` is not installed or not signed in. */
async function tokenFromGh(host: string, { projectDir, env, signal }: Context): Promise<string> {
  const options = { env, signal, cwd: projectDir, timeout: GH_DEADLINE_MS };
  const { failed, stdout } = await runProgram('gh', ['auth', 'token', '--hostname', host], options);
  signal.throwIfAborted();
  return failed ? '' : stdout.trim();
}
