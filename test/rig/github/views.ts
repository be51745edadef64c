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

export function pullView(repository, ticket) {
  const { baseRef, baseCommit, headCommit } = ticket.pull;
  return {
    ...ticketView(repository, ticket),
    base: { ref: baseRef, sha: baseCommit },
    head: { ref: 'change', sha: headCommit },
    changed_files: repository.filesOf(ticket.pull).length,
  };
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
