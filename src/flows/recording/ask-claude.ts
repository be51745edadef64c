import { join } from 'node:path';
import type { AgentRun } from '../../agent/run-agent.ts';
import { type ClaudeListener, howItEnded, ToolRun } from '../../agent/tool-run.ts';
import { recordingTools } from '../browser-tools/tools.ts';
import type { FlowContext } from '../context.ts';
import { cleanUpLeftovers } from '../replay/replay.ts';
import type { StartingPoint } from './prompts.ts';
import { FlowRecorder, type RecordingResult, type RecordingTask } from './recorder.ts';

/** `unfinished`: claude stopped without a successful call of `finish` or `give_up`. */
export type ClaudeResult = RecordingResult | { kind: 'unfinished'; reason: string; run: AgentRun };

/** Has claude work on a flow through the runner's tools, until a recording is accepted or claude stops. */
export async function askClaude(
  context: FlowContext,
  task: RecordingTask,
  promptFor: (start: StartingPoint) => string,
  listener: ClaudeListener,
): Promise<ClaudeResult> {
  const claude = new ToolRun(context);
  await using recorder = await FlowRecorder.open({ ...context, signal: claude.signal }, task);
  const toolTask = {
    prompt: promptFor({ page: await recorder.look(), kept: recorder.keptSteps }),
    systemPromptFiles: [join(import.meta.dir, 'system-prompt.md')],
    tools: recordingTools(recorder),
    isDone: () => recorder.result !== undefined,
  };
  const run = await claude.run(toolTask, listener);

  const { result, cleanUp = context.flow.recording, refusal } = recorder;
  if (cleanUp && result?.kind !== 'proved') await cleanUpLeftovers(context, cleanUp);
  const reason = `claude ${howItEnded(run)} with no recording that the runner accepts. ${refusal ?? run.stderr}`.trim();
  return result ?? { kind: 'unfinished', reason, run };
}
