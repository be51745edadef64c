import { realpathSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import {
  block,
  describeAccounts,
  describeRoutes,
  type Paragraph,
  promptOf,
  whatTheTeamKnows,
} from '../../agent/prompt.ts';
import { listFiles } from '../../agent/repository-tools.ts';
import { describeItem, type Flow } from '../../flows/files/flow.ts';
import type { FixItem } from '../../results/fix.ts';
import { isFlow } from '../../results/labels.ts';
import { ticketBlock } from '../../review/derive-prompt.ts';
import { readText } from '../../system/files.ts';
import { cut, some } from '../../system/text.ts';
import type { FixContext } from '../context.ts';
import { flowsNamed } from '../item-flows.ts';
import type { Baseline } from '../proof/baseline.ts';
import { faultsOf, type Observation, showing } from '../proof/observation.ts';

interface Task {
  item: FixItem;
  baseline: Baseline;
  /** The diff of this try so far. */
  soFar: string;
}

const MOST = { jobs: 3, listed: 15, stack: 1200, log: 3000, diff: 20_000, instructions: 30_000 };

export function fixPrompt(context: FixContext, { item, baseline, soFar }: Task): string {
  const { config, state, app, repository, redactor, ticket } = context;
  const { redact } = redactor;
  const jobs = showing(item, baseline.seen);
  const shown =
    item.kind === 'finding'
      ? jobs.slice(0, MOST.jobs)
      : [...Map.groupBy(jobs, ({ route }) => route).values()].flatMap(([first]) => first ?? []);
  const folder = relative(context.root, realpathSync(config.projectDir));
  const checks = [config.fix.verify].flat();
  return promptOf(
    [
      goalOf(item),
      item.kind === 'issue' && ticket && ticketBlock({ ticket }, redact),
      ...flowsNamed(context, item.routes).map(flowBlock),
      ...shown.map((one) => block('evidence', evidenceOf(item, one))),
      jobs.length > shown.length && `It has to go from all of these: ${some(item.routes, 30)}.`,
      item.routes.some(isFlow) &&
        'The runner replays the recorded steps exactly, so an element needs the role, label or text by which its step looks for it. A recording may stop at the first step that fails, and the rest is recorded once that works. So make all of the flow work, and not only that step.',
      checks.length > 0 && `The project's own checks are: ${checks.map((one) => `\`${one}\``).join(', ')}.`,
      baseline.verifyFailure &&
        `They fail before any change of yours, and have to pass after it.\n${block('output', baseline.verifyFailure)}`,
      config.fix.protect.length > 0 && `The team also protects these files: ${config.fix.protect.join(', ')}.`,
      describeAccounts(app.config),
      describeRoutes(config),
      folder &&
        `The app is in the folder ${folder}. The tools take paths from the root of the repository, and a stack may not.`,
      block('files', listFiles(repository)),
      projectInstructions(context),
      ...whatTheTeamKnows(config, state),
      ...aboutEarlierTries(item, config.fix.maxTries),
      soFar &&
        `You were cut off in this try. These edits of yours are in the files:\n${block('diff', cut(redact(soFar), MOST.diff))}`,
      `${item.kind === 'finding' ? 'Find the cause' : 'See how the app does similar things'}, change the code, call verify, and then finish.`,
    ],
    redact,
  );
}

/** As a list. A long one loses its end. */
export function listed(texts: string[]): string {
  const more = texts.length > MOST.listed ? [`and ${texts.length - MOST.listed} more`] : [];
  return [...texts.slice(0, MOST.listed), ...more].map((text) => `- ${text}`).join('\n');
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

function evidenceOf(item: FixItem, one: Observation): string {
  const { route, label, section, result, log } = one;
  const faults = faultsOf(item, one);
  const others = (result.failures ?? []).filter((failure) => !faults.includes(failure));
  const steps = (result.steps ?? []).filter(({ isCleanUp, status }) => !isCleanUp || status === 'failed');
  const parts = [
    `On ${isFlow(route) ? 'the flow ' : ''}${label}${section ? `, "as": ${JSON.stringify(section)}` : ''}:`,
    ...faults.map(({ check, message, evidence }) =>
      [`${message} (check: ${check})`, evidence && cut(evidence, MOST.stack)].filter(Boolean).join('\n'),
    ),
    (result.httpStatus ?? 0) >= 500 && 'The server has failed. Open the page, and read server_log for the stack.',
    steps.length > 0 && `Its recorded steps:\n${steps.map(({ text, status }) => `- ${text} (${status})`).join('\n')}`,
    others.length > 0 &&
      `It also shows these, which may have the same cause:\n${listed(others.map(({ message }) => message))}`,
    log && `The browser's console and requests:\n${cut(log.trim(), MOST.log)}`,
  ];
  return parts.filter(Boolean).join('\n\n');
}

/** claude is started without the project's settings, so it does not load these by itself. */
function projectInstructions({ root, config }: FixContext): Paragraph {
  const files = [root, config.projectDir].flatMap((dir) => [join(dir, 'CLAUDE.md'), join(dir, '.claude/CLAUDE.md')]);
  const texts = files
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile())
    .map((file) => readText(file).trim());
  const text = cut([...new Set(texts)].join('\n\n'), MOST.instructions);
  const about =
    "The project's CLAUDE.md follows. Keep to its conventions. Where it names a file, as in @AGENTS.md, read that.";
  return text && `${about}\n${block('claude-md', text)}`;
}

function aboutEarlierTries({ tries }: FixItem, maxTries: number): Paragraph[] {
  const last = tries.at(-1);
  if (!last) return [];
  return [
    `This is try ${tries.length + 1} of ${maxTries}. The runner has undone the last one, so none of it is in the files.`,
    last.diff && block('refused-diff', cut(last.diff, MOST.diff)),
    block('why-it-was-refused', listed(last.refusals)),
  ];
}
