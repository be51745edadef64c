import { SetupError } from '../system/errors.ts';
import type { GitHub } from './client.ts';
import { GitHubRefusal, unlessRefused } from './errors.ts';
import { readIssueData, type Ticket, ticketOf } from './issue.ts';

export interface PullBranches {
  baseRef: string;
  baseCommit: string;
  headCommit: string;
  /** The branch is in another repository, so its author may have no write access to this one. */
  isFromFork: boolean;
}

export interface PullRequest extends Ticket, PullBranches {
  linkedIssues: Ticket[];
  /** The numbers of linked issues that could not be read, because of missing permissions or an outage. */
  unreadIssues: number[];
}

const MAX_LINKED_ISSUES = 5;
/** Limits the requests: a description can mention thousands of numbers, and many are not issues. */
const MAX_LOOKUPS = 20;

export async function readPullRequest(github: GitHub, number: number): Promise<PullRequest> {
  const found = await findPullRequest(github, number);
  if (!found) throw noSuchPullRequest(github, number);
  const { ticket, branches } = found;
  return { ...ticket, ...branches, ...(await readLinkedIssues(github, ticket)) };
}

/** A pull request without its linked issues. Undefined if there is none with this number. */
export async function findPullRequest(
  github: GitHub,
  number: number,
): Promise<{ ticket: Ticket; branches: PullBranches } | undefined> {
  const found = await unlessRefused([404], github.api.pulls.get({ ...github.repository, pull_number: number }));
  if (!found) return undefined;
  const { base, head } = found.data;
  // `head.repo` is null once a fork has been deleted.
  const isFromFork = head.repo?.full_name !== base.repo.full_name;
  const branches = { baseRef: base.ref, baseCommit: base.sha, headCommit: head.sha, isFromFork };
  return { ticket: ticketOf(found.data), branches };
}

export function noSuchPullRequest({ name }: GitHub, number: number): SetupError {
  return new SetupError(
    `${name} has no pull request #${number}. Check the number, and that the token has "pull-requests: read".`,
  );
}

async function readLinkedIssues(
  github: GitHub,
  { number, title, body }: Ticket,
): Promise<Pick<PullRequest, 'linkedIssues' | 'unreadIssues'>> {
  const named = issuesNamedIn(`${title}\n\n${body}`, github).filter((one) => one !== number);
  const issues: Ticket[] = [];
  const unreadIssues: number[] = [];
  for (const [index, one] of named.entries()) {
    if (issues.length === MAX_LINKED_ISSUES || index === MAX_LOOKUPS) {
      github.say(`The pull request names too many issues. #${one} and those after it are left out.`);
      break;
    }
    try {
      const data = await readIssueData(github, one);
      if (!data.pull_request) issues.push(ticketOf(data));
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      github.say(`The linked issue #${one} is left out. ${error.message}`);
      // Stop here: an outage or a rate limit would delay each remaining request just as long.
      if (!(error instanceof GitHubRefusal))
        return { linkedIssues: issues, unreadIssues: [...unreadIssues, ...named.slice(index)] };
      if (error.status === 403) unreadIssues.push(one);
    }
  }
  return { linkedIssues: issues, unreadIssues };
}

const CLOSING_KEYWORD = String.raw`\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+`;
/** GitHub links nothing in an HTML comment or in code. Templates often hold an example such as "Fixes #123" there. */
const NOT_PROSE = /<!--[\s\S]*?(?:-->|$)|(```|~~~)[\s\S]*?(?:\1|$)|`[^`\n]*`/g;

/** The numbers of the repository's issues that `text` names, with those that it closes first. */
export function issuesNamedIn(text: string, { name, url }: { name: string; url: string }): number[] {
  const prefixes = ['#', 'GH-', `${name}#`, `${url}/issues/`].map(RegExp.escape).join('|');
  const reference = new RegExp(String.raw`(${CLOSING_KEYWORD})?(?<![\w/&-])(?:${prefixes})([1-9]\d{0,8})\b`, 'gi');
  const found = [...text.replace(NOT_PROSE, ' ').matchAll(reference)];
  const closed = found.filter(([, keyword]) => keyword);
  return [...new Set([...closed, ...found].map(([, , number]) => Number(number)))];
}
