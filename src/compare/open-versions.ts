import { BrowserPools } from '../browser/browser-pools.ts';
import { hasPageChecks, resolvePageChecks } from '../config/page-checks.ts';
import { type Config, withDirectDriver } from '../config/resolve.ts';
import { AppCopy } from '../copy/app-copy.ts';
import { takenPortIn, withRemedy } from '../copy/explain.ts';
import type { Recipe } from '../copy/recipe.ts';
import type { DriverContext } from '../drivers/driver.ts';
import { newDriverContext } from '../drivers/driver-context.ts';
import { type App, usersApp } from '../recovery/app.ts';
import { createRecovery, type Recovery } from '../recovery/recovery.ts';
import type { Run } from '../run/run.ts';
import { ArtifactStore } from '../state/artifacts.ts';
import { resetOf } from '../sweep/tested-app.ts';
import { SetupError } from '../system/errors.ts';
import type { Side, Version, Versions } from './version.ts';

/** Two apps that are running already. The head is at `appUrl`. */
interface TwoAddresses {
  baseUrl: string;
}

/** Two commits, each run in a copy of the app. */
interface TwoCommits {
  /** The root of the user's checkout. */
  root: string;
  /** With a `sandbox`, only the base is trusted: the head's set-up is confined too. */
  recipe: Recipe;
  commits: Record<Side, string>;
}

export type VersionsRequest = TwoAddresses | TwoCommits;

/** One version's app, before it has browsers and sessions. */
export interface RunningApp {
  app: App;
  recovery: Recovery;
  /** Missing if the app was running already. */
  copy?: AppCopy;
}

const SIDES = ['base', 'head'] as const;

/**
 * Makes both versions ready to be compared. Disposing of the result closes the browsers and removes the copies. Rejects
 * with a `SetupError` if a copy cannot be set up or started.
 */
export async function openVersions(
  run: Run,
  request: VersionsRequest,
  { isShard = false } = {},
): Promise<Versions & AsyncDisposable> {
  await using stack = new AsyncDisposableStack();
  const apps = 'baseUrl' in request ? runningApps(run, request, stack) : await startCopies(run, request, stack);
  const shared = { browserPools: stack.use(new BrowserPools()), artifacts: new ArtifactStore(run.state) };
  const versions = versionsOf(run, apps, shared, isShard);
  const resources = stack.move();
  return { ...versions, [Symbol.asyncDispose]: () => resources.disposeAsync() };
}

/** Gives each app its own sessions, and its reset if both can have one. */
export function versionsOf(
  run: Run,
  apps: Record<Side, RunningApp>,
  shared: Pick<DriverContext, 'browserPools' | 'artifacts'>,
  isShard = false,
): Versions {
  // A saved login may come from either version, or from the user's own app.
  const addresses = [apps.head.app.url, apps.base.app.url, run.config.appUrl, run.config.writtenUrl];
  const versionOf = (side: Side): Version => {
    const { app, recovery, copy } = apps[side];
    const config = configOfComparison(run.config, app.url);
    const context = newDriverContext(config, run.state, run.children, run.redactor, addresses);
    const sandbox = { reachablePorts: app.reachablePorts };
    return { side, recovery, copy, context: { ...context, ...shared, sandbox, savesSnapshots: false } };
  };
  const versions = { base: versionOf('base'), head: versionOf('head') };
  // A reset of one version alone would look like a difference. A running app is shared with the other shards.
  const mayReset = SIDES.every((side) => apps[side].recovery.resetData && (apps[side].copy || !isShard));
  if (mayReset) for (const side of SIDES) versions[side].reset = resetOf(versions[side], run.signal);
  else if (run.config.resetData)
    run.warn(
      isShard
        ? 'resetData is not run, because the other shards use the same two apps. The comparison only reads.'
        : 'resetData is not run, because testData does not list both addresses. The comparison only reads.',
    );
  return versions;
}

/** The config for comparing the app at `appUrl`: the direct driver, with page checks in place of an audit extension. */
export function configOfComparison(config: Config, appUrl = config.appUrl): Config {
  const { ignore } = config.pageChecks;
  const own = { ...config.pageChecks, controls: false };
  const pageChecks = hasPageChecks(own, { path: '/' }) ? own : { ...resolvePageChecks(true), ignore };
  return { ...withDirectDriver(config, appUrl), extensionDir: undefined, pageChecks };
}

/** A base that is running already. The runner never starts it. Its reset gets `devServer.env`, which may name the test database. */
export function baseAppAt({ config, children, state }: Run, baseUrl: string): App {
  return { ...usersApp({ ...config, appUrl: baseUrl }, children, state.baseServerLog), server: undefined };
}

function runningApps(run: Run, { baseUrl }: TwoAddresses, stack: AsyncDisposableStack): Record<Side, RunningApp> {
  const { config, children, state, say } = run;
  const watched = (app: App): RunningApp => ({ app, recovery: stack.use(createRecovery(config, app, say)) });
  return {
    base: watched(baseAppAt(run, baseUrl)),
    head: watched(usersApp(config, children, state.devServerLog)),
  };
}

async function startCopies(
  run: Run,
  request: TwoCommits,
  stack: AsyncDisposableStack,
): Promise<Record<Side, RunningApp>> {
  // The set-ups run in turn, because both may migrate one database. The second finds its packages in the cache.
  const base = stack.use(await openCopy(run, 'base', request));
  const head = stack.use(await openCopy(run, 'head', request));
  const copies = { base, head };
  run.begin(`Starting the base at ${base.app.url}, and the head at ${head.app.url}.`);
  const started = await Promise.all(SIDES.map(async (side) => ({ side, ...(await copies[side].start()) })));
  const apps = started.map(({ side, recovery, failure }) => {
    const copy = copies[side];
    // If a fixed port is taken, one version's pages would show the other's API, and no difference could be seen.
    const problem = failure ? withRemedy(failure, request.recipe) : takenPortIn(copy.output);
    if (problem) throw new SetupError(`The ${side} did not start. ${problem}`);
    return [side, { app: copy.app, recovery, copy }];
  });
  run.updateProgress({ activity: undefined });
  return Object.fromEntries(apps);
}

async function openCopy(run: Run, side: Side, { root, recipe, commits }: TwoCommits): Promise<AppCopy> {
  const { config, redactor, signal, children } = run;
  const commit = commits[recipe.sandbox ? 'base' : side];
  run.begin(`Making a copy of the ${side}.`);
  await using stack = new AsyncDisposableStack();
  const options = { config, recipe, root, commit, redactor, signal, children, logFile: run.state[`${side}ServerLog`] };
  const copy = stack.use(await AppCopy.open({ ...options, say: (text) => run.begin(text) }));
  const failure = commit === commits[side] ? undefined : await copy.switchTo(commits[side]);
  if (failure) throw new SetupError(`The head could not be set up. ${failure}`);
  stack.move();
  return copy;
}
