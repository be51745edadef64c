import { join } from 'node:path';
import type { AgentRun } from '../../agent/run-agent.ts';
import { type ClaudeListener, howItEnded, ToolRun } from '../../agent/tool-run.ts';
import { recordingTools } from '../browser-tools/tools.ts';
import type { FlowContext } from '../context.ts';
import { cleanUpLeftovers } from '../replay/replay.ts';
import type { Start } from './prompts.ts';
import { type Assignment, type Ending, Recorder } from './recorder.ts';

/** `unfinished`: claude stopped without a successful call of `finish` or `give_up`. */
export type ClaudeResult = Ending | { kind: 'unfinished'; reason: string; run: AgentRun };

/** Has claude work on a flow through the runner's tools, until a recording is accepted or claude stops. */
export async function askClaude(
  context: FlowContext,
  assignment: Assignment,
  promptFor: (start: Start) => string,
  listener: ClaudeListener,
): Promise<ClaudeResult> {
  const claude = new ToolRun(context);
  await using recorder = await Recorder.open({ ...context, signal: claude.signal }, assignment);
  const task = {
    prompt: promptFor({ page: await recorder.look(), kept: recorder.keptSteps }),
    systemPromptFiles: [join(import.meta.dir, 'system-prompt.md')],
    tools: recordingTools(recorder),
    isDone: () => recorder.ending !== undefined,
  };
  const run = await claude.run(task, listener);

  const { ending, cleanUp = context.flow.recording, refusal } = recorder;
  if (cleanUp && ending?.kind !== 'proved') await cleanUpLeftovers(context, cleanUp);
  const reason = `claude ${howItEnded(run)} with no recording that the runner accepts. ${refusal ?? run.stderr}`.trim();
  return ending ?? { kind: 'unfinished', reason, run };
}
