// A program that calls the config's `resetData` function. In its own process, the function can be stopped at its
// deadline and run in a sandbox, and its output can be logged. It must import no package, since a sandbox shows none.
import { rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { provideRunnerModule } from '../config/runner-module.ts';
import type { ResetFunction } from '../config/schema.ts';

/** The program's input, as JSON on stdin. */
export interface ResetCall {
  url: string;
  dir: string;
  configFile: string;
  /** For a sandbox, which hides the user's checkout: the config's text, and the folder that its imports start from. */
  moved?: { source: string; configDir: string };
}

const { url, dir, configFile, moved }: ResetCall = await Bun.stdin.json();
provideRunnerModule();
const { resetData } = await importConfig();
await resetData({ url, dir });
// The function may have left a database connection open, which would keep the process alive.
process.exit(0);

async function importConfig(): Promise<{ resetData: ResetFunction }> {
  if (!moved) return (await import(configFile)).default;
  const file = join(moved.configDir, `.${crypto.randomUUID()}.${basename(configFile)}`);
  writeFileSync(file, moved.source);
  try {
    return (await import(file)).default;
  } finally {
    rmSync(file);
  }
}
