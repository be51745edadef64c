import type { Config } from '../config/resolve.ts';
import { holdsTestData } from '../config/test-data.ts';
import { dotenvNames } from '../system/environment.ts';
import { duration } from '../system/text.ts';
import { sleep } from '../system/waiting.ts';
import type { App, Restart } from './app.ts';
import { DevServer } from './dev-server.ts';
import { type Diagnosis, type Health, probe, statusOf, takesConnections } from './health.ts';
import { type ResetShell, runReset } from './reset-data.ts';

/** Keeps the app running. Every method has a time limit, and rejects only when `signal` aborts. */
export interface Recovery {
  /** Checks that the app's port accepts connections. Cheap enough to call before every route. */
  checkPort(signal: AbortSignal): Promise<Health>;
  /** Checks that the app responds to a request. Concurrent callers share one request. */
  probeApp(signal: AbortSignal): Promise<Health>;
  /** The HTTP status of a signed-out GET request for this URL, or 0 if there is no response. */
  statusOf(url: string, signal: AbortSignal): Promise<number>;
  /**
   * Starts the dev server, or waits for the app. With `force`, a server that the runner started is restarted even if it
   * responds.
   */
  restoreApp(options: { force: boolean }, signal: AbortSignal): Promise<Restart>;
  /** Whether the runner has started the server that is running. */
  ownsServer(): boolean;
  /**
   * Puts the data back to its seed, and returns a message if that fails. Call it only while no job runs. Missing
   * without `resetData`, and for an app on another machine that `testData` does not list.
   */
  resetData?(signal: AbortSignal): Promise<string | undefined>;
}

const PORT_CHECK_LASTS = 250;
const POLL = 150;
/** How long to wait for an app that was never up. Short, because the user is probably still at the terminal. */
const WAIT_AT_START = 5000;
/** How long to wait before starting a dev server, in case the user's own is only restarting and needs its port back. */
const GRACE = 1500;
/** How long to wait before a failed reset is tried again. A page's last request may still have had a lock. */
const RESET_PAUSE = 1000;

/** Creates the `Recovery` for an app. `given` supplies the routes, headers and timeouts for health checks. */
export function createRecovery(
  given: Config,
  app: App,
  note: (text: string) => void = () => {},
): Recovery & AsyncDisposable {
  const config = { ...given, appUrl: app.url };
  const withheld = withheldVariables(config);
  const server = app.server && new DevServer(app, app.server, withheld);
  let seenUpAt = 0;
  let probing: Promise<Diagnosis> | undefined;

  async function checkHealth(signal: AbortSignal): Promise<Diagnosis> {
    const diagnosis = await probe(config, signal, app);
    if (diagnosis.up && seenUpAt === 0 && server && !server.isOurs) {
      note(
        'The app is running already. If it exits, the runner starts the dev server. If it hangs, the runner cannot restart it.',
      );
    }
    if (diagnosis.up) seenUpAt = Date.now();
    return diagnosis;
  }

  function probeApp(signal: AbortSignal): Promise<Diagnosis> {
    probing ??= checkHealth(signal).finally(() => (probing = undefined));
    return probing;
  }

  async function untilUp(signal: AbortSignal): Promise<void> {
    // Waiting does not fix a permanent problem, such as an untrusted certificate.
    for (let seen = await checkHealth(signal); !seen.up && !seen.isPermanent; seen = await checkHealth(signal))
      await sleep(POLL, signal);
  }

  async function comesBack(timeout: number, signal: AbortSignal): Promise<boolean> {
    await untilUp(AbortSignal.any([signal, AbortSignal.timeout(timeout)])).catch(() => signal.throwIfAborted());
    return Date.now() - seenUpAt < POLL;
  }

  async function restoreApp({ force }: { force: boolean }, signal: AbortSignal): Promise<Restart> {
    const back: Restart = { isUp: true, detail: 'The app answers again.' };
    const health = force && server?.isOurs ? undefined : await checkHealth(signal);
    if (health?.up) return back;
    if (health?.isPermanent) return { isUp: false, detail: health.detail };

    if (!server) {
      const timeout = seenUpAt === 0 ? Math.min(WAIT_AT_START, config.appTimeout) : config.appTimeout;
      if (await comesBack(timeout, signal)) return back;
      const remedy = 'Start the app, or set devServer so that the runner can.';
      return { isUp: false, detail: `${health?.detail} It stayed down for ${duration(timeout)}. ${remedy}` };
    }
    if (seenUpAt > 0 && !server.isOurs && (await comesBack(GRACE, signal))) return back;
    if (withheld && !server.isOurs) note(withheld);
    const restart = await server.restart(untilUp, signal);
    return restart.isUp || !health?.isOtherProgram
      ? restart
      : { ...restart, detail: `${health.detail} ${restart.detail}` };
  }

  async function resetData(shell: ResetShell, signal: AbortSignal, mayRetry = true): Promise<string | undefined> {
    const before = await restoreApp({ force: false }, signal);
    if (!before.isUp) return before.detail;
    const failure = await runReset(config, shell, app.logFile, signal);
    if (failure?.mayPass && mayRetry) {
      await sleep(RESET_PAUSE, signal);
      return resetData(shell, signal, false);
    }
    if (failure) return failure.detail;
    const after = await restoreApp({ force: false }, signal);
    return after.isUp ? undefined : `The app is down after resetData. ${after.detail}`;
  }

  const resetShell = config.resetData && holdsTestData(config) ? app.resetShell : undefined;
  return {
    async checkPort(signal): Promise<Health> {
      if (Date.now() - seenUpAt < PORT_CHECK_LASTS) return { up: true };
      // A direct connection fails if the app is only reachable through a proxy, so confirm with a request.
      if (!(await takesConnections(config.appUrl))) return probeApp(signal);
      seenUpAt = Date.now();
      return { up: true };
    },
    probeApp,
    statusOf: (url, signal) => statusOf(config, url, signal),
    restoreApp,
    ownsServer: () => server?.isOurs ?? false,
    resetData: resetShell && ((signal) => resetData(resetShell, signal)),
    [Symbol.asyncDispose]: async () => server?.[Symbol.asyncDispose](),
  };
}

/** A hint if the runner has loaded variables from .env that the dev server does not inherit. */
function withheldVariables({ devServer }: Config): string | undefined {
  const [name] = dotenvNames().filter((name) => !(name in (devServer?.env ?? {})));
  const remedy = `If it does not read that file itself, set devServer.env: { ${name}: process.env.${name} }.`;
  return name && `The dev server does not inherit the variables in .env. ${remedy}`;
}
