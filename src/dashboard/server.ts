import { existsSync } from 'node:fs';
import type { Config } from '../config/resolve.ts';
import { pageHtml, viewJson } from '../report/html.ts';
import { approvablesIn, approvablesOfFinding, approveAll, whyNotApproved } from '../state/approve.ts';
import { contentTypeOf, readArtifact } from '../state/artifacts.ts';
import type { StateFolder } from '../state/folder.ts';
import { createStateFolder, fixFolder } from '../state/folder.ts';
import { readSweep } from '../state/journal.ts';
import { lockHolder } from '../state/lock.ts';
import { MAX_GUIDANCE, request, withdraw, writeGuidance } from '../state/requests.ts';
import { messageOf, SetupError } from '../system/errors.ts';
import { type LiveViews, liveViews } from './live-view.ts';

type DashboardPaths = Pick<Config, 'stateDir' | 'configDir' | 'snapshotDir'> & { state: StateFolder };

const HEADERS = {
  'cache-control': 'no-store',
  'content-security-policy': "frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
};

/** Serves the dashboard on 127.0.0.1. It communicates with a running sweep or fix only through the state folder. */
export function serveDashboard(
  paths: DashboardPaths,
  port: number,
  warn: (text: string) => void,
): Bun.Server<undefined> {
  const { state } = paths;
  const views = liveViews(paths, warn);
  try {
    return Bun.serve({
      hostname: '127.0.0.1',
      port,
      reusePort: false,
      maxRequestBodySize: 64 * 1024,
      error: (error) => respond(500, messageOf(error)),
      fetch(incoming, server) {
        const host = incoming.headers.get('host');
        const origin = incoming.headers.get('origin');
        // Check Host and Origin, to block DNS rebinding and form posts from other sites.
        if (host !== `127.0.0.1:${server.port}` && host !== `localhost:${server.port}`)
          return respond(403, 'Unknown host. Open the dashboard at 127.0.0.1 or localhost.');
        const isOwnPage = origin === `http://${host}`;
        if (incoming.method === 'GET' && (isOwnPage || !origin)) return handleGet(incoming, state, views);
        if (incoming.method === 'POST' && isOwnPage) return handleAction(incoming, paths, views);
        return respond(403, 'The dashboard accepts this request only from its own page.');
      },
    });
  } catch (error) {
    throw new SetupError(
      `The dashboard cannot listen on port ${port} (${messageOf(error)}). Choose another port with --port.`,
    );
  }
}

async function handleGet({ url, headers }: Request, state: StateFolder, views: LiveViews): Promise<Response> {
  const { pathname, searchParams } = new URL(url);
  const key = searchParams.get('sweep');
  if (pathname === '/') return respond(200, [...(await pageHtml(await views.view(key)))].join(''), 'text/html');
  if (pathname === '/view.json') {
    const etag = `"${views.version()}"`;
    if (headers.get('if-none-match') === etag) return new Response(null, { status: 304, headers: { etag } });
    const json = viewJson(await views.view(key));
    return new Response(json, { headers: { ...HEADERS, 'content-type': 'application/json', etag } });
  }
  const ofFix = fixFolder(state.root);
  if (pathname === '/runner.log') {
    const { log } = views.shownFix(key) ? ofFix : state;
    return respond(200, existsSync(log) ? await Bun.file(log).bytes() : '');
  }

  const artifact = readArtifact(state, pathname.slice(1)) ?? readArtifact(ofFix, pathname.slice(1));
  if (!artifact) return respond(404, 'Not found.');
  return respond(200, new Uint8Array(artifact), contentTypeOf(pathname)?.replace('application/x-ndjson', 'text/plain'));
}

async function handleAction(
  incoming: Request,
  { state, snapshotDir }: DashboardPaths,
  views: LiveViews,
): Promise<Response> {
  const action = new URL(incoming.url).pathname.slice(1);
  if (action === 'approve') return respond(...approveFinding(await incoming.text(), state, snapshotDir));
  if (action === 'guidance') {
    const text = (await incoming.text()).trim();
    if (text.length > MAX_GUIDANCE) return respond(413, `Guidance can be ${MAX_GUIDANCE} characters at most.`);
    createStateFolder(state.root);
    writeGuidance(state, text);
    const next = views.shownFix(null) ? 'patch' : 'route';
    return respond(200, text ? `claude gets this from the next ${next} on.` : 'The guidance was removed.');
  }
  if (action !== 'stop' && action !== 'pause' && action !== 'resume')
    return respond(404, 'The dashboard has no such action.');
  if (!lockHolder(state.root)) return respond(409, 'No sweep is running.');
  if (action === 'resume') withdraw(state, 'pause');
  else request(state, action);
  return respond(200, '');
}

function respond(status: number, body: BodyInit, type = 'text/plain'): Response {
  const contentType = type.startsWith('text') ? `${type}; charset=utf-8` : type;
  return new Response(body, { status, headers: { ...HEADERS, 'content-type': contentType } });
}

/** Approves one finding of the latest sweep. Returns the HTTP status and the text to answer with. */
function approveFinding(id: string, state: StateFolder, snapshotDir: string): [status: number, text: string] {
  const sweep = readSweep(state.journal);
  try {
    const chosen = sweep ? approvablesOfFinding(id, approvablesIn(sweep)) : [];
    if (chosen.length === 0)
      return [404, 'Not approved: the latest sweep has no changed outline, screenshot or flow recording with this id.'];
    const refused = approveAll(state, snapshotDir, chosen);
    if (refused.length === 0) return [200, 'Approved. The next sweep expects this.'];
    return [
      409,
      `${refused.length < chosen.length ? 'Approved only in part' : 'Not approved'}. ${whyNotApproved(refused)}`,
    ];
  } catch (error) {
    if (error instanceof SetupError) return [409, error.message];
    throw error;
  }
}
