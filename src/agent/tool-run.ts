import { mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { AgentStep } from '../results/events.ts';
import { abortable } from '../system/waiting.ts';
import { type AgentContext, type AgentRun, runAgent } from './run-agent.ts';
import { Refusal, type Tool, type ToolAnswer } from './tool.ts';
import { SERVER_NAME, serveTools } from './tool-server.ts';

export interface ToolTask {
  prompt: string;
  /** These files are concatenated to make the system prompt. */
  systemPromptFiles: string[];
  tools: Tool[];
  /** claude's working directory. The default is a temporary folder with none of the project's files. */
  cwd?: string;
  /** The section of the config whose `maxTurns` and `timeout` apply. The default is `flows`. */
  limits?: Limits;
  /** Whether a tool call has completed the task. */
  isDone(): boolean;
}

type Limits = 'flows' | 'fix';

/** Receives each step that claude takes, and the finished run. `onRun` is called even if the task was interrupted. */
export interface ClaudeListener {
  onStep(step: AgentStep): void;
  onRun(run: AgentRun): void;
}

export type ToolRunContext = Omit<AgentContext, 'observer'>;

/** How long claude may take to exit once the task is done. Only a normal exit reports the exact cost. */
const EXIT_TIMEOUT = 30_000;

/**
 * Flags in `claude.args` that would give claude more tools. They are meant for the claude driver, and are dropped here.
 */
const TOOL_FLAGS =
  /^--(mcp-config|allowed-?tools|tools|chrome|plugin-dir|permission-mode|(allow-)?dangerously-skip-permissions)(=|$)/i;

/** One run of claude that can use only the runner's tools. Tool calls are executed one at a time. */
export class ToolRun {
  /** Aborts once claude has exited. Tools should pass this signal to whatever they wait for. */
  readonly signal: AbortSignal;
  readonly #over = new AbortController();
  #latestCall: Promise<unknown> = Promise.resolve();
  #error?: unknown;

  constructor(private readonly context: ToolRunContext) {
    this.signal = AbortSignal.any([context.signal, this.#over.signal]);
  }

  /** If a tool throws anything but a `Refusal`, claude is stopped and this method rethrows the error. */
  async run(task: ToolTask, listener: ClaudeListener): Promise<AgentRun> {
    await using server = serveTools(
      task.tools.map((one) => ({ ...one, call: (input) => this.#queue(task, one, input) })),
      this.context.config[task.limits ?? 'flows'].timeout,
    );
    const ended = await this.#spawn(task, server.mcpConfig, listener);
    // A finished task counts as a success, even if claude's last turn used up the budget.
    const run = task.isDone() ? { ...ended, obstacle: undefined, isOverBudget: false } : ended;
    listener.onRun(run);
    // Abort and wait for any tool call that is still running, since claude may have died in the middle of one.
    this.#over.abort();
    await this.#latestCall;
    this.context.signal.throwIfAborted();
    if (this.#error) throw this.#error;
    return run;
  }

  #queue(task: ToolTask, tool: Tool, input: unknown): Promise<ToolAnswer> {
    const answer = this.#latestCall.then(() => this.#answer(task, tool, input));
    this.#latestCall = answer.catch(() => {});
    return answer;
  }

  async #answer({ isDone }: ToolTask, { call }: Tool, input: unknown): Promise<ToolAnswer> {
    const over = this.#over;
    if (isDone() || over.signal.aborted) throw new Refusal('This attempt is over. Call no more tools.');
    try {
      // Abortable, because a call into a frozen page would never return.
      const answer = await abortable(Promise.try(call, input), over.signal);
      if (isDone()) setTimeout(() => over.abort(), EXIT_TIMEOUT).unref();
      return answer;
    } catch (error) {
      if (error instanceof Refusal) throw error;
      if (!over.signal.aborted) this.#error = error;
      over.abort();
      throw new Refusal('The runner has to end this attempt. Call no more tools.');
    }
  }

  async #spawn(
    { prompt, systemPromptFiles, tools, cwd, limits = 'flows' }: ToolTask,
    mcpConfig: object,
    observer: ClaudeListener,
  ): Promise<AgentRun> {
    const { claude } = this.context.config;
    const { maxTurns, timeout } = this.context.config[limits];
    // Pass the MCP server's token in a file, because every user of the machine can read a command line.
    using folder = mkdtempDisposableSync(join(tmpdir(), 'claude-runner-tools-'));
    const configFile = join(folder.path, 'mcp.json');
    writeFileSync(configFile, JSON.stringify(mcpConfig));
    const systemPromptFile = join(folder.path, 'system-prompt.md');
    writeFileSync(systemPromptFile, systemPromptFiles.map((file) => readFileSync(file, 'utf8')).join('\n'));
    const task = {
      prompt,
      systemPromptFile,
      cwd: cwd ?? folder.path,
      neededServer: SERVER_NAME,
      neededTools: tools.map(({ name }) => name),
      tools: { builtIn: [], allowed: [`mcp__${SERVER_NAME}`] },
      limits: { turns: maxTurns, timeout, hasSlowTools: true },
      args: [...withoutToolFlags(claude.args), '--mcp-config', configFile],
    };
    return await runAgent(task, { ...this.context, observer, signal: this.signal });
  }
}

/** Describes how a run ended without finishing its task, such as `used up flows.maxTurns`. */
export function howItEnded({ transcript, problem }: AgentRun, limits: Limits = 'flows'): string {
  return transcript.result?.subtype === 'error_max_turns' ? `used up ${limits}.maxTurns` : (problem ?? 'ended');
}

function withoutToolFlags(args: readonly string[]): string[] {
  const flagOf = (index: number): string => args.slice(0, index + 1).findLast((arg) => arg.startsWith('-')) ?? '';
  return args.filter((_, index) => !TOOL_FLAGS.test(flagOf(index)));
}
