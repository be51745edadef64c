// Opens or updates the pull request of a pushed branch. New pull requests are always drafts.

import { SetupError } from '../system/errors.ts';
import { cut, oneLine } from '../system/text.ts';
import { markedBody } from './body.ts';
import type { GitHub } from './client.ts';
import { GitHubRefusal } from './errors.ts';
import { createOnce } from './retry.ts';

export interface DraftPullRequest {
  branch: string;
  /** The branch to merge into. Without it, the repository's default branch. */
  base?: string;
  title: string;
  /** Markdown. It is truncated if it is too long for GitHub. */
  body: string;
}

interface PullData {
  number: number;
  html_url: string;
}

const LABEL = 'fix';
const MAX_TITLE = 256;

/**
 * Returns the pull request's URL. If the branch already has an open pull request, only its title and body are updated.
 */
export async function openDraftPullRequest(github: GitHub, draft: DraftPullRequest): Promise<string> {
  const { api, repository, defaultBranch } = github;
  const { branch, base = defaultBranch } = draft;
  const text = { ...repository, title: cut(oneLine(draft.title), MAX_TITLE), body: markedBody(LABEL, draft.body) };
  const find = (): Promise<PullData | undefined> => findOpenPullRequest(github, branch);
  const create = async (): Promise<PullData> =>
    (await api.pulls.create({ ...text, head: branch, base, draft: true })).data;

  let existing = await find();
  if (!existing) {
    try {
      return (await createOnce(github, create, find)).html_url;
    } catch (error) {
      if (!(error instanceof GitHubRefusal)) throw error;
      // Someone else may have just opened one, or an earlier request that timed out may have succeeded after all.
      if (/already exists/i.test(error.message)) existing = await find();
      if (!existing) throw explainRefusal(error, github, { branch, base });
    }
  }
  await api.pulls.update({ ...text, pull_number: existing.number });
  return existing.html_url;
}

async function findOpenPullRequest({ api, repository, name }: GitHub, branch: string): Promise<PullData | undefined> {
  const { data } = await api.pulls.list({ ...repository, state: 'open', head: `${repository.owner}:${branch}` });
  // The API's `head` filter matches only owner and branch, so exclude pull requests from that owner's forks.
  return data.find(({ head }) => head.repo?.full_name === name);
}

function explainRefusal(
  refusal: GitHubRefusal,
  { name, url }: GitHub,
  { branch, base }: { branch: string; base: string },
): SetupError {
  const { message, invalidFields } = refusal;
  if (invalidFields.includes('base')) {
    return new SetupError(`${name} has no branch ${base} for the pull request to merge into. Push ${base} first.`);
  }
  if (invalidFields.includes('head')) {
    return new SetupError(
      `${name} has no branch ${branch}. Check that it was pushed to that repository, and not to a fork.`,
    );
  }
  if (/draft pull requests are not supported/i.test(message)) {
    const comparison = [base, branch].map((one) => one.split('/').map(encodeURIComponent).join('/')).join('...');
    return new SetupError(
      `The GitHub plan of ${name} has no draft pull requests, and the runner opens no other kind. ` +
        `Open the pull request yourself at ${url}/compare/${comparison}`,
    );
  }
  if (/GitHub Actions is not permitted/i.test(message)) {
    return new SetupError(
      `GitHub Actions may not open pull requests in ${name}. Use another token, or turn on ` +
        '"Allow GitHub Actions to create and approve pull requests" in Settings > Actions > General.',
    );
  }
  if (/not all refs are readable/i.test(message)) {
    return new SetupError(`${message} Check that the token has the permission "contents: read".`);
  }
  return refusal;
}
