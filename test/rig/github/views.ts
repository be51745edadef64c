// The stand-in's records as GitHub's API shows them.

export function userView(login: string | null) {
  return login && { login, type: login.endsWith('[bot]') ? 'Bot' : 'User' };
}

function authorship(repository, login) {
  const association = repository.people[login] ?? 'NONE';
  return { user: userView(login), author_association: association.replace('PRIVATE_MEMBER', 'CONTRIBUTOR') };
}

function ticketView(repository, { number, title, body, state, user, pull }) {
  const html_url = `${repository.url}/${pull ? 'pull' : 'issues'}/${number}`;
  return { number, title, body, state, html_url, ...authorship(repository, user) };
}

export function issueView(repository, ticket) {
  return { ...ticketView(repository, ticket), pull_request: ticket.pull && {} };
}

/** A pull request in a list. */
export function simplePullView(repository, ticket) {
  const { baseRef, baseCommit, headRef, headRepository, headCommit, isDraft } = ticket.pull;
  return {
    ...ticketView(repository, ticket),
    base: { ref: baseRef, sha: baseCommit, repo: { full_name: repository.name } },
    head: { ref: headRef, sha: headCommit, repo: { full_name: headRepository } },
    draft: isDraft,
  };
}

export function pullView(repository, ticket) {
  return { ...simplePullView(repository, ticket), changed_files: repository.filesOf(ticket.pull).length };
}

export function reviewView(repository, { id, number, user, body, state, commit_id }) {
  const html_url = `${repository.url}/pull/${number}#pullrequestreview-${id}`;
  return { id, body, state, commit_id, html_url, ...authorship(repository, user) };
}

export function commentView(repository, { id, number, user, body }) {
  return { id, body, html_url: `${repository.url}/pull/${number}#issuecomment-${id}`, ...authorship(repository, user) };
}

export function fileView(file) {
  return { status: 'modified', ...file };
}
