#!/usr/bin/env bun
import { outdatedBun } from '../src/system/bun-version.ts';

// Checked before the rest is imported, which an older Bun may not even parse.
const problem = outdatedBun();
if (problem) {
  console.error(problem);
  process.exit(2);
}

const { restartWithoutBunfig } = await import('../src/cli/without-bunfig.ts');
restartWithoutBunfig();

const { main } = await import('../src/cli/main.ts');
await main(process.argv.slice(2));
