import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { checkAccounts } from '../../browser/auth/session-store.ts';
import { Browsers } from '../../browser/browsers.ts';
import { checkBrowsers } from '../../browser/engines/check-browsers.ts';
import { type CheckMemory, newCheckMemory } from '../../checks/page-check.ts';
import { routeFinder } from '../../config/named-routes.ts';
import { checksOfRoute, hasPageChecks } from '../../config/page-checks.ts';
import type { Config } from '../../config/resolve.ts';
import { MAX_ROUTES } from '../../config/routes.ts';
import { requireTestData } from '../../config/test-data.ts';
import type { Job } from '../../results/job.ts';
import { SnapshotStore } from '../../state/snapshots.ts';
import { SetupError } from '../../system/errors.ts';
import type { Driver, DriverContext, DriverDefinition } from '../driver.ts';
import { KnownOptions } from '../panel/known-options.ts';
import { type BrowserSetup, setupFor } from './browser-limits.ts';
import { DirectExecutor } from './direct-executor.ts';

/** The driver that checks routes in browsers that the runner launches itself, without claude. */
export const directDriver: DriverDefinition = { checkSetup, warnings: () => [], open };

function open(context: DriverContext, routes: Config['routes']): Driver {
  const { config } = context;
  const routeOfJob = routeFinder(config, routes);
  const browsers = new Browsers({ ...context, extensionDir: config.extensionDir });
  const setups = new Map<string | undefined, BrowserSetup>();
  const optionsOfRole = new Map<string, KnownOptions>();
  const snapshots = new SnapshotStore(context.snapshotDir);
  const memories = new Map<string, CheckMemory>();
  const executorFor = (job: Job): DirectExecutor => {
    const { role, browser, device } = job;
    const options = optionsOfRole.getOrInsertComputed(role, () => new KnownOptions(config.appUrl, MAX_ROUTES));
    const memory = memories.getOrInsertComputed(JSON.stringify([role, browser, device]), newCheckMemory);
    const setup = setups.getOrInsertComputed(browser, (name) => setupFor(config, name));
    return new DirectExecutor({ ...context, ...setup, browsers, options, snapshots, memory, routeOfJob }, job);
  };

  return {
    run: (attempt, signal) => executorFor(attempt.job).run(attempt, signal),
    signIn: (job, options, signal) => executorFor(job).signIn(job, options, signal),
    hasChecksFor: (job) => optionsOfRole.get(job.role)?.has(routeOfJob(job).path),
    restoreBrowser: ({ browser }, signal) => browsers.restart(browser, signal),
    [Symbol.asyncDispose]: () => browsers[Symbol.asyncDispose](),
  };
}

async function checkSetup(config: Config): Promise<string[]> {
  const { extensionDir, browsers } = config;
  const routes = Object.values(config.routes).flat();
  if (!extensionDir && routes.length > 0 && !routes.some((route) => hasPageChecks(config.pageChecks, route))) {
    throw new SetupError('With no extensionDir and no pageChecks there is nothing to check. Set one of them.');
  }
  if (extensionDir && !existsSync(join(extensionDir, 'manifest.json'))) {
    throw new SetupError(`There is no manifest.json in ${extensionDir}. Point extensionDir at the unpacked extension.`);
  }
  if (routes.some((route) => checksOfRoute(config.pageChecks, route).controls))
    requireTestData(config, 'pageChecks.controls');
  const names = browsers.length > 0 ? browsers : [undefined];
  const warnings = [
    ...(await checkBrowsers(config, names, extensionDir)),
    ...names.flatMap((name) => setupFor(config, name).warnings),
  ];
  checkAccounts(config);
  return warnings;
}
