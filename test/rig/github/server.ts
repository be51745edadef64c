// A stand-in for GitHub on loopback. It follows GitHub's docs: never bend it to make the runner pass.
import { completeAnswer, readRequest } from './description.ts';
import { failure, OPERATIONS } from './operations.ts';
import { ACTIONS_BOT, Repository } from './repository.ts';

export { faults } from './faults.ts';

const WRITE = { contents: 'read', issues: 'write', 'pull-requests': 'write' };
const READ = { contents: 'read', issues: 'read', 'pull-requests': 'read' };
/** Who a token can be. `author` opens pull requests unless a test says otherwise. */
const CALLERS = {
  actions: { login: ACTIONS_BOT, isApp: true, rights: WRITE },
  readOnly: { login: ACTIONS_BOT, isApp: true, rights: READ },
  noIssues: { login: ACTIONS_BOT, isApp: true, rights: { ...WRITE, issues: undefined } },
  noContents: { login: ACTIONS_BOT, isApp: true, rights: { ...WRITE, contents: undefined } },
  app: { login: 'reviewer[bot]', isApp: true, rights: WRITE },
  maintainer: { login: 'maintainer', rights: WRITE },
  author: { login: 'author', rights: WRITE },
  outsider: { login: 'outsider', rights: WRITE },
};

const tokenOf = (caller: string) => `made-up-token-of-${caller}`;

/** Disposing of it fails the test if a request or an answer broke GitHub's OpenAPI description. */
export function serveGitHub({ name = 'acme/shop', as = 'actions', gitDir = undefined } = {}) {
  const repository = new Repository(name, gitDir);
  const [requests, violations, ordered] = [[], [], []];

  async function respond(request: Request): Promise<Response> {
    const [url, text] = [new URL(request.url), await request.text()];
    const report = (problems) => violations.push(...problems.map((one) => `${request.method} ${url.pathname}: ${one}`));
    const body = text ? JSON.parse(text) : undefined;
    const { operation, params, problems } = readRequest(request.method, url, body);
    report(problems);
    if (problems.length > 0) return Response.json({ message: 'Invalid request.' }, { status: operation ? 422 : 404 });

    const id = operation.operationId;
    requests.push({ operation: id, method: request.method, params, body });
    const carryOut = () => answerOf(id, request, { repository, params, body });
    const index = ordered.findIndex((one) => one.operation === id);
    const answer = await (index < 0 ? carryOut() : ordered.splice(index, 1)[0].fault(carryOut));

    const complete = completeAnswer(operation, answer.status, answer.body);
    report(complete.problems);
    const json = JSON.stringify(complete.body);
    const headers = { 'content-type': 'application/json', 'x-ratelimit-remaining': '999', ...answer.headers };
    return new Response(answer.isCutOff ? json.slice(0, json.length / 2) : json, { status: answer.status, headers });
  }

  const server = Bun.serve({
    hostname: '127.0.0.1',
    port: 0,
    idleTimeout: 0,
    fetch: respond,
    error(error) {
      violations.push(`The stand-in threw: ${error.stack}`);
      return new Response(null, { status: 500 });
    },
  });
  const envAs = (caller: string) => ({
    GITHUB_TOKEN: tokenOf(caller),
    GITHUB_API_URL: server.url.origin,
    GITHUB_REPOSITORY: name,
  });
  return Object.assign(repository, {
    env: envAs(as),
    envAs,
    requests,
    /** The next requests for `operation`, such as `issues/create`, each meet one of these `faults`. */
    failNext: (operation: string, ...some) => ordered.push(...some.map((fault) => ({ operation, fault }))),
    async [Symbol.asyncDispose]() {
      // Not awaited, as it would wait for a request that is left unanswered on purpose.
      server.stop(true);
      if (violations.length > 0) throw new Error(`Against GitHub's description:\n${violations.join('\n')}`);
    },
  });
}

function answerOf(id: string, request: Request, { repository, params, body }) {
  const token = request.headers.get('authorization')?.replace(/^(token|bearer) /i, '');
  const [, caller] = Object.entries(CALLERS).find(([name]) => tokenOf(name) === token) ?? [];
  if (!caller) return failure(401, 'Bad credentials');

  const isElsewhere = params.repo && `${params.owner}/${params.repo}`.toLowerCase() !== repository.name.toLowerCase();
  const number = params.pull_number ?? params.issue_number;
  const ticket = repository.tickets.find((one) => one.number === number && (one.pull || !params.pull_number));
  const review = repository.reviews.find((one) => one.id === params.review_id && one.number === number);
  if (isElsewhere || (number && !ticket) || (params.review_id && !review)) return failure(404, 'Not Found');

  const permission = permissionFor(id, ticket);
  const enough = request.method === 'GET' ? ['read', 'write'] : ['write'];
  if (permission && !enough.includes(caller.rights[permission])) {
    return failure(403, `Resource not accessible by ${caller.isApp ? 'integration' : 'personal access token'}`);
  }
  const accept = request.headers.get('accept');
  const answer = OPERATIONS[id]({ repository, params, body, caller, ticket, review, accept });
  return answer.list ? pageOf(answer.list, request.url, params) : answer;
}

function permissionFor(id: string, ticket) {
  if (ticket?.pull || id.startsWith('pulls/') || id === 'issues/update-comment') return 'pull-requests';
  if (id.startsWith('issues/')) return 'issues';
  return id.includes('compare') ? 'contents' : undefined;
}

function pageOf(list, address: string, { page = 1, per_page = 30 }) {
  const size = Math.min(per_page, 100);
  const last = Math.ceil(list.length / size);
  const pages = { ...(page > 1 && { prev: page - 1, first: 1 }), ...(page < last && { next: page + 1, last }) };
  const links = Object.entries(pages).map(([relation, number]) => {
    const url = new URL(address);
    url.searchParams.set('page', number);
    return `<${url}>; rel="${relation}"`;
  });
  const headers = links.length > 0 ? { link: links.join(', ') } : {};
  return { status: 200, body: list.slice((page - 1) * size, page * size), headers };
}
