import type { Config } from '../config/resolve.ts';
import type { Outcome } from '../results/outcome.ts';
import { fatal } from '../results/outcome.ts';
import { cut, oneLine } from '../system/text.ts';
import type { AgentRun, AgentTask } from './run-agent.ts';
import type { Transcript } from './transcript.ts';
import { LIMIT_WORDS, resetTimeIn } from './usage-limit.ts';

const LOG_IN = 'Run claude, and /login with a Claude subscription.';

type Run = Omit<AgentRun, 'obstacle'>;

/** What stood in claude's way that is no fault of its task. */
export function agentObstacle(run: Run, task: AgentTask, config: Config): Outcome | undefined {
  return setupFault(run, task, config) ?? serviceFault(run.transcript);
}

function setupFault({ transcript, problem, stderr }: Run, task: AgentTask, config: Config): Outcome | undefined {
  const { lacksServer, init } = transcript;
  if (lacksServer && !task.withChrome) {
    return fatal(`claude has no working MCP server named ${task.neededServer}. Check --mcp-config in claude.args.`);
  }
  if (lacksServer) {
    const source = init?.apiKeySource ?? 'none';
    const cause = source === 'none' ? 'it is logged out, or has no subscription' : `it uses an API key (${source})`;
    return fatal(`claude started without Claude in Chrome: ${cause}. ${LOG_IN}`);
  }
  if (!init && problem && /unknown option|invalid mcp config|ENOENT|EACCES/i.test(stderr + problem)) {
    return fatal(
      `${config.claude.command} does not start: ${stderr || problem}. Run claude update, and check claude.args.`,
    );
  }
  return undefined;
}

function serviceFault({ limit, apiError, result, steps }: Transcript): Outcome | undefined {
  // Before any tool has been called, the model cannot be quoting a page.
  const isOwnWords = result?.is_error || steps.every(({ kind }) => kind === 'says');
  const text = cut(oneLine(apiError?.text ?? (isOwnWords ? (result?.result ?? '') : '')), 300);
  const status = result?.api_error_status ?? 0;

  // With extra usage, a run goes on past a rejected limit and ends well.
  const hasEndedWell = result && !isOwnWords && !apiError;
  if ((limit?.status === 'rejected' && !hasEndedWell) || LIMIT_WORDS.test(text)) {
    const told = limit?.status === 'rejected' && limit.resetsAt;
    const resetsAt = told ? told * 1000 : resetTimeIn(text, Date.now());
    return { kind: 'incident', cause: 'usage-limit', detail: "The plan's usage limit is reached.", resetsAt };
  }
  if (apiError?.kind === 'authentication_failed' || status === 401)
    return fatal(`claude is logged out (${text}). ${LOG_IN}`);
  if (apiError?.kind === 'billing_error') return fatal(`claude's account cannot pay: ${text}`);
  if (status === 403 || status === 404) return fatal(`claude was refused: ${text} Check claude.model.`);
  if (/^(rate_limit|server_error|overloaded)/.test(apiError?.kind ?? '') || status === 429 || status >= 500) {
    return { kind: 'incident', cause: 'api-trouble', detail: `Claude is overloaded or out of reach: ${text}` };
  }
  return undefined;
}
