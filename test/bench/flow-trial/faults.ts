// What the proxy changes in each app. A bug changes a request, and the app answers it with no error.
import { userId } from '../faults/apps/payments/seed.ts';

/** By flow: the request that the bug is in, and what becomes of its address and body. With `answer`, it is never sent. */
const BUGS = {
  'create-group': { on: /^POST .*group\/add/, from: /&permissions=\d+/g, to: '' },
  'edit-redirect': { on: /^POST .*redirect\/\d+\/change/, from: '%2Fprices%2F', to: '%2Fabout%2F' },
  'search-users': { on: /^GET .*auth\/user\/\?q=/, from: /q=\w+/, to: 'q=' },
  'refuse-password': {
    on: /^POST .*user\/add/,
    from: /password1=([^&]*)&password2=[^&]*/,
    to: 'password1=$1&password2=$1',
  },
  'sort-users': { on: /^GET .*auth\/user\/\?o=-/, from: 'o=-', to: 'o=' },
  'pick-date': { on: /^POST .*user\/\d+\/change/, from: 'last_login_0=2031-03-20', to: 'last_login_0=2031-03-19' },
  'sign-up': { on: /^POST \/user\/activate/, answer: {} },
  'pay-friend': {
    on: /^POST \/api\/transactions$/,
    from: /"receiverId":"[^"]*"/,
    to: `"receiverId":"${userId('sam')}"`,
  },
  'create-issue': { on: /^POST .*issues\/new/, from: /(name="label_ids"\r\n\r\n|label_ids=)\d+/, to: '$1' },
  'upload-file': { on: /^POST .*upload-file/, from: 'Water the ferns', to: '' },
  'delete-label': { on: /^POST .*labels\/delete/, answer: { redirect: '/boss/shop/labels' } },
  'edit-milestone': { on: /^POST .*milestones\/\d+\/edit/, from: /Ship.before.the.holidays/, to: '' },
  'create-schedule': { on: /^POST .*\/schedules\//, from: 'ShipOrder', to: 'Default' },
  'edit-endpoint': { on: /^POST .*nexus\/endpoints\/.*update/, from: 'refunds', to: 'invoices' },
  'delete-endpoint': { on: /^DELETE .*nexus\/endpoints\//, answer: {} },
  'search-workflows': { on: /^GET .*\/workflow(s|-count)\?/, from: /query=[^&]*/, to: 'query=' },
};

/** By app: the labels of buttons in its pages and scripts, and their new ones. Each flow presses at least one. */
export const RENAMES = {
  django: { 'value="Save"': 'value="Store"', 'value="Search"': 'value="Find"' },
  gitea: {
    'Create Issue': 'Submit Ticket',
    'Commit Changes': 'Record Changes',
    'New Label': 'Add Label',
    'Update Milestone': 'Apply Changes',
  },
  temporal: { 'Create Nexus Endpoint': 'Add Endpoint', 'Create Schedule': 'New Schedule', 'Add Filter': 'Narrow Down' },
  payments: { '"Pay"': '"Send"' },
};

/** Stands between the browser and an app. `applied` has the names of the bugs that a request has met. */
export function faultyProxy(appUrl: string) {
  const faults = { bugs: false, renames: {} };
  const applied = new Set<string>();

  async function forward(request: Request) {
    const { method } = request;
    let address = request.url.slice(new URL(request.url).origin.length);
    let body = request.body && Buffer.from(await request.arrayBuffer()).toString('latin1');
    const [name, bug] =
      (faults.bugs && Object.entries(BUGS).find(([, { on }]) => on.test(`${method} ${address}`))) || [];
    if (bug) {
      const before = address + body;
      [address, body] = [address, body].map((text) => text?.replace(bug.from, bug.to));
      if (bug.answer || address + body !== before) applied.add(name);
      if (bug.answer) return Response.json(bug.answer);
    }
    const headers = new Headers(request.headers);
    headers.set('accept-encoding', 'identity');
    for (const header of ['content-length', 'if-none-match', 'if-modified-since']) headers.delete(header);
    return fetch(appUrl + address, { method, headers, body: body && Buffer.from(body, 'latin1'), redirect: 'manual' });
  }

  async function renamed(answer: Response) {
    if (!/html|javascript/.test(answer.headers.get('content-type') ?? '')) return answer;
    let text = await answer.text();
    for (const [from, to] of Object.entries(faults.renames)) text = text.replaceAll(from, to);
    const headers = new Headers(answer.headers);
    headers.delete('content-length');
    // Temporal's development server lets no script be cached, which costs each of its pages 180 requests.
    if (answer.url.includes('/immutable/')) headers.set('cache-control', 'max-age=3600, immutable');
    return new Response(text, { status: answer.status, headers });
  }

  const server = Bun.serve({
    hostname: '127.0.0.1',
    port: 0,
    idleTimeout: 0,
    fetch: async (request) => renamed(await forward(request)),
    // The browser drops its requests when it leaves a page.
    error: (error) => new Response(error.message, { status: 502 }),
  });
  return { url: server.url.origin, faults, applied, [Symbol.asyncDispose]: () => server.stop(true) };
}
