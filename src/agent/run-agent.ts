import { createInterface } from 'node:readline';
import type { Config } from '../config/resolve.ts';
import type { Outcome } from '../results/outcome.ts';
import type { Children } from '../system/children.ts';
import type { Redact } from '../system/redactor.ts';
import { duration, oneLine } from '../system/text.ts';
import { abortable, within } from '../system/waiting.ts';
import { claudeEnv } from './environment.ts';
import { agentObstacle } from './obstacles.ts';
import { parseClaudeEvent } from './stream.ts';
import type { AgentObserver } from './transcript.ts';
import { Transcript } from './transcript.ts';

export interface AgentTask {
  prompt: string;
  systemPromptFile: string;
  cwd: string;
  /** Whether it works through Claude in Chrome. */
  withChrome?: boolean;
  /** The MCP server without which it can do nothing. */
  neededServer: string;
  tools: { builtIn: string[]; allowed: string[]; denied?: string[] };
  /** With `hasSlowTools`, one call may take as long as the whole task. */
  limits: { turns: number; timeout: number; hasSlowTools?: boolean };
  /** Further flags. */
  args?: readonly string[];
}

export interface AgentContext {
  config: Config;
  children: Children;
  redact: Redact;
  observer: AgentObserver;
  signal: AbortSignal;
}

export interface AgentRun {
  transcript: Transcript;
  /** How the process went wrong, such as `ended with exit code 1`; undefined if it ended well. */
  problem?: string;
  stderr: string;
  /** What stood in its way that is no fault of the task, such as a usage limit. */
  obstacle?: Outcome;
}

/** How long claude may linger after its result, and its pipes after it. */
const LINGER = 2000;

/** Runs claude once. Whatever it has started is gone when this returns. */
export async function runAgent(task: AgentTask, context: AgentContext): Promise<AgentRun> {
  const transcript = new Transcript(task.neededServer, context.observer, context.redact);
  const run = { transcript, ...(await spawnClaude(task, transcript, context)) };
  return { ...run, obstacle: agentObstacle(run, task, context.config) };
}

async function spawnClaude(
  task: AgentTask,
  transcript: Transcript,
  { config, children, redact, signal }: AgentContext,
): Promise<Pick<AgentRun, 'problem' | 'stderr'>> {
  const env = claudeEnv(config, task.withChrome ?? false);
  if (task.limits.hasSlowTools) env.MCP_TOOL_TIMEOUT = `${task.limits.timeout}`;
  const options = { cwd: task.cwd, env, input: task.prompt };
  await using child = await children.spawn(config.claude.command, commandLine(task, config), options);

  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-20_000)));
  const enough = Promise.withResolvers<{ code: number; description?: string }>();
  const lines = createInterface({ input: child.stdout });
  const drained = new Promise((resolve) => lines.once('close', resolve));
  lines.on('line', (line) => {
    const event = parseClaudeEvent(line);
    if (event) transcript.add(event);
    if (transcript.lacksServer) enough.resolve({ code: 0 });
    if (event?.type === 'result') setTimeout(enough.resolve, LINGER, { code: 0 }).unref();
  });

  try {
    const { timeout } = task.limits;
    const exit = await abortable(within(timeout, Promise.race([child.exited, enough.promise])), signal);
    if (exit?.description) await within(LINGER, drained);
    const problem = exit ? `ended with ${exit.description}` : `hung, and was ended after ${duration(timeout)}`;
    return { problem: exit?.code === 0 ? undefined : problem, stderr: oneLine(redact(stderr).slice(-2000)) };
  } catch (error) {
    // The transcript still holds what the run has cost.
    if (signal.aborted) return { problem: 'was interrupted', stderr: '' };
    throw error;
  } finally {
    lines.close();
  }
}

// None of the user's or the project's own settings, hooks or MCP servers are loaded.
function commandLine({ withChrome, tools, limits, systemPromptFile, args = [] }: AgentTask, config: Config): string[] {
  const flags = {
    '--output-format': 'stream-json',
    '--model': config.claude.model,
    '--permission-mode': 'dontAsk',
    '--tools': tools.builtIn.join(','),
    '--allowedTools': tools.allowed.join(','),
    ...(tools.denied && { '--disallowedTools': tools.denied.join(',') }),
    '--setting-sources': '',
    '--max-turns': `${limits.turns}`,
    '--append-system-prompt-file': systemPromptFile,
  };
  const switches = ['--strict-mcp-config', '--disable-slash-commands', '--no-session-persistence'];
  return [
    '-p',
    ...(withChrome ? ['--chrome'] : []),
    '--verbose',
    ...Object.entries(flags).flat(),
    ...switches,
    ...args,
  ];
}
