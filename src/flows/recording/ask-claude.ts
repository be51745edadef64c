import { mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type AgentRun, runAgent } from '../../agent/run-agent.ts';
import type { AgentStep } from '../../results/events.ts';
import { isBug, messageOf } from '../../system/errors.ts';
import { abortable } from '../../system/waiting.ts';
import type { FlowContext } from '../context.ts';
import { cleanUpLeftovers } from '../replay/replay.ts';
import type { Start } from './prompts.ts';
import { Refusal } from './read-step.ts';
import { type Assignment, type Ending, Recorder } from './recorder.ts';
import { type RunTool, SERVER_NAME, serveTools } from './tool-server.ts';

/** Hears what claude does, and gets its run even if the attempt is then interrupted. */
export interface ClaudeListener {
  onStep(step: AgentStep): void;
  onRun(run: AgentRun): void;
}

/** `unfinished`: claude ended with no verdict, for this `reason`. */
export type ClaudeResult = Ending | { kind: 'unfinished'; reason: string; run: AgentRun };

/** How long claude gets to end by itself, and so to say what it has cost. */
const TO_END = 30_000;
/** They would give claude further tools. The claude driver may well need them. */
const TOOL_FLAGS =
  /^--(mcp-config|allowed-?tools|tools|chrome|plugin-dir|permission-mode|(allow-)?dangerously-skip-permissions)(=|$)/i;

/** Has claude work on a flow through the runner's tools, until it is proved or claude ends. */
export async function askClaude(
  context: FlowContext,
  assignment: Assignment,
  promptFor: (start: Start) => string,
  listener: ClaudeListener,
): Promise<ClaudeResult> {
  const over = new AbortController();
  const signal = AbortSignal.any([context.signal, over.signal]);
  await using recorder = await Recorder.open({ ...context, signal }, assignment);
  const prompt = promptFor({ page: await recorder.look(), kept: recorder.keptSteps });
  const calls = new Calls(recorder, over);
  await using server = serveTools(recorder, calls.run);

  const run = await spawn(context, prompt, server.mcpConfig, listener, signal);
  listener.onRun(run);
  // claude may have died in the middle of a proof.
  over.abort();
  await calls.latest;
  context.signal.throwIfAborted();
  if (calls.error) throw calls.error;

  const { ending, cleanUp = context.flow.recording, refusal } = recorder;
  if (cleanUp && ending?.kind !== 'proved') await cleanUpLeftovers(context, cleanUp);
  const how =
    run.transcript.result?.subtype === 'error_max_turns' ? 'used up flows.maxTurns' : (run.problem ?? 'ended');
  const reason = [`claude ${how} with no recording that the runner accepts.`, refusal ?? run.stderr].join(' ').trim();
  return ending ?? { kind: 'unfinished', reason, run };
}

/** Runs claude's calls one after another. Trouble that is not claude's ends it, and is kept for the caller. */
class Calls {
  latest: Promise<unknown> = Promise.resolve();
  error?: unknown;

  constructor(
    private readonly recorder: Recorder,
    private readonly over: AbortController,
  ) {}

  readonly run: RunTool = (call) => {
    const answer = this.latest.then(() => this.#answer(call));
    this.latest = answer.catch(() => {});
    return answer;
  };

  async #answer(call: () => Promise<string> | string): Promise<string> {
    const { recorder, over } = this;
    if (recorder.ending || over.signal.aborted) throw new Refusal('This attempt is over. Call no more tools.');
    try {
      // A call into a page that hangs never ends by itself.
      const answer = await abortable(Promise.try(call), over.signal);
      if (recorder.ending) setTimeout(() => over.abort(), TO_END).unref();
      return answer;
    } catch (error) {
      if (error instanceof Refusal) throw error;
      if (!isBug(error) && /context was destroyed|frame was detached/i.test(messageOf(error)))
        throw new Refusal('The page changed just then. Call look.');
      if (!over.signal.aborted) this.error = error;
      over.abort();
      throw new Refusal('The runner has to end this attempt. Call no more tools.');
    }
  }
}

async function spawn(
  context: FlowContext,
  prompt: string,
  mcpConfig: object,
  observer: ClaudeListener,
  signal: AbortSignal,
): Promise<AgentRun> {
  const { claude, flows } = context.config;
  // In a file, the token is not on a command line that every user of the machine can read.
  using folder = mkdtempDisposableSync(join(tmpdir(), 'claude-runner-record-'));
  const configFile = join(folder.path, 'mcp.json');
  writeFileSync(configFile, JSON.stringify(mcpConfig));
  const task = {
    prompt,
    systemPromptFile: join(import.meta.dir, 'system-prompt.md'),
    cwd: folder.path,
    neededServer: SERVER_NAME,
    tools: { builtIn: [], allowed: [`mcp__${SERVER_NAME}`] },
    limits: { turns: flows.maxTurns, timeout: flows.timeout, hasSlowTools: true },
    args: [...withoutToolFlags(claude.args), '--mcp-config', configFile],
  };
  return await runAgent(task, { ...context, observer, signal });
}

function withoutToolFlags(args: readonly string[]): string[] {
  const flagOf = (index: number): string => args.slice(0, index + 1).findLast((arg) => arg.startsWith('-')) ?? '';
  return args.filter((_, index) => !TOOL_FLAGS.test(flagOf(index)));
}
