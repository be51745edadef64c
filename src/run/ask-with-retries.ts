import type { AgentRun } from '../agent/run-agent.ts';
import { type ClaudeListener, howItEnded, ToolRun, type ToolTask } from '../agent/tool-run.ts';
import type { IncidentCause } from '../results/events.ts';
import { addUsage, NO_USAGE, type Usage } from '../results/job.ts';
import { cut, oneLine } from '../system/text.ts';
import { sleepUntil } from '../system/waiting.ts';
import { waitOrHalt } from './backoff.ts';
import type { Run } from './run.ts';

export interface TaskResult {
  usage: Usage;
  /** Why claude did not complete the task. */
  problem?: string;
  /** The problem would stop any other task too, for example because the budget is spent or claude is logged out. */
  isHalted?: boolean;
}

/**
 * Has claude do a task outside a sweep. An overload or a usage limit is waited out, and the run's budget, `until`, `stop`
 * and `pause` apply. `createTask` is called before each attempt, and `onRun` after it.
 */
export async function askWithRetries(
  run: Run,
  createTask: () => ToolTask | Promise<ToolTask>,
  onRun?: (ended: AgentRun) => void,
): Promise<TaskResult> {
  const { config, control, children, signal, redactor } = run;
  const causes: IncidentCause[] = [];
  let [usage, waitedMs] = [NO_USAGE, 0];
  const listener: ClaudeListener = {
    onStep: ({ kind, text }) => kind === 'calls' && run.say(`  → ${cut(oneLine(text), 150)}`),
    onRun(ended) {
      usage = addUsage(usage, ended.transcript.usage ?? NO_USAGE);
      const warning = control.addUsage(ended.transcript);
      if (warning) run.warn(warning);
      onRun?.(ended);
    },
  };
  const halted = (problem: string): TaskResult => ({ usage, problem, isHalted: true });

  try {
    while (true) {
      await control.untilMayStart();
      const task = await createTask();
      const context = { config, children, signal, redact: redactor.redact, costLeft: control.costLeft };
      const ended = await new ToolRun(context).run(task, listener);
      if (task.isDone()) return { usage };
      const { obstacle, stderr } = ended;
      if (obstacle?.kind === 'fatal') return halted(shortened(obstacle.detail));
      if (obstacle?.kind !== 'incident')
        return { usage, problem: shortened(`claude ${howItEnded(ended, task.limits)} before it was done. ${stderr}`) };

      const { cause, detail } = obstacle;
      causes.push(cause);
      const times = causes.filter((earlier) => earlier === cause).length;
      const step = waitOrHalt(obstacle, { times, waitedMs, now: Date.now(), haltAt: control.haltAt }, config);
      if (step.do === 'halt') return halted(step.detail);
      waitedMs += step.until - Date.now();
      run.announceDelay({ type: 'waiting', cause, detail, until: step.until });
      await sleepUntil(step.until, control.signal);
      run.announceDelay({ type: 'continued' });
    }
  } catch (error) {
    if (!control.signal.aborted) throw error;
    return halted(control.end?.detail ?? 'The run was stopped.');
  }
}

function shortened(problem: string): string {
  return cut(oneLine(problem), 700);
}
