import { Octokit } from '@octokit/rest';
import { SetupError } from '../system/errors.ts';
import { unlessRefused } from './errors.ts';
import { type RetryContext, TIMING, withRetries } from './retry.ts';
import { findSettings, type Settings } from './settings.ts';

/** One repository. Each request through `api` has a deadline, is retried, and fails with a `SetupError`. */
export interface GitHub extends RetryContext {
  api: Octokit;
  repository: { owner: string; repo: string };
  /** Such as `acme/shop`. */
  name: string;
  /** The repository's page. */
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
export async function connect(settings: Settings, context: RetryContext): Promise<GitHub> {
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
  // A repository that was renamed still answers to its old name.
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

/** Octokit takes an answer that breaks off for an empty one, and an empty list would have things posted twice. */
async function fetchWhole(url: string, init: RequestInit, { signal, timing }: RetryContext): Promise<Response> {
  const deadline = AbortSignal.any([signal, AbortSignal.timeout(timing.deadlineMs)]);
  const response = await fetch(url, { ...init, signal: deadline });
  const text = await response.text();
  if (response.ok) JSON.parse(text);
  return new Response(text, response);
}
