import { cpSync, mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { flowFilesIn, flowNameOf } from '../config/flow-files.ts';
import { CONFIG_FILE } from '../config/load.ts';
import { resolveConfig } from '../config/resolve.ts';
import { bySubject } from '../results/by-subject.ts';
import type { Summary } from '../results/summary-types.ts';
import type { Listener } from '../results/sweep.ts';
import { clearStateFolder, type StateFolder } from '../state/folder.ts';
import { lockHolder } from '../state/lock.ts';
import { runSweep } from '../sweep/run-sweep.ts';
import { DEMO_FLOWS_DIR, DEMO_ROUTES, PLANTED_BUGS, PLANTED_FLOW_BUGS, serveDemoApp } from './app.ts';

interface DemoOptions {
  headed?: boolean;
  browsers?: string[];
  signal: AbortSignal;
  listeners: Listener[];
}

/** Sweeps the bundled demo app with the direct driver, and replays its flows. Only the results are left afterwards. */
export async function runDemo(
  state: StateFolder,
  { headed, browsers = [], signal, listeners }: DemoOptions,
): Promise<Summary> {
  using extension = mkdtempDisposableSync(join(tmpdir(), 'claude-runner-demo-'));
  cpSync(join(import.meta.dir, '../../extension-scaffold'), extension.path, { recursive: true });
  cpSync(join(import.meta.dir, 'tests.js'), join(extension.path, 'tests.js'));
  await using stack = new AsyncDisposableStack();
  const app = stack.adopt(serveDemoApp(), ({ stop }) => stop());

  const settings = {
    appUrl: app.url,
    appName: 'Fern & Pot',
    routes: DEMO_ROUTES,
    flows: { dir: DEMO_FLOWS_DIR, useClaude: false },
    driver: 'direct',
    browsers: browsers.map((name) =>
      name.includes('://') ? { endpoint: name } : /[/\\]/.test(name) ? resolve(name) : name,
    ),
    projectDir: extension.path,
    extensionDir: extension.path,
    stateDir: state.dir,
    // Someone is watching the window, so go slowly enough for them to follow.
    ...(headed && { chrome: { headless: false }, workers: 1, delayBetweenRoutes: 700 }),
  };
  const config = resolveConfig(settings, { configFile: join(extension.path, CONFIG_FILE) });
  if (!lockHolder(state.dir)) clearStateFolder(state);
  return (await runSweep(config, { signal, listeners })).summary;
}

/** Planted bugs that were missed, and healthy routes and flows that did not pass. */
export function surprisesIn(summary: Summary): string[] {
  const names = [...Object.values(DEMO_ROUTES).flat(), ...new Set(flowFilesIn(DEMO_FLOWS_DIR).map(flowNameOf))];
  const hasBug = (name: string): boolean => name in PLANTED_BUGS || name in PLANTED_FLOW_BUGS;
  return names.filter((name) => bySubject(summary).get(name)?.status !== (hasBug(name) ? 'failed' : 'passed'));
}
