import { defineConfig } from './config/define-config.ts';
import type * as Declared from './library.d.ts';
import { classifyFailure } from './results/classify.ts';
import { outdatedBun } from './system/bun-version.ts';
import type { FlowsConfig, Summary, SweepOptions } from './types.ts';

export type * from './types.ts';
export { classifyFailure, defineConfig, runSweep };

async function runSweep(input: FlowsConfig, options: SweepOptions = {}): Promise<Summary> {
  const problem = outdatedBun();
  if (problem) throw new Error(problem);
  // A config file that only wants defineConfig should not pay for the rest.
  const { resolveConfig } = await import('./config/resolve.ts');
  const sweep = await import('./sweep/run-sweep.ts');
  return (await sweep.runSweep(resolveConfig(input), options)).summary;
}

({ classifyFailure, defineConfig, runSweep }) satisfies typeof Declared;
