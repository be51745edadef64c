import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findBrowser } from '../../browser/find-browser.ts';
import { checkAccounts, checkDevices, OwnChrome } from '../../browser/own-chrome.ts';
import { type Config, hasPageChecks } from '../../config/resolve.ts';
import { SetupError } from '../../config/setup-error.ts';
import type { Driver } from '../../results/driver.ts';
import type { ArtifactStore } from '../../state/artifacts.ts';
import { DirectSession, type Shared } from './direct-session.ts';

/** Drives a Chrome of the runner's own, with no model. */
export function directDriver(config: Config, artifacts: ArtifactStore): Driver {
  const shared: Shared = {
    config,
    artifacts,
    signedIn: new Set(),
    silent: new Set(),
    inFlight: new Set(),
    options: new Map(),
    keepsApart: false,
  };
  const chromes = new Map<string | undefined, OwnChrome>();
  // A lane is given out again when its session ends, so that contexts do not pile up.
  const lanes = new Set<number>();
  const each = async (act: (chrome: OwnChrome) => Promise<void>): Promise<void> => {
    await Promise.all([...chromes.values()].map(act));
  };

  return {
    open(seat) {
      const chrome = chromes.getOrInsertComputed(seat.browser, () => new OwnChrome(config, seat.browser));
      let lane = 1;
      while (lanes.has(lane)) lane++;
      lanes.add(lane);
      return new DirectSession(shared, chrome, seat, lane, () => lanes.delete(lane));
    },
    hasChecksFor: ({ role, route }) => shared.options.get(role)?.has(route),
    reset: () => each((chrome) => chrome.reset()),
    [Symbol.asyncDispose]: () => each((chrome) => chrome[Symbol.asyncDispose]()),
  };
}

/** Rejects with a `SetupError` for what would stop every route. */
export async function checkDirect(config: Config): Promise<void> {
  const { extensionDir, browsers, chrome } = config;
  if (!extensionDir && !hasPageChecks(config)) {
    throw new SetupError('With no extensionDir and no pageChecks there is nothing to check. Set one of them.');
  }
  if (extensionDir && !existsSync(join(extensionDir, 'manifest.json'))) {
    throw new SetupError(`There is no manifest.json in ${extensionDir}. Point extensionDir at the unpacked extension.`);
  }
  for (const browser of browsers.length > 0 ? browsers : [chrome.executable]) await findBrowser(browser);
  await checkDevices(config);
  checkAccounts(config);
}
