import { Browsers } from '../../src/browser/browsers.ts';
import { resolveConfig } from '../../src/config/resolve.ts';
import { newDriverContext } from '../../src/drivers/driver-context.ts';
import type { FlowContext } from '../../src/flows/context.ts';
import { teamPolicy } from '../../src/flows/policy.ts';
import { FlowStore } from '../../src/state/flow-store.ts';
import { stateFolder } from '../../src/state/folder.ts';
import { Children } from '../../src/system/children.ts';
import { QUICKEST_CHROME } from './browsers.ts';
import { Project } from './project.ts';

/** One browser, in which a test replays and proves flows in its own process. */
export function flowBrowser(appUrl: string) {
  const project = new Project();
  const written = {
    appUrl,
    driver: 'direct',
    settle: 0,
    routes: { main: ['/'] },
    chrome: { executable: QUICKEST_CHROME },
  };
  const config = resolveConfig(written, { configFile: project.path('runner.config.ts') });
  const driver = newDriverContext(config, stateFolder(config.stateDir), new Children());
  const browsers = new Browsers(driver);
  return {
    contextOf: (name: string): FlowContext => ({
      ...driver,
      ...{ browsers, role: driver.sessions.roleOf(''), target: {}, hasFreshSession: true },
      flow: { name, recordingFile: project.path(`${name}.flow.yaml`) },
      policy: teamPolicy(config),
      store: new FlowStore(driver.state, name),
      signal: new AbortController().signal,
    }),
    async [Symbol.asyncDispose]() {
      await browsers[Symbol.asyncDispose]();
      await project[Symbol.asyncDispose]();
    },
  };
}
