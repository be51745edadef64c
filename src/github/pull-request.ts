import { SetupError } from '../system/errors.ts';
import type { GitHub } from './client.ts';
import { Refusal, unlessRefused } from './errors.ts';
import { issuesNamedIn } from './linked-issues.ts';

/** An issue or a pull request. Its title and body are untrusted text. */
export interface Ticket {
  number: number;
  title: string;
  body: string;
  url: string;
}

export interface PullRequest extends Ticket {
  baseRef: string;
  baseCommit: string;
  headCommit: string;
  linkedIssues: Ticket[];
  /** The numbers of linked issues that may well exist, and were not read. */
  unreadIssues: number[];
}

interface TicketData {
  number: number;
  title: string;
  body?: string | null;
  html_url: string;
}

const MAX_LINKED_ISSUES = 5;
/** A number may turn out to be a pull request or nothing at all, and a text can name thousands. */
const MAX_LOOKUPS = 20;

export async function readPullRequest(github: GitHub, number: number): Promise<PullRequest> {
  const found = await unlessRefused([404], github.api.pulls.get({ ...github.repository, pull_number: number }));
  if (!found) throw noSuchPullRequest(github, number);
  const { base, head } = found.data;
  const ticket = ticketOf(found.data);
  const linked = await readLinkedIssues(github, ticket);
  return { ...ticket, baseRef: base.ref, baseCommit: base.sha, headCommit: head.sha, ...linked };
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
      github.say(`The pull request names too many issues. From #${one} on, they are left out.`);
      break;
    }
    try {
      const issue = await readUnlessPullRequest(github, one);
      if (issue) issues.push(issue);
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      github.say(`The linked issue #${one} is left out. ${error.message}`);
      // An outage or a rate limit would hold up each of the others as long.
      if (!(error instanceof Refusal))
        return { linkedIssues: issues, unreadIssues: [...unreadIssues, ...named.slice(index)] };
      if (error.status === 403) unreadIssues.push(one);
    }
  }
  return { linkedIssues: issues, unreadIssues };
}

async function readUnlessPullRequest(github: GitHub, number: number): Promise<Ticket | undefined> {
  const { api, repository, name } = github;
  const found = await unlessRefused([404], api.issues.get({ ...repository, issue_number: number }));
  if (!found) {
    throw new Refusal(`${name} has no issue #${number}. Check the number, and that the token has "issues: read".`, 404);
  }
  return found.data.pull_request ? undefined : ticketOf(found.data);
}

function ticketOf({ number, title, body, html_url }: TicketData): Ticket {
  return { number, title, body: body ?? '', url: html_url };
}
