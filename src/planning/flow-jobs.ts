import { flowNameOf } from '../config/flow-files.ts';
import { suggest } from '../config/problems.ts';
import { configOfFlows } from '../config/resolve.ts';
import { loadFlows } from '../flows/files/load.ts';
import { checkFlowSetup, FlowDriver } from '../flows/flow-driver.ts';
import { SetupError } from '../system/errors.ts';
import type { JobKind } from './job-kinds.ts';

/** Each flow of `flows.dir`, replayed in a browser of the runner's own. A draft is one only when it is named. */
export const flowJobs: JobKind = {
  name: 'flow',
  configOf: configOfFlows,
  subjectsOf(config, typed) {
    const flows = loadFlows(config);
    const [names, named] = [flows.map(({ name }) => name), typed.map(flowNameOf)];
    const unknown = named.find((name) => !names.includes(name));
    if (unknown !== undefined) {
      const hint = names.length > 0 ? suggest(unknown, names) : `${config.flows.dir} holds no .flow.md or .flow.yaml.`;
      throw new SetupError(`There is no flow ${unknown}. ${hint}`);
    }
    return flows
      .filter(({ name, draft }) => !draft || named.includes(name))
      .map(({ name, as = '', lock }) => ({ name, section: as, lock }));
  },
  checkSetup: checkFlowSetup,
  openDriver: (context) => new FlowDriver(context),
};
