import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { freePort } from '../detection/apps/server.ts';
import type { Case } from './app.ts';
import type { InstalledApp } from './apps.ts';

/** A running copy of an app. Disposing of it stops the app and deletes the copy. */
export interface Version extends AsyncDisposable {
  origin: string;
  resetCommand: string;
  reset(): Promise<void>;
}

/** Starts a copy of the app with the edits of `cases`. With no cases, it is the healthy app. */
export async function startVersion(app: InstalledApp, cases: Case[] = []): Promise<Version> {
  await using stack = new AsyncDisposableStack();
  const { dir } = stack.use(await copyOf(app));
  for (const one of cases) applyEdits(dir, one);
  const port = freePort();
  const { resetCommand } = stack.use(await app.start(app.cache, dir, port));
  const owned = stack.move();
  return {
    origin: `http://127.0.0.1:${port}`,
    resetCommand,
    async reset() {
      await execa('sh', ['-c', resetCommand], { cwd: dir, timeout: 120_000 });
    },
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
}

export async function copyOf(app: InstalledApp): Promise<Disposable & { dir: string }> {
  using stack = new DisposableStack();
  const dir = mkdtempSync(join(tmpdir(), `faults-${app.name}-`));
  stack.defer(() => rmSync(dir, { recursive: true, force: true, maxRetries: 3 }));
  await app.copy(app.cache, dir);
  const owned = stack.move();
  return { dir, [Symbol.dispose]: () => owned.dispose() };
}

function applyEdits(dir: string, { id, edits }: Case): void {
  for (const { file, find, replace } of edits) {
    const path = join(dir, file);
    const parts = readFileSync(path, 'utf8').split(find);
    if (parts.length !== 2) {
      throw new Error(
        `${id}: ${JSON.stringify(find)} occurs ${parts.length - 1} times in ${file}; it must occur once.`,
      );
    }
    // The copy's file may be a link to the installed one, which has to stay as it is.
    const { mode } = statSync(path);
    rmSync(path);
    writeFileSync(path, parts.join(replace), { mode });
  }
}
