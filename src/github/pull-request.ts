import { SetupError } from '../system/errors.ts';
import type { GitHub } from './client.ts';
import { Refusal, unlessRefused } from './errors.ts';
import { readIssueData, type Ticket, ticketOf } from './issue.ts';
import { issuesNamedIn } from './linked-issues.ts';

export interface PullRequest extends Ticket {
  baseRef: string;
  baseCommit: string;
  headCommit: string;
  linkedIssues: Ticket[];
  /** The numbers of linked issues that may well exist, and were not read. */
  unreadIssues: number[];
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
      const data = await readIssueData(github, one);
      if (!data.pull_request) issues.push(ticketOf(data));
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
