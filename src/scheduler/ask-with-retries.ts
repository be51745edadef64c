import type { AgentRun } from '../agent/run-agent.ts';
import { type ClaudeListener, howItEnded, ToolRun, type ToolRunContext, type ToolTask } from '../agent/tool-run.ts';
import { addUsage, NO_USAGE, type Usage } from '../results/job.ts';
import type { Outcome } from '../results/outcome.ts';
import { clockTime, cut, oneLine } from '../system/text.ts';
import { sleepUntil } from '../system/waiting.ts';
import { afterIncident } from './decide-next.ts';
import { RunControl } from './run-control.ts';

export interface AskContext extends ToolRunContext {
  /** What counts towards the budget already. */
  spent?: Usage;
  say(text: string): void;
}

export interface Asked {
  usage: Usage;
  /** Why the task was not done, if it was not. */
  problem?: string;
}

/**
 * Has claude do a task that is no job, by a sweep's rules: an overload or a usage limit is waited out, and the budget,
 * `until`, `stop` and `pause` apply.
 */
export async function askWithRetries(taskFor: () => ToolTask, context: AskContext): Promise<Asked> {
  const { config, signal: interrupt, spent = NO_USAGE, say } = context;
  const sweep = { usage: spent };
  const record = ({ type }: { type: string }): void =>
    say(type === 'paused' ? 'Paused. Go on with: claude-runner resume' : 'Going on.');
  using control = new RunControl({ config, interrupt, sweep, record });
  const earlier: Outcome[] = [];
  let [usage, waitedMs] = [NO_USAGE, 0];
  const listener: ClaudeListener = {
    onStep: ({ kind, text }) => kind === 'calls' && say(`  → ${cut(text, 150)}`),
    onRun(ended) {
      usage = addUsage(usage, ended.transcript.usage ?? NO_USAGE);
      sweep.usage = addUsage(spent, usage);
    },
  };

  try {
    while (true) {
      await control.untilMayStart();
      const task = taskFor();
      const run = await new ToolRun(context).run(task, listener);
      if (task.isDone()) return { usage };
      const { obstacle } = run;
      if (obstacle?.kind !== 'incident') return { usage, problem: problemOf(run) };
      const step = afterIncident(obstacle, { earlier, waitedMs, now: Date.now(), haltAt: control.haltAt }, config);
      if (step.do !== 'wait') return { usage, problem: step.do === 'halt' ? step.detail : obstacle.detail };

      say(`${obstacle.detail} Waiting until ${clockTime(step.until)}.`);
      earlier.push(obstacle);
      waitedMs += step.until - Date.now();
      await sleepUntil(step.until, control.signal);
    }
  } catch (error) {
    if (!control.signal.aborted) throw error;
    return { usage, problem: control.end?.detail ?? 'It was stopped.' };
  }
}

function problemOf(run: AgentRun): string {
  const { obstacle, stderr } = run;
  const problem =
    obstacle?.kind === 'fatal' ? obstacle.detail : `claude ${howItEnded(run)} before it was done. ${stderr}`;
  return cut(oneLine(problem), 500);
}
