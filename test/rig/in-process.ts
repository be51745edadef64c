// Sweeps in the test's own process, which saves the second of CPU that each start of the CLI costs.

import { resolveConfig } from '../../src/config/resolve.ts';
import { toSummaryJson } from '../../src/results/summary-json.ts';
import { runSweep } from '../../src/sweep/run-sweep.ts';
import { QUICKEST_CHROME } from './browsers.ts';
import { Project } from './project.ts';

const QUICK = { driver: 'direct', delayBetweenRoutes: 0, delayAfterCrash: 0, delayAuthRetry: 0 };

/** With `openDriver`, no browser is started. `sweep` resolves to the content of `summary.json`. */
export function inProcessProject(settings: object, openDriver?: (kind, context) => object) {
  const project = new Project();
  function configWith(more = {}) {
    const { chrome, devServer = false, ...rest } = { ...settings, ...more };
    // The variable lets the project find a server that a sweep has left running.
    const marked = devServer && { ...devServer, env: { ...devServer.env, TEST_PROJECT: project.dir } };
    const written = { ...QUICK, ...rest, devServer: marked, chrome: { executable: QUICKEST_CHROME, ...chrome } };
    return resolveConfig(written, { configFile: project.path('runner.config.ts') });
  }
  return Object.assign(project, {
    configWith,
    sweep: async (request = {}, more = {}) =>
      toSummaryJson((await runSweep(configWith(more), { openDriver, ...request })).summary),
    causes: () => project.summary.incidents.map(({ cause }) => cause),
  });
}
