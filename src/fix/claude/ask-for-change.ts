import { join } from 'node:path';
import { z } from 'zod';
import { repositoryTools } from '../../agent/repository-tools.ts';
import type { AgentRun } from '../../agent/run-agent.ts';
import { type Tool, tool } from '../../agent/tool.ts';
import type { ToolTask } from '../../agent/tool-run.ts';
import { driverContextOfCopy } from '../../drivers/driver-context.ts';
import { Viewer } from '../../flows/viewing/viewer.ts';
import type { FixItem } from '../../results/fix.ts';
import type { Attachment } from '../../results/job.ts';
import { isFlow } from '../../results/labels.ts';
import { askWithRetries } from '../../run/ask-with-retries.ts';
import { newToken } from '../../scheduler/worker.ts';
import { ArtifactStore } from '../../state/artifacts.ts';
import { oneLine, some } from '../../system/text.ts';
import { type FixContext, Halt } from '../context.ts';
import type { Baseline } from '../proof/baseline.ts';
import { undoTry } from '../proof/baseline.ts';
import { checkQuickly } from '../proof/round.ts';
import { appTools } from './app-tools.ts';
import { editTools } from './edit-tools.ts';
import { fixPrompt, listed } from './prompt.ts';

/** What one run of claude has left in the worktree, and what it says about that. */
export interface Proposal {
  tree: string;
  subject?: string;
  explanation?: string;
  /** Why it gave up, if it did. */
  gaveUp?: string;
  /** How it ended, if that was with neither `finish` nor `give_up`. */
  problem?: string;
  transcript?: Attachment;
}

type Answer = Pick<Proposal, 'subject' | 'explanation' | 'gaveUp'>;

const words = (most: number): z.ZodString => z.string().trim().min(1).max(most);

/**
 * Has claude make one try. `onFinish` gets it as soon as it is handed over, since claude can take a while to exit. Throws a
 * `Halt` if claude cannot be asked.
 */
export async function askForChange(
  context: FixContext,
  item: FixItem,
  baseline: Baseline,
  onFinish: (proposal: Proposal) => Promise<unknown>,
): Promise<Proposal> {
  const { state, app, worktree, repository, record, control, children, redactor, signal } = context;
  const { redact } = redactor;
  await using viewer = new Viewer(driverContextOfCopy(app, children, redactor), signal);
  let answer: Answer | undefined;
  let transcript: Attachment | undefined;
  let latestCall: Promise<unknown> = Promise.resolve();
  const tracked = (given: Tool): Tool => ({
    ...given,
    call(input) {
      const call = Promise.try(given.call, input);
      latestCall = call;
      return call;
    },
  });
  // claude may end in the middle of a call, which must not go on beside what follows.
  const settled = async (): Promise<string> => {
    await latestCall.catch(() => {});
    signal.throwIfAborted();
    return snapshot(context);
  };
  const end = async (given: Answer): Promise<void> => {
    answer = given;
    if (!given.gaveUp) await onFinish({ ...given, tree: await snapshot(context) });
  };
  const tools = [
    ...repositoryTools(repository, redact),
    ...editTools(context),
    ...appTools(context, viewer),
    verifyTool(context, item, baseline),
    ...endingTools(end, redact),
  ].map(tracked);
  const taskFor = async (): Promise<ToolTask> => {
    // After a usage limit, claude goes on from the edits that it had made.
    const soFar = await worktree.diff(record.fix.head, await settled());
    await repository.refresh();
    const systemPromptFiles = [join(import.meta.dir, 'prompt.md')];
    const prompt = fixPrompt(context, { item, baseline, soFar });
    // Not in the worktree: claude runs git in its folder, outside the sandbox.
    return { prompt, systemPromptFiles, tools, cwd: app.state.dir, limits: 'fix', isDone: () => answer !== undefined };
  };
  const onRun = (run: AgentRun): void => {
    record.addCost(item, run.transcript.usage);
    [transcript] = new ArtifactStore(state).attach(newToken(), 'transcript', 'jsonl', run.transcript.lines);
  };

  await undoTry(context);
  const { problem, isHalted } = await askWithRetries(context.run, taskFor, onRun);
  const tree = await settled();
  if (isHalted) control.signal.throwIfAborted();
  if (isHalted) throw new Halt(problem);
  return { ...answer, problem, transcript, tree };
}

async function snapshot({ app, worktree }: FixContext): Promise<string> {
  await app.stop();
  return worktree.snapshot();
}

function verifyTool(context: FixContext, item: FixItem, baseline: Baseline): Tool {
  const description =
    "Has the runner check the worktree as it is now: the protected files, the project's own checks, and the pages or flows of this task. It can take some minutes.";
  return tool('verify', description, {}, async () => {
    const problems = await checkQuickly(context, { item, baseline, tree: await snapshot(context) });
    if (problems.length > 0) return context.redactor.redact(`Not yet.\n${listed(problems)}`);
    const passed = [
      item.routes.some(isFlow)
        ? 'the steps that are recorded so far pass'
        : `the finding is gone from ${some(item.routes)}`,
      'nothing there is new or lost',
      ...[context.config.fix.verify].flat().map((command) => `\`${command}\` passes`),
    ];
    return `Nothing is wrong so far: ${passed.join(', ')}. The rest of the app is swept after finish.`;
  });
}

function endingTools(end: (answer: Answer) => Promise<void>, redact: (text: string) => string): Tool[] {
  const done = async (answer: Answer): Promise<string> => {
    await end(answer);
    return 'The runner takes it from here. Call no more tools.';
  };
  return [
    tool(
      'finish',
      'Hands the change over to the runner, which proves it and then commits or undoes it.',
      {
        subject: words(72).describe('The first line of the commit message, in the imperative.'),
        explanation: words(1500).describe('The cause, and how the change removes it, in two or three sentences.'),
      },
      ({ subject, explanation }) => done({ subject: oneLine(redact(subject)), explanation: redact(explanation) }),
    ),
    tool(
      'give_up',
      'Ends the work on this task with no change. There is no further try.',
      { reason: words(1500).describe('What you found, and what a person would have to do.') },
      ({ reason }) => done({ gaveUp: oneLine(redact(reason)) }),
    ),
  ];
}
