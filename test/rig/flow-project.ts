import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { unzipSync } from 'fflate';
import { stringify } from 'yaml';
import { exitCodeOf } from '../../src/cli/final-summary.ts';
import { resolveConfig } from '../../src/config/resolve.ts';
import { blockingRoutes } from '../../src/results/dismissals.ts';
import { runSweep } from '../../src/sweep/run-sweep.ts';
import { account } from './app.ts';
import { QUICKEST_CHROME } from './browsers.ts';
import type { Model } from './claude/scripted-api.ts';
import { startScriptedClaude, type WhichClaude } from './claude/scripted-claude.ts';
import { Project } from './project.ts';
import { sharedBrowsers } from './shared-browsers.ts';
import { serveShop } from './shop.ts';

interface Setup {
  config?: object;
  /** Further pages of the shop. */
  pages?: object;
  /** By name: the text of a `.flow.md`, or the steps or the content of a `.flow.yaml` that runs as `clerk`. */
  flows?: Record<string, string | object>;
  /** Decides what claude does. Without it, sweeps use no claude. */
  model?: Model;
  claude?: WhichClaude;
  /** Gives `clerk` a saved session in place of a password, which spares each sweep a sign-in. */
  isSignedIn?: boolean;
}

/** A project with flows, and the shop that they run on. */
export function flowProject({ config = {}, pages, flows = {}, model, claude: which, isSignedIn }: Setup) {
  const stack = new AsyncDisposableStack();
  const shop = stack.use(serveShop(pages));
  const project = new Project();
  const { openDriver } = stack.use(sharedBrowsers());
  const claude = model && stack.use(startScriptedClaude(model, project.env.HOME, which));
  stack.defer(project[Symbol.asyncDispose].bind(project));

  const usual = {
    ...{ appUrl: shop.url, driver: 'direct', settle: 0, workers: 3, devServer: false },
    ...{ delayBetweenRoutes: 0, delayAfterCrash: 0, delayAuthRetry: 0 },
    auth: isSignedIn ? savedSession(project, shop) : { logins: { clerk: account('carla'), boss: account('boris') } },
    ...(claude ? { claude: claude.config } : { flows: { useClaude: false } }),
  };
  const configure = project.configure.bind(project);
  let settings = {};
  project.configure = (given) => {
    settings = { ...usual, ...given };
    configure(settings);
  };
  project.configure(config);

  /** The config for a command in the test's own process. Neither this machine's CI nor its claude settings count. */
  function configInProcess() {
    const own = {
      chrome: { executable: QUICKEST_CHROME },
      flows: { useClaude: true, ...settings.flows },
      claude: {
        command: project.path('.bin/claude'),
        env: { CLAUDE_CONFIG_DIR: project.env.HOME },
        ...settings.claude,
      },
    };
    return resolveConfig(
      { ...settings, ...own },
      { configFile: project.path('runner.config.ts'), overrides: { mayLackRoutes: true } },
    );
  }

  /** Sweeps in the test's own process, at a third of the CPU of `run`. */
  async function sweep(request = {}) {
    const swept = await runSweep(configInProcess(), { openDriver, ...request });
    return {
      code: exitCodeOf(swept.sweep, blockingRoutes(swept.sweep, swept.summary, 'any')),
      detail: swept.sweep.detail,
    };
  }

  function writeFlow(name: string, flow: string | object) {
    if (typeof flow === 'string') return project.write(`flows/${name}.flow.md`, flow);
    const recording = { version: 1, as: 'clerk', ...(Array.isArray(flow) ? { steps: flow } : flow) };
    project.write(`flows/${name}.flow.yaml`, stringify(recording, { aliasDuplicateObjects: false }));
  }
  for (const [name, flow] of Object.entries(flows)) writeFlow(name, flow);

  return Object.assign(project, {
    ...{ shop, api: claude?.api, writeFlow, configInProcess, sweep },
    /** Flow -> `passed`, `failed`, or the reason for its skip. */
    flowVerdicts: () =>
      Object.fromEntries(
        Object.entries(project.summary.flows).map(([name, { status, reason }]) => [name, reason ?? status]),
      ),
    recordings: () => readdirSync(project.path('flows')).filter((file) => file.endsWith('.yaml')),
    attachment: (flow: string, name: string) => {
      const found = project.summary.flows[flow].attachments?.find((one) => one.name === name);
      return found && readFileSync(project.path('.runner', found.path));
    },
    /** The files of the state folder and of `flows.dir` that hold the text, those in archives too. */
    filesWith: (text: string) =>
      ['.runner', 'flows']
        .flatMap((folder) => filesIn(project.path(folder)))
        .flatMap(([path, bytes]) => (bytes.includes(text) ? relative(project.dir, path) : [])),
    [Symbol.asyncDispose]: () => stack.disposeAsync(),
  });
}

function savedSession(project: Project, shop) {
  const [file, id] = ['.tmp/clerk.json', crypto.randomUUID()];
  shop.sessions.set(id, { user: 'carla' });
  project.write(
    file,
    JSON.stringify({ cookies: [{ name: 'session', value: id, domain: '127.0.0.1', httpOnly: true }] }),
  );
  return { storageState: { clerk: file } };
}

export function entriesOf(archive: Uint8Array): [name: string, bytes: Buffer][] {
  return Object.entries(unzipSync(archive)).map(([name, bytes]) => [name, Buffer.from(bytes)]);
}

function filesIn(folder: string): [path: string, bytes: Buffer][] {
  return [...new Bun.Glob('**/*').scanSync({ cwd: folder, dot: true, absolute: true })].flatMap((path) => {
    const bytes = readFileSync(path);
    return path.endsWith('.zip') ? entriesOf(bytes).map(([name, inner]) => [join(path, name), inner]) : [[path, bytes]];
  });
}

/** The text of a `.flow.md` that runs as `clerk`. */
export function flowText(start: string, ...items: string[]): string {
  return `---\nas: clerk\nstart: ${start}\n---\n${items.map((item, index) => `${index + 1}. ${item}\n`).join('')}`;
}

export const button = (name: string) => ({ role: 'button', name });
export const click = (name: string, more = {}) => ({ click: button(name), ...more });
export const sees = (value: string, more = {}) => ({ expect: 'text', value, ...more });

/** The parts of a flow that orders something in the shop. */
export const ORDER = {
  items: [
    'Order 3 widgets for a new customer named {unique}.',
    'Expect: after a reload, the list shows that order with a total of 30.00.',
    'Afterwards: delete the order.',
  ],
  row: { role: 'row', has: '{unique}' },
  fill: (quantity = '3') => [
    { fill: { label: 'Customer' }, value: '{unique}' },
    { fill: { label: 'Quantity' }, value: quantity },
  ],
  readBack: (more = {}) => [{ reload: true }, sees('30.00', { target: ORDER.row, ...more })],
  cleanUp: (label = 'Delete') => [{ goto: '/orders' }, { click: { ...button(label), in: ORDER.row } }],
  /** `expectation` is laid over its one expectation. */
  recording: (start = '/orders', expectation = {}) => ({
    steps: [{ goto: start }, ...ORDER.fill(), click('Save'), ...ORDER.readBack(expectation)],
    afterwards: ORDER.cleanUp(),
  }),
};
