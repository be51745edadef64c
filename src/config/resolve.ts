import { availableParallelism, homedir } from 'node:os';
import { join, resolve, sep } from 'node:path';
import { isCi } from '../system/environment.ts';
import { SetupError } from '../system/errors.ts';
import { browserNames, endpointsIn } from './browsers.ts';
import { mistakeInClock, mistakeInTimezone } from './clock.ts';
import { devScriptCommand, isLocal } from './dev-command.ts';
import { traitsOf } from './driver-traits.ts';
import { flowFilesIn } from './flow-files.ts';
import { resolvePageChecks } from './page-checks.ts';
import { describeIssue, unknownKeys } from './problems.ts';
import { readResultSource } from './read-result.ts';
import { parseAppUrl, parseRoute, parseRoutes } from './routes.ts';
import {
  configSchema,
  type DevServerSettings,
  devServerSchema,
  type Endpoint,
  type PageChecks,
  type ParsedConfig,
  type Route,
  type SandboxSettings,
  type SweepConfig,
} from './schema.ts';
import { unusedSettings } from './warnings.ts';

interface Resolved {
  /** The folder of the config file, which also holds `runner.known.json`. */
  configDir: string;
  configFile?: string;
  /** The config file's own `appUrl`, even if `--url` overrides it. */
  writtenUrl: string;
  appName: string;
  projectDir: string;
  snapshotDir: string;
  routes: Record<string, Route[]>;
  /** `waitAfterLoad` is the config's `settle`, or 0 if unset, since each flow step waits for its own element. */
  flows: ParsedConfig['flows'] & {
    useClaude: boolean;
    waitAfterLoad: number;
  };
  fix: Omit<ParsedConfig['fix'], 'sandbox'> & { sandbox: SandboxSettings | false };
  /** The names or executable paths of the browsers. All remote `endpoints` appear as the single name `endpoint`. */
  browsers: string[];
  endpoints: Endpoint[];
  delayBetweenRoutes: number;
  settle: number;
  workers: number;
  /** The time limit for one route's checks, in milliseconds. */
  deadline: number;
  devServer?: DevServerSettings & { cwd: string };
  /** Playwright's device names, `desktop`, or sizes such as `800x600`. */
  devices: string[];
  clock?: string;
  pageChecks: PageChecks;
  notifications: Omit<ParsedConfig['notifications'], 'enabled' | 'to'> & { enabled: boolean; to: string[] };
  warnings: string[];
}

/** A resolved config: defaults are filled in, paths are absolute, and routes are normalised. */
export type Config = Omit<ParsedConfig, keyof Resolved> & Resolved;

/** The settings that command-line flags can override. */
export type Overrides = Partial<Pick<SweepConfig, 'appUrl' | 'driver' | 'until' | 'workers'>> & {
  headed?: boolean;
  /** Allows a config with no routes, for commands such as `init` and `discover` that run before there are any. */
  mayLackRoutes?: boolean;
};

const LONGEST_DEADLINE = 24 * 3_600_000;
const WORKERS_PER_ENDPOINT = 4;

export function resolveConfig(
  input: unknown,
  { configFile, overrides = {} }: { configFile?: string; overrides?: Overrides } = {},
): Config {
  const { headed, mayLackRoutes, ...flags } = overrides;
  const written = parse(input);
  const given = Object.entries(flags).filter(([, value]) => value !== undefined);
  const parsed = given.length > 0 ? parse({ ...written, ...Object.fromEntries(given) }) : written;

  const configDir = configFile ? resolve(configFile, '..') : process.cwd();
  const projectDir = resolve(configDir, parsed.projectDir ?? '.');
  const absolute = (path: string): string => resolve(projectDir, path.replace(/^~(?=\/|$)/, homedir()));
  const program = (name: string): string => (/[/\\]/.test(name) ? absolute(name) : name);
  const appUrl = parseAppUrl(parsed.appUrl);
  // Routes given as full URLs are resolved against the config file's own `appUrl`, even when --url overrides it.
  const writtenUrl = parseAppUrl(written.appUrl);
  const { hasOwnBrowser, usesModel } = traitsOf(parsed);
  const { chrome, claude, auditPanel } = parsed;
  const { dir, useClaude = !isCi() } = parsed.flows;
  const flows = {
    ...parsed.flows,
    dir: absolute(dir),
    useClaude,
    waitAfterLoad: parsed.settle ?? 0,
  };
  const flowFiles = flowFilesIn(flows.dir);
  if (!mayLackRoutes && flowFiles.length === 0 && Object.values(parsed.routes).every((routes) => routes.length === 0)) {
    throw new SetupError("routes is empty. List some, such as routes: { main: ['/'] }, or run claude-runner discover.");
  }
  if (auditPanel.readResult) readResultSource(auditPanel.readResult);
  const clock = parsed.clock instanceof Date ? parsed.clock.toISOString() : parsed.clock;
  const mistakes = { clock: mistakeInClock(clock), timezone: mistakeInTimezone(parsed.timezone) };
  for (const [key, mistake] of Object.entries(mistakes)) if (mistake) throw new SetupError(`${key}: ${mistake}`);

  return {
    ...parsed,
    configDir,
    configFile,
    appUrl,
    writtenUrl,
    appName: parsed.appName ?? new URL(appUrl).host,
    projectDir,
    stateDir: ownFolder(absolute(parsed.stateDir), projectDir),
    snapshotDir: absolute(parsed.snapshotDir ?? join(parsed.stateDir, 'snapshots')),
    extensionDir: parsed.extensionDir && absolute(parsed.extensionDir),
    routes: parseRoutes(writtenUrl, parsed.routes),
    flows,
    fix: { ...parsed.fix, sandbox: resolveSandbox(parsed.fix.sandbox, absolute) },
    browsers: browserNames(parsed.browsers, program),
    devices: [...new Set(parsed.devices.map(deviceName))],
    clock,
    endpoints: endpointsIn(parsed.browsers),
    auth: resolveAuth(parsed.auth, writtenUrl, absolute),
    notifications: resolveNotifications(parsed.notifications),
    claude: { ...claude, command: program(claude.command) },
    chrome: {
      ...chrome,
      headless: chrome.headless && !headed,
      executable: chrome.executable && program(chrome.executable),
      userDataDir: chrome.userDataDir && absolute(chrome.userDataDir),
    },
    devServer: resolveDevServer(parsed.devServer, appUrl, projectDir),
    delayBetweenRoutes: parsed.delayBetweenRoutes ?? (usesModel ? 3000 : 0),
    settle: parsed.settle ?? 50,
    workers: hasOwnBrowser ? (parsed.workers ?? usualWorkers(parsed)) : 1,
    deadline: Math.min(parsed.pollInterval * parsed.maxPolls, LONGEST_DEADLINE),
    pageChecks: resolvePageChecks(parsed.pageChecks),
    warnings: [...unknownKeys(configSchema, input), ...unusedSettings(parsed, flowFiles)],
  };
}

function parse(input: unknown): ParsedConfig {
  const parsed = configSchema.safeParse(input, { reportInput: true });
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.slice(0, 10).map((issue) => describeIssue(issue));
  throw new SetupError([...problems, ...unknownKeys(configSchema, input)].join('\n'));
}

// Throws if the state folder contains the project: `reset` deletes files there, and its .gitignore hides everything.
function ownFolder(stateDir: string, projectDir: string): string {
  if (!(projectDir + sep).startsWith(stateDir.endsWith(sep) ? stateDir : stateDir + sep)) return stateDir;
  throw new SetupError(
    `stateDir (${stateDir}) holds the project itself. Give it a folder of its own, such as .runner.`,
  );
}

function resolveAuth(auth: Config['auth'], appUrl: string, absolute: (path: string) => string): Config['auth'] {
  const route = (path: string | undefined, place: string): string | undefined =>
    path && parseRoute(appUrl, path, `auth.${place}`);
  const logins = Object.entries(auth.logins).map(([section, login]) => [
    section,
    { ...login, path: route(login.path, `logins.${section}.path`) },
  ]);
  return {
    ...auth,
    authPaths: auth.authPaths.map((path, index) => parseRoute(appUrl, path, `auth.authPaths[${index}]`)),
    pickerPath: route(auth.pickerPath, 'pickerPath'),
    signOutPath: route(auth.signOutPath, 'signOutPath'),
    logins: Object.fromEntries(logins),
    storageState: Object.fromEntries(Object.entries(auth.storageState).map(([name, file]) => [name, absolute(file)])),
  };
}

function resolveSandbox(
  given: ParsedConfig['fix']['sandbox'],
  absolute: (path: string) => string,
): Config['fix']['sandbox'] {
  if (typeof given === 'boolean') return given && { read: [], write: [], connect: [] };
  return { ...given, read: given.read.map(absolute), write: given.write.map(absolute) };
}

function resolveNotifications(given: ParsedConfig['notifications']): Config['notifications'] {
  const to = [given.to].flat().filter((address) => address.trim());
  return { ...given, to, enabled: given.enabled ?? (to.length > 0 || given.webhookUrl !== '') };
}

function resolveDevServer(given: ParsedConfig['devServer'], appUrl: string, projectDir: string): Config['devServer'] {
  if (given === false) return undefined;
  if (given) return { ...given, cwd: resolve(projectDir, given.cwd ?? '.') };
  const command = isLocal(appUrl) ? devScriptCommand(projectDir) : undefined;
  return command ? { ...devServerSchema.parse({ command }), cwd: projectDir } : undefined;
}

function usualWorkers({ browsers, pageChecks }: ParsedConfig): number {
  const isAllRemote = endpointsIn(browsers).length === browsers.length;
  const ofEndpoints = isAllRemote ? Math.min(64, WORKERS_PER_ENDPOINT * browsers.length) : 0;
  // With `controls`, each worker has a second tab for its presses.
  return (
    ofEndpoints || Math.min(8, availableParallelism() * (typeof pageChecks === 'object' && pageChecks.controls ? 2 : 3))
  );
}

function deviceName(device: ParsedConfig['devices'][number]): string {
  return typeof device === 'string' ? device : `${device.width}x${device.height}`;
}

/** The config for sweeping the app at `appUrl` with the direct driver, as `--driver direct` and `--url` would give it. */
export function withDirectDriver(config: Config, appUrl = config.appUrl): Config {
  // Under the claude driver, the pace was resolved for one route at a time.
  const pace = config.driver === 'claude' && { delayBetweenRoutes: 0, workers: 3 };
  return { ...config, ...pace, driver: 'direct', appUrl };
}

/** Whether claude drives the user's own Chrome through the Claude in Chrome extension, and not another MCP server. */
export function usesUsersChrome(config: Config): boolean {
  return !traitsOf(config).hasOwnBrowser && config.claude.browserServer === 'claude-in-chrome';
}
