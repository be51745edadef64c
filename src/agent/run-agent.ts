import { createInterface } from 'node:readline';
import type { Config } from '../config/resolve.ts';
import { fatal, type Outcome } from '../results/outcome.ts';
import type { Children, Exit } from '../system/children.ts';
import { type Redact, withoutSecrets } from '../system/redactor.ts';
import { duration, oneLine } from '../system/text.ts';
import { abortable, within } from '../system/waiting.ts';
import { type Allowance, Bill } from './budget.ts';
import { type Launch, prepareLaunch } from './launch.ts';
import { agentObstacle, type EndedRun, type TaskNeeds } from './obstacles.ts';
import { parseClaudeEvent } from './stream.ts';
import type { AgentObserver } from './transcript.ts';
import { Transcript } from './transcript.ts';

export interface AgentTask extends TaskNeeds {
  prompt: string;
  systemPromptFile: string;
  cwd: string;
  tools: { builtIn: string[]; allowed: string[]; denied?: string[] };
  /** Limits for the run. With `hasSlowTools`, a single tool call may take up to the whole `timeout`. */
  limits: { turns: number; timeout: number; hasSlowTools?: boolean };
  /** Extra command-line arguments for claude. */
  args?: readonly string[];
}

export interface AgentContext {
  config: Config;
  children: Children;
  redact: Redact;
  observer: AgentObserver;
  signal: AbortSignal;
  /** The dollars that remain of `budget.maxCostUsd`, if that is set. */
  costLeft?: number;
}

export interface AgentRun extends EndedRun {
  /** A problem that has nothing to do with the task, such as a usage limit or an expired login. */
  obstacle?: Outcome;
  /** The run was stopped, or never started, because the budget is spent. */
  isOverBudget?: boolean;
}

interface Spawn {
  task: AgentTask;
  transcript: Transcript;
  args: string[];
  env: Launch['env'];
  /** Whether to stop claude now, because continuing would only waste money. */
  mustEnd(): boolean;
}

/** How long to wait for claude to exit after its result, and for its pipes to close after it exits. */
const LINGER = 2000;
/** The `Exit` that is reported when the runner stops claude on purpose, so that the stop does not count as a crash. */
const NOT_AWAITED: Exit = { code: 0, description: 'exit code 0' };

/** Runs claude once, unless the budget is spent. All its processes have exited by the time this returns. */
export async function runAgent(task: AgentTask, context: AgentContext): Promise<AgentRun> {
  const { config, children, costLeft } = context;
  using launch = prepareLaunch(config, task.withChrome ?? false, task.args ?? [], task.cwd);
  const redact = (text: string): string => context.redact(launch.redact(text));
  const transcript = new Transcript(task.neededServer, context.observer, redact);
  const bill = Bill.of(children);
  const left = bill.allowance(costLeft, launch.isBilled);
  // If claude.args sets a lower --max-budget-usd, reaching it fails only this task, and does not halt the run.
  const allowance = left && left.usd < launch.maxCostUsd ? left : undefined;
  if (allowance && allowance.usd <= 0) return overBudget({ transcript, stderr: '' }, allowance);

  // claude enforces --max-budget-usd itself. But billing can also begin in mid-run, as with extra usage, and then the
  // runner has to watch the cost.
  const exceeded = (): Allowance | undefined => {
    if (allowance) return transcript.result?.subtype === 'error_max_budget_usd' ? allowance : undefined;
    const late = bill.allowance(costLeft, transcript.isBilled);
    return late && !transcript.result && (transcript.usage?.costUsd ?? 0) >= late.usd ? late : undefined;
  };
  const mustEnd = (): boolean =>
    transcript.lacksServer || transcript.hiddenTools(task.neededTools).length > 0 || (!allowance && !!exceeded());
  const args = commandLine(task, config, launch, allowance);
  const run = {
    transcript,
    ...(await spawnClaude({ task, transcript, args, env: launch.env, mustEnd }, { ...context, redact })),
  };
  const spent = exceeded();
  bill.add(transcript, launch.isBilled);
  return spent
    ? overBudget(run, spent)
    : { ...run, obstacle: withoutSecrets(agentObstacle(run, task, config), launch.redact) };
}

function overBudget(run: AgentRun, { whenSpent }: Allowance): AgentRun {
  return { ...run, obstacle: fatal(whenSpent), isOverBudget: true };
}

async function spawnClaude(
  { task, transcript, args, env, mustEnd }: Spawn,
  { config, children, redact, signal }: AgentContext,
): Promise<Omit<EndedRun, 'transcript'>> {
  const slowTools = task.limits.hasSlowTools && { MCP_TOOL_TIMEOUT: `${task.limits.timeout}` };
  const options = { cwd: task.cwd, env: { ...env, ...slowTools }, input: task.prompt };
  await using child = await children.spawn(config.claude.command, args, options);

  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-20_000)));
  // Resolves when the runner should stop claude instead of waiting for it to exit.
  const enough = Promise.withResolvers<Exit>();
  const lines = createInterface({ input: child.stdout });
  const drained = new Promise((resolve) => lines.once('close', resolve));
  lines.on('line', (line) => {
    const event = parseClaudeEvent(line);
    if (event) transcript.add(event);
    // Treat plain-text lines before the `init` event as stderr, since claude prints some start-up errors that way.
    else if (!transcript.init && !line.startsWith('{')) stderr = `${stderr}\n${line}`.slice(-20_000);
    if (mustEnd()) enough.resolve(NOT_AWAITED);
    if (event?.type === 'result') setTimeout(enough.resolve, LINGER, NOT_AWAITED).unref();
  });

  try {
    const { timeout } = task.limits;
    const exit = await abortable(within(timeout, Promise.race([child.exited, enough.promise])), signal);
    if (exit && exit !== NOT_AWAITED) await within(LINGER, drained);
    const problem = exit ? `ended with ${exit.description}` : `hung, and was stopped after ${duration(timeout)}`;
    return { exit, problem: exit?.code === 0 ? undefined : problem, stderr: oneLine(redact(stderr).slice(-2000)) };
  } catch (error) {
    // Return instead of throwing, so that the caller can still record the cost from the transcript.
    if (signal.aborted) return { problem: 'was interrupted', stderr: '' };
    throw error;
  } finally {
    lines.close();
  }
}

// Builds claude's arguments. They turn off the user's and the project's own hooks, tools and MCP servers.
function commandLine(task: AgentTask, config: Config, { settingsFlag, args }: Launch, allowance?: Allowance): string[] {
  const { withChrome, tools, limits, systemPromptFile } = task;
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
    ...settingsFlag,
    ...switches,
    ...args,
    ...(allowance ? ['--max-budget-usd', `${Math.max(0.0001, Number(allowance.usd.toFixed(4)))}`] : []),
  ];
}
