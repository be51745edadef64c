import { realpathSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import {
  block,
  describeAccounts,
  describeInbox,
  describeRoutes,
  type Paragraph,
  promptOf,
  whatTheTeamKnows,
} from '../../agent/prompt.ts';
import { listFiles } from '../../agent/repository-tools.ts';
import { ticketBlock } from '../../criteria/ticket.ts';
import { describeItem, type Flow } from '../../flows/files/flow.ts';
import type { FixItem } from '../../results/fix.ts';
import { hasSteps } from '../../results/subject.ts';
import { readText } from '../../system/files.ts';
import { cut, shortList } from '../../system/text.ts';
import type { FixContext } from '../context.ts';
import { flowsNamed } from '../item-flows.ts';
import { type CopyObservation, faultsOf, jobsShowing } from '../proof/observation.ts';
import type { Baseline } from '../proof/without-patch.ts';
import { aboutDifference } from './difference-prompt.ts';

interface PromptInput {
  item: FixItem;
  baseline: Baseline;
  /** The diff of the edits that claude made before it was interrupted. */
  editsSoFar: string;
}

const LIMITS = { jobs: 3, listed: 15, stack: 1200, log: 3000, diff: 20_000, instructions: 30_000 };

export async function fixPrompt(context: FixContext, { item, baseline, editsSoFar }: PromptInput): Promise<string> {
  const { run, config, app, repository, ticket } = context;
  const { redact } = run.redactor;
  const flows = flowsNamed(context, item.routes);
  const jobs = jobsShowing(item, baseline.seen);
  const shown =
    item.kind === 'finding'
      ? jobs.slice(0, LIMITS.jobs)
      : [...Map.groupBy(jobs, ({ name }) => name).values()].flatMap(([first]) => first ?? []);
  const folder = relative(context.root, realpathSync(config.projectDir));
  const checks = [config.fix.verify].flat();
  return promptOf(
    [
      goalOf(item),
      item.kind === 'issue' && ticket && ticketBlock(ticket, redact),
      ...flows.map(flowBlock),
      ...(item.isDifference && baseline.compared ? await aboutDifference(context, item, baseline.compared) : []),
      ...shown.map((one) => block('evidence', evidenceOf(item, one))),
      jobs.length > shown.length && `The fault must be gone from all of these: ${shortList(item.routes, 30)}.`,
      flows.length > 0 &&
        'The runner replays the recorded steps exactly, so each element must have the role, label or text that its step looks for. A recording may stop at the first step that fails. The remaining steps are recorded once that step works, so make the whole flow work, not only that step.',
      checks.length > 0 && `The project's own checks are: ${checks.map((one) => `\`${one}\``).join(', ')}.`,
      baseline.verifyFailure &&
        `These checks fail without your patch, and must pass with it.\n${block('output', baseline.verifyFailure)}`,
      config.fix.protect.length > 0 && `The team also protects these files: ${config.fix.protect.join(', ')}.`,
      describeAccounts(app.config),
      describeInbox(app.config),
      describeRoutes(config),
      folder &&
        `The app is in the folder ${folder}. The tools take paths from the root of the repository, but the paths in a stack trace may start elsewhere.`,
      block('files', listFiles(repository)),
      projectInstructions(context),
      ...whatTheTeamKnows(config, run.state),
      ...aboutLastPatch(item, config.fix.maxTries),
      editsSoFar &&
        `You were interrupted while you worked on this patch. Your edits so far are still in the files:\n${block('diff', cut(redact(editsSoFar), LIMITS.diff))}`,
      `${item.kind === 'finding' ? 'Find the cause' : 'See how the app does similar things'}, change the code, call verify, and then finish.`,
    ],
    redact,
  );
}

/** A Markdown list, cut off if it is long. */
export function listed(texts: string[]): string {
  const more = texts.length > LIMITS.listed ? [`and ${texts.length - LIMITS.listed} more`] : [];
  return [...texts.slice(0, LIMITS.listed), ...more].map((text) => `- ${text}`).join('\n');
}

function goalOf({ kind, id, title }: FixItem): string {
  if (kind === 'flow')
    return `Change the app so that the flow ${JSON.stringify(id)} passes. What it describes may not exist yet.`;
  if (kind === 'issue') return `Change the app so that it does what issue ${id} asks for. Each flow below has to pass.`;
  return `Fix the finding ${id}. The runner has just seen it twice in your copy.\n${block('finding', cut(title, 200))}`;
}

function flowBlock({ name, text, as, start }: Flow): Paragraph {
  const settings = [name, as && `as ${JSON.stringify(as)}`, start && `from ${start}`].filter(Boolean).join(', ');
  return (
    text &&
    block('flow', [settings, text.title, text.notes, ...text.items.map(describeItem)].filter(Boolean).join('\n'))
  );
}

function evidenceOf(item: FixItem, observation: CopyObservation): string {
  const { job, label, result, log } = observation;
  const faults = faultsOf(item, observation);
  const others = observation.faults.filter((fault) => !faults.includes(fault));
  const steps = (result.steps ?? []).filter(({ isCleanUp, status }) => !isCleanUp || status === 'failed');
  const parts = [
    `On ${hasSteps(job.subject) ? 'the flow ' : ''}${label}${job.role ? `, "as": ${JSON.stringify(job.section)}` : ''}:`,
    ...faults.map(({ check, message, evidence }) =>
      [`${message} (check: ${check})`, evidence && cut(evidence, LIMITS.stack)].filter(Boolean).join('\n'),
    ),
    (result.httpStatus ?? 0) >= 500 && 'The server has failed. Open the page, and read server_log for the stack.',
    steps.length > 0 && `The recorded steps:\n${steps.map(({ text, status }) => `- ${text} (${status})`).join('\n')}`,
    others.length > 0 &&
      `These errors show there too, and may have the same cause:\n${listed(others.map(({ message }) => message))}`,
    log && `The browser's console and requests:\n${cut(log.trim(), LIMITS.log)}`,
  ];
  return parts.filter(Boolean).join('\n\n');
}

/** The project's CLAUDE.md for the prompt. claude runs without project settings, so it does not load the file. */
function projectInstructions({ root, config }: FixContext): Paragraph {
  const files = [root, config.projectDir].flatMap((dir) => [join(dir, 'CLAUDE.md'), join(dir, '.claude/CLAUDE.md')]);
  const texts = files
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile())
    .map((file) => readText(file).trim());
  const text = cut([...new Set(texts)].join('\n\n'), LIMITS.instructions);
  const about =
    "The project's CLAUDE.md follows. Follow its conventions. If it refers to another file, as in @AGENTS.md, read that file too.";
  return text && `${about}\n${block('claude-md', text)}`;
}

function aboutLastPatch({ tries }: FixItem, maxTries: number): Paragraph[] {
  const last = tries.at(-1);
  if (!last) return [];
  return [
    `This is patch ${tries.length + 1} of at most ${maxTries}. The runner refused the previous patch and undid it, so none of its edits are in the files.`,
    last.diff && block('refused-diff', cut(last.diff, LIMITS.diff)),
    block('why-it-was-refused', listed(last.refusals)),
  ];
}
