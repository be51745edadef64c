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
import { askWithRetries } from '../../run/ask-with-retries.ts';
import { ArtifactStore, newToken } from '../../state/artifacts.ts';
import { oneLine, shortList } from '../../system/text.ts';
import { type FixContext, Halt } from '../context.ts';
import { flowsNamed } from '../item-flows.ts';
import { checkQuickly } from '../proof/check-patch.ts';
import { type Baseline, undoPatch } from '../proof/without-patch.ts';
import { appTools } from './app-tools.ts';
import { editTools } from './edit-tools.ts';
import { fixPrompt, listed } from './prompt.ts';

/** The result of asking claude for a patch: the git tree hash of the edited files, and claude's explanation. */
export interface Proposal {
  tree: string;
  subject?: string;
  explanation?: string;
  /** Why claude gave up, if it did. */
  gaveUp?: string;
  /** Why claude stopped, if it called neither `finish` nor `give_up`. */
  problem?: string;
  transcript?: Attachment;
}

type Conclusion = Pick<Proposal, 'subject' | 'explanation' | 'gaveUp'>;

const text = (maxLength: number): z.ZodString => z.string().trim().min(1).max(maxLength);

/**
 * Has claude write one patch. `onFinish` gets the patch as soon as claude calls its `finish` tool, since claude can
 * take a while to exit. Throws a `Halt` if claude is unavailable.
 */
export async function askForPatch(
  context: FixContext,
  item: FixItem,
  baseline: Baseline,
  onFinish: (proposal: Proposal) => Promise<unknown>,
): Promise<Proposal> {
  const { run, app, repository, record } = context;
  const { state, control, children, redactor, signal } = run;
  const { redact } = redactor;
  await using viewer = new Viewer(driverContextOfCopy(app, children, redactor), signal);
  let conclusion: Conclusion | undefined;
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
  // claude can exit in the middle of a tool call, so wait for that call to end before taking a snapshot of the files.
  const finalTree = async (): Promise<string> => {
    await latestCall.catch(() => {});
    signal.throwIfAborted();
    return snapshot(context);
  };
  const end = async (given: Conclusion): Promise<void> => {
    conclusion = given;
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
    // After a usage limit, claude continues from the edits that it had made.
    const editsSoFar = await app.worktree.diff(record.fix.head, await finalTree());
    await repository.refresh();
    const systemPromptFiles = [join(import.meta.dir, 'prompt.md')];
    const prompt = await fixPrompt(context, { item, baseline, editsSoFar });
    // claude must not start in the copy of the app, because it runs git in its working folder, outside the sandbox.
    return {
      prompt,
      systemPromptFiles,
      tools,
      cwd: app.state.dir,
      limits: 'fix',
      isDone: () => conclusion !== undefined,
    };
  };
  const onRun = (ended: AgentRun): void => {
    record.addCost(item, ended.transcript.usage);
    [transcript] = new ArtifactStore(state).attach(newToken(), 'transcript', 'jsonl', ended.transcript.lines);
  };

  await undoPatch(context);
  const { problem, isHalted } = await askWithRetries(run, taskFor, onRun);
  const tree = await finalTree();
  if (isHalted) control.signal.throwIfAborted();
  if (isHalted) throw new Halt(problem);
  return { ...conclusion, problem, transcript, tree };
}

async function snapshot({ app }: FixContext): Promise<string> {
  await app.stop();
  return app.worktree.snapshot();
}

function verifyTool(context: FixContext, item: FixItem, baseline: Baseline): Tool {
  const description =
    "Asks the runner to check your edits so far: the protected files, the project's own checks, and the pages or flows of this task. This can take a few minutes.";
  return tool('verify', description, {}, async () => {
    const problems = await checkQuickly(context, { item, baseline, tree: await snapshot(context) });
    if (problems.length > 0) return context.run.redactor.redact(`Not yet.\n${listed(problems)}`);
    const passed = [
      flowsNamed(context, item.routes).length > 0 && !item.isDifference
        ? 'the steps that are recorded so far pass'
        : `the finding is gone from ${shortList(item.routes)}`,
      'no new error or missing part was found there',
      ...[context.config.fix.verify].flat().map((command) => `\`${command}\` passes`),
    ];
    return `Nothing is wrong so far: ${passed.join(', ')}. The rest of the app is swept after finish.`;
  });
}

function endingTools(end: (conclusion: Conclusion) => Promise<void>, redact: (text: string) => string): Tool[] {
  const done = async (conclusion: Conclusion): Promise<string> => {
    await end(conclusion);
    return 'The runner has received your answer. Call no more tools.';
  };
  return [
    tool(
      'finish',
      'Hands the patch over to the runner, which proves it and then commits or undoes it.',
      {
        subject: text(72).describe('The first line of the commit message, in the imperative.'),
        explanation: text(1500).describe('The cause, and how the patch removes it, in two or three sentences.'),
      },
      ({ subject, explanation }) => done({ subject: oneLine(redact(subject)), explanation: redact(explanation) }),
    ),
    tool(
      'give_up',
      'Ends the work on this task without a patch. You will not be asked again.',
      { reason: text(1500).describe('What you found, and what a person would have to do.') },
      ({ reason }) => done({ gaveUp: oneLine(redact(reason)) }),
    ),
  ];
}
