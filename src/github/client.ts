import { Octokit } from '@octokit/rest';
import { SetupError } from '../system/errors.ts';
import { unlessRefused } from './errors.ts';
import { type RetryContext, TIMING, withRetries } from './retry.ts';
import { findSettings, type GitHubSettings } from './settings.ts';

/**
 * A connection to one repository. Each request through `api` has a timeout, is retried, and fails with a `SetupError`.
 */
export interface GitHub extends RetryContext {
  api: Octokit;
  repository: { owner: string; repo: string };
  /** Such as `acme/shop`. */
  name: string;
  /** The URL of the repository's web page. */
  url: string;
  defaultBranch: string;
}

const SILENT = { debug() {}, info() {}, warn() {}, error() {} };

export async function openGitHub(options: {
  projectDir: string;
  signal: AbortSignal;
  say(text: string): void;
}): Promise<GitHub> {
  const { projectDir, signal, say } = options;
  const settings = await findSettings({ projectDir, env: process.env, signal });
  return connect(settings, { signal, say, timing: TIMING });
}

/** Reads the repository at once, so that a bad token or name shows before any long work. */
export async function connect(settings: GitHubSettings, context: RetryContext): Promise<GitHub> {
  const { apiUrl, owner, repo, token } = settings;
  const api = new Octokit({
    auth: token,
    baseUrl: apiUrl,
    userAgent: 'claude-runner',
    log: SILENT,
    request: { log: SILENT, fetch: (url: string, init: RequestInit) => fetchWhole(url, init, context) },
  });
  api.hook.wrap('request', (send, request) => {
    const isCreate = request.method === 'POST' && !request.url.endsWith('/graphql');
    return withRetries(async () => send(request), { isCreate, settings }, context);
  });

  const found = await unlessRefused([404], api.repos.get({ owner, repo }));
  if (!found) {
    throw new SetupError(
      `${apiUrl} has no repository ${owner}/${repo} that the token can see. ` +
        'Set GITHUB_REPOSITORY to the right owner/name, or give the token access to it.',
    );
  }
  // Use the name from the response, because GitHub still accepts the old name of a renamed repository.
  const { data } = found;
  const repository = { owner: data.owner.login, repo: data.name };
  return {
    ...context,
    api,
    repository,
    name: data.full_name,
    url: data.html_url,
    defaultBranch: data.default_branch,
  };
}

/**
 * Throws if a response is cut off. Octokit would treat it as empty, and an empty list of posts would lead to
 * duplicates.
 */
async function fetchWhole(url: string, init: RequestInit, { signal, timing }: RetryContext): Promise<Response> {
  const deadline = AbortSignal.any([signal, AbortSignal.timeout(timing.deadlineMs)]);
  const response = await fetch(url, { ...init, signal: deadline });
  const text = await response.text();
  if (response.ok) JSON.parse(text);
  return new Response(text, response);
}
