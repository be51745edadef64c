import { withheldFromClaude } from '../agent/environment.ts';
import type { Config } from '../config/resolve.ts';
import type { Flow } from '../flows/files/flow.ts';
import { whyNoClaude } from '../flows/policy.ts';
import { FlowStore } from '../state/flow-store.ts';
import { stateFolder } from '../state/folder.ts';
import { plural, some } from '../system/text.ts';
import { type Check, fault, fine, risk } from './check.ts';
import { loginOf } from './claude-login.ts';

const TOPIC = 'Flows';
const LACKS = {
  missing: 'No recording',
  outdated: 'Changed since the recording',
  incomplete: 'Recorded only as far as a fault of the app',
};

/** Which flows have a recording, and whether claude can make the others. `config` is the one that flows see. */
export async function checkRecordings(flows: Flow[], config: Config, isClaudeAtFault: boolean): Promise<Check[]> {
  const due = flows.filter(({ recording }) => !recording);
  const count = `${flows.length - due.length} of ${plural(flows.length, 'flow')} recorded.`;
  const { obstacle, remedy, doubt } = await checkClaude(config);
  const doubts = doubt ? [doubt] : [];

  if (due.length === 0) {
    if (!obstacle) return [fine(TOPIC, `${count} claude can repair one that breaks.`), ...doubts];
    const text = `${count} One that breaks is not repaired: ${obstacle}.`;
    return [
      config.flows.useClaude ? risk(TOPIC, `${text} ${remedy} Or set flows.useClaude: false.`) : fine(TOPIC, text),
    ];
  }

  const lacks = [...Map.groupBy(due, (flow) => lackOf(flow, config))].map(
    ([lack, group]) =>
      `${LACKS[lack]}: ${some(
        group.map(({ name }) => name),
        10,
      )}.`,
  );
  const text = [count, ...lacks].join(' ');
  if (!obstacle)
    return [risk(TOPIC, `${text} A sweep has claude record them. To do it now: claude-runner record`), ...doubts];
  const verdict = isClaudeAtFault && config.flows.useClaude ? risk : fault;
  return [verdict(TOPIC, `${text} A sweep cannot record them, as ${obstacle}. ${remedy}`)];
}

function lackOf({ name, text, recordingYaml }: Flow, { stateDir }: Config): keyof typeof LACKS {
  const { incomplete } = new FlowStore(stateFolder(stateDir), name);
  if (text && incomplete?.includes(text.hash)) return 'incomplete';
  return recordingYaml ? 'outdated' : 'missing';
}

/** What keeps a sweep from using claude for flows. An API key will do, since they need no Claude in Chrome. */
async function checkClaude(config: Config): Promise<{ obstacle?: string; remedy?: string; doubt?: Check }> {
  const obstacle = whyNoClaude(config, config.flows);
  if (obstacle) {
    const remedy = config.flows.useClaude
      ? 'Install Claude Code, or set claude.command.'
      : 'Run claude-runner record, and commit what it writes.';
    return { obstacle, remedy };
  }
  const login = await loginOf(config);
  if ('verdict' in login) return { doubt: login };
  if (login.loggedIn) return {};
  const remedy = withheldFromClaude(config) ?? 'Run claude and /login, or set ANTHROPIC_API_KEY.';
  return { obstacle: 'claude is logged out', remedy };
}
