// Reads one issue, without its comments, which anyone can write.

import { SetupError } from '../system/errors.ts';
import { type Authored, hasWriteAccess } from './authors.ts';
import type { GitHub } from './client.ts';
import { GitHubRefusal, unlessRefused } from './errors.ts';

/** An issue or a pull request. Its title and body are untrusted text. */
export interface Ticket {
  number: number;
  title: string;
  body: string;
  url: string;
}

/**
 * An issue as it was read. Its author can edit it at any time, so use the text that the user confirmed and do not read
 * it again.
 */
export interface Issue extends Ticket {
  /** The author's login. */
  author: string;
  authorCanWrite: boolean;
  isOpen: boolean;
}

/** An issue or a pull request, as GitHub's API gives it. */
export interface TicketData extends Authored {
  number: number;
  title: string;
  body?: string | null;
  state: string;
  html_url: string;
  pull_request?: object;
}

/** What GitHub shows in place of a deleted account. */
const DELETED_USER = 'ghost';

export async function readIssue(github: GitHub, number: number): Promise<Issue> {
  const { name, url } = github;
  const data = await readIssueData(github, number);
  if (data.pull_request) {
    throw new SetupError(`#${number} of ${name} is a pull request. Give the number of an issue.`);
  }
  // GitHub redirects to a transferred issue, and then reports its author's permissions in the other repository.
  if (!data.html_url.startsWith(`${url}/`)) {
    throw new SetupError(`Issue #${number} has moved to ${data.html_url}. Give the number of an issue of ${name}.`);
  }
  return {
    ...ticketOf(data),
    author: data.user?.login ?? DELETED_USER,
    authorCanWrite: await hasWriteAccess(github, data),
    isOpen: data.state === 'open',
  };
}

/** Issues and pull requests share their numbers, so the result may be a pull request. */
export async function readIssueData({ api, repository, name }: GitHub, number: number): Promise<TicketData> {
  const found = await unlessRefused([404], api.issues.get({ ...repository, issue_number: number }));
  if (found) return found.data;
  throw new GitHubRefusal(
    `${name} has no issue #${number}. Check the number, and that the token has "issues: read".`,
    404,
  );
}

export function ticketOf({ number, title, body, html_url }: TicketData): Ticket {
  return { number, title, body: body ?? '', url: html_url };
}
