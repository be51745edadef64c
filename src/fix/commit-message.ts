import type { FixItem, Patch } from '../results/fix.ts';
import { cut, oneLine, printable, shortList } from '../system/text.ts';

/** The commit message for a verified patch. `items` are what it fixes, and `checks` are the commands that passed. */
export function commitMessage(
  { subject, explanation }: Pick<Patch, 'subject' | 'explanation'>,
  items: FixItem[],
  { checks, flags }: { checks: string[]; flags: string[] },
): string {
  const proved = [
    ...items.map(describe),
    ...checks.map((command) => `This check passes: ${oneLine(command)}`),
    'A sweep of the routes and flows shows no new failure.',
  ];
  const body = [
    explanation && `claude says: ${oneLine(explanation)}`,
    listed('Proved by claude-runner:', proved),
    checks.length === 0 && "None of the project's tests ran, because fix.verify is not set.",
    flags.length > 0 && listed('Check before you merge:', flags),
  ].flatMap((paragraph) => (paragraph ? wrapped(paragraph) : []));
  const message = [cut(oneLine(subject), 100), ...body].join('\n\n');
  return `${withoutCommands(printable(message))}\n`;
}

function describe({ kind, id, title, routes, isDifference }: FixItem): string {
  if (kind === 'flow') return `The flow ${id} passes.`;
  if (kind === 'issue') return `The criteria of issue ${id} are met.`;
  const how = isDifference ? ', in a comparison with the base' : '';
  return `The finding ${id} is gone from ${shortList(routes)}${how}: ${cut(oneLine(title), 200)}`;
}

function listed(heading: string, lines: string[]): string {
  return [heading, ...lines.map((line) => `- ${oneLine(line)}`)].join('\n');
}

function wrapped(text: string): string {
  return Bun.wrapAnsi(text, 72, { hard: false });
}

/** Defuses text that GitHub would act on in a commit message, such as "fixes #12", "@name" and "[skip ci]". */
function withoutCommands(text: string): string {
  return text
    .replace(/\b(close[sd]?|fix(?:e[sd])?|resolve[sd]?)(:?\s+)(?=\S*(#|\/issues\/|GH-)\d)/gi, '$1$2issue ')
    .replace(/(?<![\w`])@[\w/-]+/g, '`$&`')
    .replace(/\[((?:skip|no)\s+(?:ci|actions)|(?:ci|actions)\s+skip)\]/gi, '($1)');
}
