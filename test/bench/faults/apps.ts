import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { lock } from 'proper-lockfile';
import type { FaultApp } from './app.ts';

/** Outside the checkout, so that all of its worktrees share one installation of each app. */
export const CACHE = process.env.FAULTS_CACHE ?? join(tmpdir(), 'claude-runner-faults');
const APPS = join(import.meta.dir, 'apps');

/** An app, under the name of its folder, with the folder that it is installed in. */
export type InstalledApp = FaultApp & { cache: string };

export function appNames(): string[] {
  const folders = existsSync(APPS) ? readdirSync(APPS) : [];
  return folders.filter((name) => existsSync(join(APPS, name, 'app.ts'))).sort();
}

export function mutantsFile(name: string): string {
  return join(APPS, name, 'mutants.json');
}

/** Loads the app that `apps/<name>/app.ts` exports, and adds the stored mutants to its cases. */
export async function loadApp(name: string): Promise<FaultApp> {
  const exported: FaultApp[] = Object.values(await import(join(APPS, name, 'app.ts')));
  const app = exported.find((value) => value?.install && value.cases);
  if (!app) throw new Error(`apps/${name}/app.ts must export a FaultApp.`);
  const mutants = existsSync(mutantsFile(name)) ? await Bun.file(mutantsFile(name)).json() : [];
  return { ...app, name, cases: [...app.cases, ...mutants] };
}

export async function installApp(app: FaultApp): Promise<InstalledApp> {
  const cache = join(CACHE, app.name);
  mkdirSync(cache, { recursive: true });
  await withLock(cache, () => app.install(cache));
  return { ...app, cache };
}

/** Runs `work` while no other run of the benchmark works on `path`. Waits for half an hour at most. */
export async function withLock<Value>(path: string, work: () => Promise<Value>): Promise<Value> {
  const release = await lock(path, {
    realpath: false,
    stale: 60_000,
    retries: { retries: 1800, factor: 1, minTimeout: 1000 },
  });
  try {
    return await work();
  } finally {
    await release();
  }
}
