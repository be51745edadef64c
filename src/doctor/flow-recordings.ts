import { withheldFromClaude } from '../agent/environment.ts';
import type { Config } from '../config/resolve.ts';
import type { Flow } from '../flows/files/flow.ts';
import { whyNoClaude } from '../flows/policy.ts';
import { FlowStore } from '../state/flow-store.ts';
import { stateFolder } from '../state/folder.ts';
import { plural, shortList } from '../system/text.ts';
import { type Check, fault, fine, risk } from './check.ts';
import { loginOf } from './claude-login.ts';

const TOPIC = 'Flows';
const RECORDING_PROBLEMS = {
  missing: 'No recording',
  outdated: 'Changed since the recording',
  incomplete: 'Partly recorded, because the app failed',
};

/** Reports which flows have a recording, and whether claude is available to record the others. */
export async function checkRecordings(flows: Flow[], config: Config, isClaudeAtFault: boolean): Promise<Check[]> {
  const unrecorded = flows.filter(({ recording }) => !recording);
  const count = `${flows.length - unrecorded.length} of ${plural(flows.length, 'flow')} recorded.`;
  const { obstacle, remedy, warning } = await checkClaude(config);
  const warnings = warning ? [warning] : [];

  if (unrecorded.length === 0) {
    if (!obstacle) return [fine(TOPIC, `${count} claude can repair a flow that breaks.`), ...warnings];
    const text = `${count} A flow that breaks will not be repaired, because ${obstacle}.`;
    return [
      config.flows.useClaude ? risk(TOPIC, `${text} ${remedy} Or set flows.useClaude: false.`) : fine(TOPIC, text),
    ];
  }

  const problems = [...Map.groupBy(unrecorded, (flow) => recordingProblemOf(flow, config))].map(
    ([problem, group]) =>
      `${RECORDING_PROBLEMS[problem]}: ${shortList(
        group.map(({ name }) => name),
        10,
      )}.`,
  );
  const text = [count, ...problems].join(' ');
  if (!obstacle)
    return [
      risk(TOPIC, `${text} The next sweep will ask claude to record them. To do it now: claude-runner record`),
      ...warnings,
    ];
  const verdict = isClaudeAtFault && config.flows.useClaude ? risk : fault;
  return [verdict(TOPIC, `${text} A sweep cannot record them, as ${obstacle}. ${remedy}`)];
}

function recordingProblemOf(
  { name, text, recordingYaml }: Flow,
  { stateDir }: Config,
): keyof typeof RECORDING_PROBLEMS {
  const { incomplete } = new FlowStore(stateFolder(stateDir), name);
  if (text && incomplete?.includes(text.hash)) return 'incomplete';
  return recordingYaml ? 'outdated' : 'missing';
}

/** Checks whether a sweep can use claude for flows. An API key is enough, since flows do not need Claude in Chrome. */
async function checkClaude(config: Config): Promise<{ obstacle?: string; remedy?: string; warning?: Check }> {
  const obstacle = whyNoClaude(config, config.flows);
  if (obstacle) {
    const remedy = config.flows.useClaude
      ? 'Install Claude Code, or set claude.command.'
      : 'Run claude-runner record, and commit the recordings that it writes.';
    return { obstacle, remedy };
  }
  const login = await loginOf(config);
  if ('verdict' in login) return { warning: login };
  if (login.loggedIn) return {};
  const remedy = withheldFromClaude(config) ?? 'Run claude and /login, or set ANTHROPIC_API_KEY.';
  return { obstacle: 'claude is logged out', remedy };
}
