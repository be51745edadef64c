// The result of checking the flows. `doctor` does not run them, since a flow changes the app's data.

import type { Config } from '../config/resolve.ts';
import { requireTestData } from '../config/test-data.ts';
import type { Flow } from '../flows/files/flow.ts';
import { FlowFilesError, loadFlows } from '../flows/files/load.ts';
import { secretNamesIn } from '../flows/files/placeholders.ts';
import { teamPolicy } from '../flows/policy.ts';
import { checkFlowSetup } from '../flows/setup.ts';
import { planJobs } from '../planning/jobs.ts';
import { FlowStore } from '../state/flow-store.ts';
import { stateFolder } from '../state/folder.ts';
import { plural, shortList } from '../system/text.ts';
import { asFault, type Check, fault, fine, risk } from './check.ts';
import { checkRecordings } from './flow-recordings.ts';

export interface FlowSurvey {
  checks: Check[];
  /** The flows that a sweep would run. Drafts are left out, and the list is empty if any file has a mistake. */
  flows: Flow[];
  /** Whether a sweep could start the flows. */
  canStart: boolean;
}

const TOPIC = 'Flows';

/** Checks the flow files. `isClaudeAtFault` is true if `doctor` has already reported a problem with claude. */
export async function surveyFlows(config: Config, { isClaudeAtFault = false } = {}): Promise<FlowSurvey> {
  let all: Flow[];
  try {
    all = loadFlows(config);
  } catch (error) {
    return { checks: loadFaults(error), flows: [], canStart: false };
  }

  const [flows, drafts] = [all.filter(({ draft }) => !draft), all.filter(({ draft }) => draft)];
  const draftChecks = drafts.length > 0 ? [checkDrafts(drafts, flows, config)] : [];
  if (flows.length === 0) return { checks: draftChecks, flows, canStart: true };

  const faults = await setupFaults(flows, config);
  const recordings = await checkRecordings(flows, config, isClaudeAtFault);
  const checks = [...faults, ...recordings, ...waitingRepairs(flows, config), ...draftChecks];
  return { checks, flows, canStart: faults.every(({ verdict }) => verdict !== 'fault') };
}

function loadFaults(error: unknown): Check[] {
  if (!(error instanceof FlowFilesError)) return [asFault(TOPIC)(error)];
  return error.mistakes.map((mistake) => fault(TOPIC, mistake));
}

function checkDrafts(drafts: Flow[], others: Flow[], { routes }: Config): Check {
  const text = `${plural(drafts.length, 'draft')}, which a sweep leaves out: ${shortList(drafts.map(({ name }) => name))}.`;
  const hasNothingElse = others.length === 0 && Object.values(routes).flat().length === 0;
  return hasNothingElse
    ? fault(TOPIC, `${text} There is nothing else to sweep. Remove draft: true, or list some routes.`)
    : fine(TOPIC, text);
}

async function setupFaults(flows: Flow[], config: Config): Promise<Check[]> {
  const faultsOf = (check: () => Promise<string[]>): Promise<Check[]> =>
    check().then(
      (warnings) => warnings.map((warning) => risk(TOPIC, warning)),
      (error) => [asFault(TOPIC)(error)],
    );
  // A sweep's own set-up check stops at the first problem. Check `testData` and secrets here first, to list them all.
  const faults = [...(await faultsOf(async () => requireTestData(config, 'A flow') ?? [])), ...unsetSecrets(flows)];
  const jobs = planJobs(config).filter(({ subject }) => subject.kind === 'flow');
  return faults.length > 0 ? faults : faultsOf(() => checkFlowSetup(config, teamPolicy(config), jobs));
}

function unsetSecrets(flows: Flow[]): Check[] {
  const namesIn = ({ text, recording }: Flow): string[] => secretNamesIn([text, recording]);
  const unset = [...new Set(flows.flatMap(namesIn))].filter((name) => !process.env[name]);
  return unset.map((name) => {
    const users = shortList(flows.filter((flow) => namesIn(flow).includes(name)).map((flow) => flow.name));
    return fault(TOPIC, `{env.${name}} is used by ${users}, and ${name} is not set. Set it, or put it in .env.`);
  });
}

function waitingRepairs(flows: Flow[], { stateDir }: Config): Check[] {
  const state = stateFolder(stateDir);
  return flows
    .filter(
      ({ name, recording, recordingYaml = '' }) => recording && new FlowStore(state, name).repairOf(recordingYaml),
    )
    .map(({ name }) =>
      risk(
        TOPIC,
        `A repair of ${name} waits for approval. Read it in the report, and run: claude-runner approve ${name}`,
      ),
    );
}
