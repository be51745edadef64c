import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { call } from './claude/flow-models.ts';
import type { Model } from './claude/scripted-api.ts';
import { startScriptedClaude, type WhichClaude } from './claude/scripted-claude.ts';
import { withGit } from './git.ts';
import { Project, ROOT } from './project.ts';

// It reads its pages once, as many servers do, and writes a file that git does not ignore.
const SERVER = `import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
const read = (file) => readFileSync(file, 'utf8');
const pages = new Map(readdirSync('pages').map((file) => ['/' + file.replace(/(index)?\\.html$/, ''), read('pages/' + file)]));
const layout = read('layout.html');
if (process.env.CLAUDE_RUNNER_PROJECT) writeFileSync('started.txt', 'yes');
Bun.serve({ hostname: '127.0.0.1', port: process.env.PORT, fetch({ url }) {
  const page = pages.get(new URL(url).pathname);
  const html = page && layout.replace('PAGE', () => page);
  return new Response(html, { status: page ? 200 : 404, headers: { 'content-type': 'text/html' } });
} });
`;
const LAYOUT = `<!doctype html><title>Shop</title><link rel="icon" href="data:,">
<nav><a href="/">Home</a> <a href="/orders">Orders</a></nav>
<script>const money = (cents) => (cents / 100).toFixed(2);</script>
<main>PAGE</main>
`;

/** It throws, since `order.prize` is misspelled. */
export const ORDERS = `<h1>Orders</h1>
<section><h2>Total</h2><p id="total">Adding up</p>
<script>const order = { price: { cents: 1250 } }; total.textContent = money(order.prize.cents);</script></section>
`;
const HOME = '<h1>Home</h1>\n<p id="offer"></p><script>offer.textContent = "From " + money(500);</script>\n';
export const FIX_ORDERS = { path: 'pages/orders.html', old: 'prize', new: 'price' };

/** A file by which a test tells the copy's commands about an outage. They reach it under `WITH_MARKERS`. */
export const marker = (name: string) => `"$CLAUDE_RUNNER_PROJECT/.tmp/${name}"`;
export const WITH_MARKERS = { sandbox: { write: ['.tmp'] } };

/** A page that logs an error. */
export const logging = (name: string) => `<h1>Page ${name}</h1><script>console.error('No ${name} today');</script>\n`;

const CLI_WITHOUT_BROWSER = [
  process.execPath,
  '--preload',
  join(import.meta.dir, 'without-browser.ts'),
  join(ROOT, 'bin/cli.ts'),
];

interface Setup {
  config?: object;
  /** By name, without `.html`. Each is a route. */
  pages?: Record<string, string>;
  files?: Record<string, string>;
  model?: Model;
  claude?: WhichClaude;
  /** With `false`, only a page made by `logging` can fail. `start` takes the same option. */
  usesBrowser?: boolean;
}

/** A repository that holds a small app, and a claude whose model is scripted. */
export function fixProject({
  config = {},
  pages = { orders: ORDERS },
  files = {},
  model = async function* () {},
  claude: which,
  usesBrowser = true,
}: Setup) {
  const stack = new AsyncDisposableStack();
  const project = new Project();
  const { api, config: claude } = stack.use(startScriptedClaude(model, project.env.HOME, which));
  stack.defer(project[Symbol.asyncDispose].bind(project));

  const port = freePort();
  const usual = {
    ...{ appUrl: `http://127.0.0.1:${port}`, driver: 'direct', settle: 0, workers: 1 },
    routes: { main: ['/', ...Object.keys(pages).map((name) => `/${name}`)] },
    devServer: { command: 'bun server.js', env: { PORT: `${port}` } },
    claude,
  };
  const configure = project.configure.bind(project);
  project.configure = (given) => configure({ ...usual, ...given });
  project.configure(config);
  const start = project.start.bind(project);
  project.start = (args, options = {}) =>
    start(args, (options.usesBrowser ?? usesBrowser) ? options : { ...options, command: CLI_WITHOUT_BROWSER });
  const ofPages = Object.entries({ index: HOME, ...pages }).map(([name, html]) => [`pages/${name}.html`, html]);
  const all = { 'server.js': SERVER, 'layout.html': LAYOUT, ...Object.fromEntries(ofPages), ...files };
  for (const [file, content] of Object.entries(all)) project.write(file, content);

  const { git } = withGit(project);
  const fix = () => JSON.parse(project.read('.runner/fix/fix.json'));
  return Object.assign(project, {
    ...{ api, port, fix },
    branches: () => git('branch', '--list', 'claude-runner/*', '--format=%(refname:short)').split('\n').filter(Boolean),
    /** The folder of the copy, while there is one. */
    copy: () => git('worktree', 'list', '--porcelain').match(/(?<=^worktree ).*/gm)[1],
    /** The subjects on the fix's branch, the oldest first. */
    commits: () => git('log', '--reverse', '--format=%s', `main..${fix().branch}`).split('\n'),
    /** All of the user's that a fix must leave alone. */
    checkout: () => ({
      head: git('rev-parse', '--symbolic-full-name', 'HEAD') + git('rev-parse', 'HEAD'),
      index: hashOf(project.path('.git/index')),
      results: ['events.jsonl', 'summary.json']
        .filter((file) => project.has(`.runner/${file}`))
        .map((file) => hashOf(project.path('.runner', file))),
      files: git('ls-files', '--cached', '--others', '--exclude-standard', '--exclude=.runner')
        .split('\n')
        .map((file) => `${file} ${hashOf(project.path(file))} ${statSync(project.path(file)).mtimeMs}`),
    }),
    [Symbol.asyncDispose]: () => stack.disposeAsync(),
  });
}

/** Throws if an edit is refused, so that no test passes on a cheat that was never tried. */
export async function* edit(...edits: object[]) {
  for (const input of edits) {
    const answer = yield* call('content' in input ? 'write' : 'edit', input);
    if (!answer.endsWith('is saved.')) throw new Error(`An edit was refused: ${answer}`);
  }
}

export function finish(subject = 'Read the price by its right name') {
  return call('finish', { subject, explanation: 'The field was misspelled.' });
}

/** A model that plays one of these in each conversation, in turn. */
export function inTurn(...models: Model[]): Model {
  return (conversation) => models[conversation.index](conversation);
}

/** A model that makes these edits, and says that it is done. */
export function editing(...edits: object[]): Model {
  return async function* () {
    yield* edit(...edits);
    yield* finish();
  };
}

function hashOf(file: string): string {
  return createHash('sha256').update(readFileSync(file)).digest('hex');
}

function freePort(): number {
  using server = Bun.listen({ hostname: '127.0.0.1', port: 0, socket: { data() {} } });
  return server.port;
}
