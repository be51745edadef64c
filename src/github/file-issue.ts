// Files one GitHub issue per finding. Existing issues are recognised by a hidden marker in their body, and not by local
// state, so that no other machine files a duplicate.

import { ACTIONS_LOGIN, hasWriteAccess, ownLogin } from './authors.ts';
import { hasMarker, markedBody } from './body.ts';
import type { GitHub } from './client.ts';
import type { TicketData } from './issue.ts';
import { createOnce } from './retry.ts';

export interface IssueDraft {
  /** The finding's id, followed by the ids that earlier releases gave it. */
  ids: [string, ...string[]];
  /** The finding's routes and flows, spelled as an issue's body lists them. */
  places: string[];
  title: string;
  body: string;
}

export interface FiledIssue {
  id: string;
  /** `filed` is a new issue. `open` and `closed` are the state of an issue that already existed. */
  state: 'filed' | 'open' | 'closed';
  url: string;
}

/** Yields each issue as soon as it exists, so that the caller can report it even if a later one fails. */
export async function* fileIssues(github: GitHub, drafts: IssueDraft[]): AsyncGenerator<FiledIssue> {
  const { api, repository } = github;
  const login = await ownLogin(github);
  const distinct = [...new Map(drafts.map((draft) => [draft.ids[0], draft])).values()];
  const earlier = await findIssues(github, login, distinct);

  for (const draft of distinct) {
    const [id] = draft.ids;
    const found = earlier.get(draft);
    if (found) {
      yield { id, state: found.state === 'closed' ? 'closed' : 'open', url: found.html_url };
      continue;
    }
    const issue = { ...repository, title: draft.title, body: markedBody(labelOf(id), draft.body) };
    const created = await createOnce<TicketData>(
      github,
      async () => (await api.issues.create(issue)).data,
      async () => (await findIssues(github, login, [draft])).get(draft),
    );
    yield { id, state: 'filed', url: created.html_url };
  }
}

/**
 * Finds the newest existing issue for each draft. Lists all issues, because GitHub's search lags and would miss a
 * recent one.
 */
async function findIssues(github: GitHub, login: string, drafts: IssueDraft[]): Promise<Map<IssueDraft, TicketData>> {
  const { api, repository } = github;
  const found = new Map<IssueDraft, TicketData>();
  const pages = api.paginate.iterator(api.issues.listForRepo, { ...repository, state: 'all', per_page: 100 });
  for await (const { data } of pages) {
    for (const issue of data.filter(({ pull_request }) => !pull_request)) {
      const matching = drafts.filter((draft) => !found.has(draft) && isAbout(draft, issue.body ?? ''));
      if (matching.length > 0 && (await isByTeam(github, login, issue)))
        for (const draft of matching) found.set(draft, issue);
    }
    if (found.size === drafts.length) break;
  }
  return found;
}

/** Whether an issue covers this finding. A former id must also match a route, since all HTTP 500s once shared an id. */
function isAbout({ ids: [id, ...formerIds], places }: IssueDraft, body: string): boolean {
  if (hasMarker(labelOf(id), body)) return true;
  const isListed = (place: string): boolean => new RegExp(` ${RegExp.escape(place)}(,|\\s|$)`).test(body);
  return formerIds.some((former) => hasMarker(labelOf(former), body)) && places.some(isListed);
}

/** Whether the runner or someone with write access opened the issue. Anyone else could have pasted the marker. */
async function isByTeam(github: GitHub, login: string, issue: TicketData): Promise<boolean> {
  return [login, ACTIONS_LOGIN].includes(issue.user?.login ?? '') || hasWriteAccess(github, issue);
}

function labelOf(id: string): string {
  return `finding ${id}`;
}
