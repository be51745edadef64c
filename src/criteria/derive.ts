// Has claude derive acceptance criteria from a ticket and a diff. claude can add criteria, but not edit or remove any.

import { join } from 'node:path';
import { z } from 'zod';
import { diffTool, visibleFiles } from '../agent/diff.ts';
import type { Repository } from '../agent/repository.ts';
import { repositoryTools } from '../agent/repository-tools.ts';
import type { AgentRun } from '../agent/run-agent.ts';
import { Refusal, type Tool, tool } from '../agent/tool.ts';
import type { ToolTask } from '../agent/tool-run.ts';
import {
  flowNameSchema,
  HOW_TO_WRITE_FLOWS,
  mistakeInRole,
  mistakeInWrittenFlow,
  writtenFlowSchema,
} from '../flows/files/written-flow.ts';
import { type CriteriaPolicy, suspicionsDir, whyNoClaude } from '../flows/policy.ts';
import { NO_USAGE } from '../results/job.ts';
import { askWithRetries, type TaskResult } from '../run/ask-with-retries.ts';
import type { Run } from '../run/run.ts';
import { readLastReview, updateLastReview } from '../state/last-review.ts';
import { withoutSecrets } from '../system/redactor.ts';
import { type CriteriaSource, type DeriveTask, derivePrompt } from './derive-prompt.ts';
import { readCriteria, removeQuestion, writeCriterion, writeQuestion } from './folder.ts';

const MAX_CRITERIA = 12;
const MAX_SUSPICIONS = 4;
export const MAX_SCREENS = 6;

const sentence = z.string().trim().min(1).max(600);
const derivedSchema = z.object({
  criteria: z.array(writtenFlowSchema).max(MAX_CRITERIA),
  questions: z
    .array(z.strictObject({ name: flowNameSchema, title: sentence, question: sentence }))
    .max(MAX_CRITERIA)
    .default([]),
  notTested: z.array(sentence).max(MAX_CRITERIA).default([]).describe('Details of promises that no flow can observe.'),
  withdrawnQuestions: z.array(z.string()).default([]).describe('Open questions that the ticket no longer raises.'),
  screens: z
    .array(z.strictObject({ route: z.string().startsWith('/').max(500), as: z.string().optional() }))
    .max(MAX_SCREENS)
    .default([])
    .describe('The pages whose look the diff changes.'),
});
/** The further fields of a review, which has a diff and a base. A fix has neither. */
const ofDiffSchema = z.object({
  promisesNewBehaviour: z
    .boolean()
    .default(true)
    .describe('False only if the app is meant to behave exactly as before, as after a refactoring.'),
  suspicions: z
    .array(writtenFlowSchema)
    .max(MAX_SUSPICIONS)
    .default([])
    .describe('Flows that pass without the change, and would fail if it has the bug that you suspect.'),
});
type Derived = z.output<typeof derivedSchema> & Partial<z.output<typeof ofDiffSchema>>;

export interface DeriveContext {
  run: Run;
  repository: Repository;
  /** Says which folder the criteria are written to. */
  policy: CriteriaPolicy;
  source: CriteriaSource;
}

/** Has claude write criteria. Does nothing if neither the code nor the ticket has changed since the last time. */
export async function deriveCriteria(context: DeriveContext, onRun?: (ended: AgentRun) => void): Promise<TaskResult> {
  const { run, repository, policy, source } = context;
  const { hashes, diff } = source;
  const { redact } = run.redactor;
  const { derived } = readLastReview(policy.storeDir);
  if (derived?.code === hashes.code && derived.ticket === hashes.ticket) return { usage: NO_USAGE };
  const noClaude = whyNoClaude(run.config, policy);
  if (noClaude) return { usage: NO_USAGE, problem: `Install Claude Code, or give --criteria: ${noClaude}.` };

  const files = diff?.files ?? [];
  const since = derived && (derived.code === hashes.code ? [] : await diff?.filesSince(derived.commit));
  const task: DeriveTask = {
    existing: readCriteria(run.config, policy),
    // Merging the base branch brings in files that are not part of the change.
    newFiles: since && visibleFiles(since, repository).filter(({ path }) => files.some((own) => own.path === path)),
    // If part of the ticket could not be read, its hash differs although nobody has edited it.
    isTicketNew: derived?.ticket !== hashes.ticket && !source.isTicketIncomplete,
  };
  run.begin(`claude derives ${derived ? 'further ' : ''}criteria from ${source.name}.`);
  let isDone = false;
  const finish = finishTool(context, task, () => (isDone = true));
  const toolTask: ToolTask = {
    prompt: derivePrompt(run, source, task),
    systemPromptFiles: [join(import.meta.dir, 'derive-prompt.md'), HOW_TO_WRITE_FLOWS],
    tools: [...repositoryTools(repository, redact), diffTool(files, redact), finish],
    isDone: () => isDone,
  };
  return askWithRetries(run, () => toolTask, onRun);
}

function finishTool(context: DeriveContext, task: DeriveTask, onDone: () => void): Tool {
  return tool(
    'finish',
    'Hands over the new criteria. It takes all of them, or none.',
    { ...derivedSchema.shape, ...(context.source.diff && ofDiffSchema.shape) } as typeof derivedSchema.shape,
    (answer) => {
      const mistakes = mistakesIn(answer, context, task);
      if (mistakes.length > 0) throw new Refusal(`Not accepted. Send all of it again.\n${mistakes.join('\n')}`);
      save(withoutSecrets(answer, context.run.redactor.redact), context, task);
      onDone();
      return 'Accepted. You are done. Call no more tools.';
    },
  );
}

function mistakesIn(
  answer: Derived,
  { run: { config } }: DeriveContext,
  { existing, isTicketNew }: DeriveTask,
): string[] {
  const { criteria, suspicions = [], questions, withdrawnQuestions, screens } = answer;
  const flows = [...criteria, ...suspicions];
  const names = [...flows, ...questions].map(({ name }) => name);
  const mistakeInName = (name: string, index: number): string | undefined => {
    const earlier = existing.find((one) => one.name.toLowerCase() === name);
    if (earlier?.flow) return 'That criterion exists, and stays as it is. Leave it out.';
    if (earlier && suspicions.some((one) => one.name === name)) return 'An open question has that name.';
    if (earlier && !isTicketNew) return 'That question stays open, since the ticket has not changed. Leave it out.';
    return names.indexOf(name) === index ? undefined : 'That name is used twice.';
  };
  const mayWithdraw = (name: string): boolean => isTicketNew && existing.some((one) => one.name === name && !one.flow);
  const mistakes = [
    ...names.map((name, index) => [name, mistakeInName(name, index)]),
    ...flows.map((flow) => [flow.name, mistakeInWrittenFlow(flow, config)]),
    ...withdrawnQuestions.map((name) => [
      name,
      !mayWithdraw(name) && 'Only an open question can be withdrawn, and only after the ticket has changed.',
    ]),
    ...screens.map(({ route, as }) => [route, mistakeInRole(as, config)]),
  ];
  return mistakes.flatMap(([name, mistake]) => (mistake ? `${name}: ${mistake}` : []));
}

function save(answer: Derived, { policy, source }: DeriveContext, { isTicketNew }: DeriveTask): void {
  const { criteria, suspicions = [], questions, notTested, withdrawnQuestions, screens } = answer;
  const { dir, storeDir } = policy;
  for (const name of withdrawnQuestions) removeQuestion(dir, name);
  for (const flow of criteria) writeCriterion(dir, flow);
  for (const flow of suspicions) writeCriterion(suspicionsDir(dir), flow);
  for (const question of questions) writeQuestion(dir, question);
  const last = readLastReview(storeDir);
  updateLastReview(storeDir, {
    notTested: [...new Set([...(last.notTested ?? []), ...notTested])],
    // New commits cannot take back what an unchanged ticket promises.
    promisesNewBehaviour: (!isTicketNew && last.promisesNewBehaviour) || answer.promisesNewBehaviour,
    derived: { commit: source.commit, ...source.hashes },
    screens: [...screens, ...last.screens].slice(0, 2 * MAX_SCREENS),
  });
}
