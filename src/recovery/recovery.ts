import type { Config } from '../config/resolve.ts';
import type { Health, Recovery, Repair } from '../results/recovery.ts';
import { duration } from '../results/wording.ts';
import type { Children } from '../system/children.ts';
import { sleep } from '../system/waiting.ts';
import { DevServer } from './dev-server.ts';
import { type Diagnosis, probe, takesConnections } from './health.ts';
import { reviveUsersChrome } from './users-chrome.ts';

interface Surroundings {
  children: Children;
  logFile: string;
  note(text: string): void;
}

const GLANCE_LASTS = 250;
const POLL = 150;
/** At the start someone is still there to be told. */
const WAIT_AT_START = 5000;
/** The user's own server may just be restarting itself, and should get its port back. */
const GRACE = 1500;

export function createRecovery(config: Config, { children, logFile, note }: Surroundings): Recovery & AsyncDisposable {
  const server = config.devServer && new DevServer(config, config.devServer, children, logFile);
  let seenUpAt = 0;
  let probing: Promise<Diagnosis> | undefined;

  async function look(signal: AbortSignal): Promise<Diagnosis> {
    const diagnosis = await probe(config, signal);
    if (diagnosis.up && seenUpAt === 0 && server && !server.isOurs) {
      note('The app is running already. If it exits the runner starts the dev server; if it hangs, the runner cannot.');
    }
    if (diagnosis.up) seenUpAt = Date.now();
    return diagnosis;
  }

  function probeApp(signal: AbortSignal): Promise<Diagnosis> {
    probing ??= look(signal).finally(() => (probing = undefined));
    return probing;
  }

  async function untilUp(signal: AbortSignal): Promise<void> {
    // A lasting fault is an answer too: waiting on would only hide it.
    for (let seen = await look(signal); !seen.up && !seen.lasting; seen = await look(signal)) await sleep(POLL, signal);
  }

  async function comesBack(patience: number, signal: AbortSignal): Promise<boolean> {
    await untilUp(AbortSignal.any([signal, AbortSignal.timeout(patience)])).catch(() => signal.throwIfAborted());
    return Date.now() - seenUpAt < POLL;
  }

  async function reviveApp({ force }: { force: boolean }, signal: AbortSignal): Promise<Repair> {
    const back: Repair = { repaired: true, detail: 'The app answers again.' };
    const health = force && server?.isOurs ? undefined : await look(signal);
    if (health?.up) return back;
    if (health?.lasting) return { repaired: false, detail: health.detail };

    if (!server) {
      const patience = seenUpAt === 0 ? Math.min(WAIT_AT_START, config.appTimeout) : config.appTimeout;
      if (await comesBack(patience, signal)) return back;
      const remedy = 'Start the app, or set devServer so that the runner can.';
      return { repaired: false, detail: `${health?.detail} It stayed down for ${duration(patience)}. ${remedy}` };
    }
    if (seenUpAt > 0 && !server.isOurs && (await comesBack(GRACE, signal))) return back;
    const { withheld, isOurs } = server;
    if (withheld && !isOurs) note(withheld);
    return server.restart(untilUp, signal);
  }

  return {
    async glanceAtApp(signal): Promise<Health> {
      if (Date.now() - seenUpAt < GLANCE_LASTS) return { up: true };
      // Behind a proxy only a request gets through.
      if (!(await takesConnections(config.appUrl))) return probeApp(signal);
      seenUpAt = Date.now();
      return { up: true };
    },
    probeApp,
    reviveApp,
    reviveBrowser: ({ force }, signal) => reviveUsersChrome(config, force, signal),
    [Symbol.asyncDispose]: async () => server?.[Symbol.asyncDispose](),
  };
}
