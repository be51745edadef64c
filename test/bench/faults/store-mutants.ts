import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../../src/system/errors.ts';
import type { Case } from './app.ts';
import { type InstalledApp, mutantsFile } from './apps.ts';
import { mutantsOf } from './mutants.ts';
import { copyOf, startVersion } from './version.ts';

const COUNT = Number(process.env.COUNT ?? 20);
const SEED = process.env.SEED ?? '1';

/** Stores the first mutants with which the app starts. `coverageFile` maps files to lines: `{ "a/b.py": [3, 4] }`. */
export async function storeMutants(app: InstalledApp, coverageFile: string): Promise<void> {
  using copy = await copyOf(app);
  const coverage: Record<string, number[]> = await Bun.file(coverageFile).json();
  const files = Object.entries(coverage).map(([file, lines]) => ({
    file,
    lines,
    source: readFileSync(join(copy.dir, file), 'utf8'),
  }));

  const kept: Case[] = [];
  for (const mutant of mutantsOf(files, SEED)) {
    if (kept.length === COUNT) break;
    try {
      await using _started = await startVersion(app, [mutant]);
      kept.push(mutant);
    } catch (error) {
      console.log(
        `  Dropped ${mutant.id}, since the app does not start: ${messageOf(error).trim().split('\n').at(-1)}`,
      );
    }
  }
  await Bun.write(mutantsFile(app.name), `${JSON.stringify(kept, null, 2)}\n`);
  console.log(`  Wrote ${kept.length} mutants to ${mutantsFile(app.name)}`);
}
