import { defineConfig } from './config/define-config.ts';
import type { Config } from './config/resolve.ts';
import type * as Declared from './library.d.ts';
import { classifyFailure } from './results/classify.ts';
import type { SweepResult } from './sweep/run-sweep.ts';
import { outdatedBun } from './system/bun-version.ts';
import type { CompareOptions, Summary, SweepConfig, SweepOptions } from './types.ts';

export type * from './types.ts';
export { classifyFailure, defineConfig, runCompare, runSweep };

// The runs are imported lazily, so that a config file that only uses defineConfig loads quickly.
function runSweep(input: SweepConfig, options: SweepOptions = {}): Promise<Summary> {
  return summaryOfRun(input, async (config) => (await import('./sweep/run-sweep.ts')).runSweep(config, options));
}

function runCompare(input: SweepConfig, options: CompareOptions = {}): Promise<Summary> {
  return summaryOfRun({ ...input, driver: 'direct' }, async (config) =>
    (await import('./compare/run-compare.ts')).runCompare(config, options),
  );
}

async function summaryOfRun(input: SweepConfig, run: (config: Config) => Promise<SweepResult>): Promise<Summary> {
  const problem = outdatedBun();
  if (problem) throw new Error(problem);
  const { resolveConfig } = await import('./config/resolve.ts');
  const { toSummaryJson } = await import('./results/summary-json.ts');
  return toSummaryJson((await run(resolveConfig(input))).summary);
}

({ classifyFailure, defineConfig, runCompare, runSweep }) satisfies typeof Declared;
