import type { Config } from '../config/resolve.ts';
import type { Outcome } from '../results/outcome.ts';
import { fatal } from '../results/outcome.ts';
import type { Exit } from '../system/children.ts';
import { cut, oneLine, shortList } from '../system/text.ts';
import type { Transcript } from './transcript.ts';
import { isOnExtraUsage, LIMIT_WORDS, NEEDS_CREDITS, resetTimeIn } from './usage-limit.ts';

const LOG_IN = 'Run claude, and /login with a Claude subscription.';
const ASK_ADMIN = 'If your organization has managed settings for claude, ask its admin to allow this.';

/** The MCP server and tools that claude needs for a task. */
export interface TaskNeeds {
  /** Whether claude uses the Claude in Chrome extension. */
  withChrome?: boolean;
  /** The name of the MCP server that the task requires. */
  neededServer: string;
  /** The tools of `neededServer`, if the runner knows their names. */
  neededTools?: string[];
}

export interface EndedRun {
  transcript: Transcript;
  /** What went wrong with the process, such as `ended with exit code 1`. Undefined if it exited normally. */
  problem?: string;
  /** How the process exited. Undefined if the runner stopped claude because it hung or the run was interrupted. */
  exit?: Exit;
  stderr: string;
}

/** Finds a problem that has nothing to do with the task: a broken set-up, a usage limit or an API outage. */
export function agentObstacle(run: EndedRun, task: TaskNeeds, config: Config): Outcome | undefined {
  return setupFault(run, task) ?? serviceFault(run.transcript) ?? failedStart(run, task, config);
}

function setupFault({ transcript, stderr }: EndedRun, task: TaskNeeds): Outcome | undefined {
  const { lacksServer, init } = transcript;
  if (lacksServer && !task.withChrome) {
    const remedy = task.neededTools ? `Check the proxy. ${ASK_ADMIN}` : 'Check --mcp-config in claude.args.';
    return fatal(`claude has no working MCP server named ${task.neededServer}. ${remedy} ${stderr}`.trim());
  }
  if (lacksServer) {
    const source = init?.apiKeySource ?? 'none';
    const cause =
      source === 'none'
        ? 'it is logged out, has no subscription, or uses a cloud provider'
        : `it uses an API key (${source})`;
    return fatal(`claude started without Claude in Chrome: ${cause}. ${LOG_IN}`);
  }
  const needed = task.neededTools?.map((tool) => `mcp__${task.neededServer}__${tool}`);
  const denied = transcript.deniedTools.filter((tool) => needed?.includes(tool));
  const refused = [...transcript.hiddenTools(task.neededTools), ...denied];
  return refused.length > 0 ? deniedTools(refused) : undefined;
}

export function deniedTools(tools: string[]): Outcome {
  return fatal(`claude was denied the permission to use ${shortList(tools)}. Check claude.args. ${ASK_ADMIN}`);
}

/**
 * Returns a fatal outcome if claude exited before its `init` event, and so before reading its task. Every task would
 * fail.
 */
function failedStart(
  { transcript, problem, exit, stderr }: EndedRun,
  task: TaskNeeds,
  { claude }: Config,
): Outcome | undefined {
  const { init, result, steps } = transcript;
  if (init || steps.length > 0 || !exit || exit.signal) return undefined;
  const words = stderr || (result?.is_error && oneLine(result.result ?? result.errors?.join(' ') ?? ''));
  // If claude printed no reason, do not halt here. The sweep halts anyway after `maxConsecutiveCrashes`.
  const isUnexplained = !words && !/ENOENT|EACCES/.test(exit.description);
  if (isUnexplained && !(problem && task.neededTools)) return undefined;
  const cause = words ? `"${cut(words, 350)}"` : `it ${problem}.`;
  return fatal(`${claude.command} does not start: ${cause} Check its installation, claude.args and managed settings.`);
}

function serviceFault({ limit, apiError, result, steps }: Transcript): Outcome | undefined {
  // Search claude's final text for API errors only if it failed or called no tool. Otherwise it may quote a web page.
  const isFromClaude = result?.is_error || steps.every(({ kind }) => kind === 'says');
  const text = cut(oneLine(apiError?.text ?? (isFromClaude ? (result?.result ?? '') : '')), 300);
  const status = result?.api_error_status ?? 0;

  // With extra usage enabled, claude can report a rejected limit and still finish its task.
  const hasSucceeded = result && !isFromClaude && !apiError;
  if ((limit?.errorCode === 'credits_required' && !hasSucceeded) || NEEDS_CREDITS.test(text)) {
    const cause = text ? `"${text}"` : 'credits_required.';
    return fatal(
      `claude needs usage credits, so waiting would not help: ${cause} Add credits, or change claude.model.`,
    );
  }
  if ((limit?.status === 'rejected' && !isOnExtraUsage(limit) && !hasSucceeded) || LIMIT_WORDS.test(text)) {
    const told = limit?.status === 'rejected' && limit.resetsAt;
    const resetsAt = told ? told * 1000 : resetTimeIn(text, Date.now());
    return { kind: 'incident', cause: 'usage-limit', detail: "The plan's usage limit is reached.", resetsAt };
  }
  if (apiError?.kind === 'authentication_failed' || status === 401)
    return fatal(`claude is logged out (${text}). ${LOG_IN}`);
  if (apiError?.kind === 'billing_error') return fatal(`claude's account has a billing problem: ${text}`);
  if (status === 403 || status === 404) return fatal(`claude was refused: ${text} Check claude.model.`);
  if (/^(rate_limit|server_error|overloaded)/.test(apiError?.kind ?? '') || status === 429 || status >= 500) {
    return { kind: 'incident', cause: 'api-trouble', detail: `Claude is overloaded or out of reach: ${text}` };
  }
  return undefined;
}
