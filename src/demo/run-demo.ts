import { cpSync, mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { resolveConfig } from '../config/resolve.ts';
import type { Summary } from '../results/summary-types.ts';
import { clearStateFolder, type StateFolder } from '../state/folder.ts';
import { lockHolder } from '../state/lock.ts';
import { type RunOptions, runSweep } from '../sweep/run-sweep.ts';
import { DEMO_ROUTES, PLANTED_BUGS, serveDemoApp } from './app.ts';

/** Sweeps the bundled app with the scaffold and the direct driver. Only the results outlast it. */
export async function runDemo(
  state: StateFolder,
  { headed, ...options }: RunOptions & { headed?: boolean },
): Promise<Summary> {
  using extension = mkdtempDisposableSync(join(tmpdir(), 'claude-runner-demo-'));
  cpSync(join(import.meta.dir, '../../extension-scaffold'), extension.path, { recursive: true });
  cpSync(join(import.meta.dir, 'tests.js'), join(extension.path, 'tests.js'));
  await using stack = new AsyncDisposableStack();
  const app = stack.adopt(serveDemoApp(), ({ stop }) => stop());

  const config = resolveConfig({
    appUrl: app.url,
    appName: 'Fern & Pot',
    routes: DEMO_ROUTES,
    driver: 'direct',
    projectDir: extension.path,
    extensionDir: extension.path,
    stateDir: state.dir,
    // With a window there is someone to watch, at a pace that they can follow.
    ...(headed && { chrome: { headless: false }, workers: 1, delayBetweenRoutes: 700 }),
  });
  if (!lockHolder(state.dir)) clearStateFolder(state);
  return (await runSweep({ ...config, configDir: extension.path }, options)).summary;
}

/** Planted bugs that were missed, and healthy routes that did not pass. */
export function surprisesIn({ results }: Summary): string[] {
  const routes = Object.values(DEMO_ROUTES).flat();
  return routes.filter((route) => results[route]?.status !== (route in PLANTED_BUGS ? 'failed' : 'passed'));
}
