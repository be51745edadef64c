import { configOfCriteria } from '../config/resolve.ts';
import { loadFlows } from '../flows/files/load.ts';
import { checkFlowSetup, FlowDriver } from '../flows/flow-driver.ts';
import type { JobKind } from './job-kinds.ts';

/** Each acceptance criterion of a review. It is a flow, from a folder of its own. */
export const criterionJobs: JobKind = {
  name: 'criterion',
  configOf: configOfCriteria,
  subjectsOf: (config) =>
    (config.criteria ? loadFlows(config) : []).map(({ name, as = '', lock }) => ({ name, section: as, lock })),
  checkSetup: checkFlowSetup,
  openDriver(context) {
    const { state, config } = context;
    return new FlowDriver({ ...context, state: { ...state, flows: config.criteria?.storeDir ?? state.flows } });
  },
};
