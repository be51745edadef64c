import { defineConfig } from './config/define-config.ts';
import type * as Declared from './library.d.ts';
import { classifyFailure } from './results/classify.ts';
import { outdatedBun } from './system/bun-version.ts';
import type { Summary, SweepConfig, SweepOptions } from './types.ts';

export type * from './types.ts';
export { classifyFailure, defineConfig, runSweep };

async function runSweep(input: SweepConfig, options: SweepOptions = {}): Promise<Summary> {
  const problem = outdatedBun();
  if (problem) throw new Error(problem);
  // Imported lazily, so that a config file that only uses defineConfig loads quickly.
  const { resolveConfig } = await import('./config/resolve.ts');
  const sweep = await import('./sweep/run-sweep.ts');
  const { toSummaryJson } = await import('./results/summary-json.ts');
  const { summary } = await sweep.runSweep(resolveConfig(input), options);
  return toSummaryJson(summary);
}

({ classifyFailure, defineConfig, runSweep }) satisfies typeof Declared;
