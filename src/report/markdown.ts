import { bySubject } from '../results/by-subject.ts';
import { groupByItem } from '../results/flow-steps.ts';
import type { Criterion, Review } from '../results/review.ts';
import type { Summary } from '../results/summary-types.ts';
import { APPROVE_LABEL, type DigestLine, type DigestSection, type Tone } from './digest.ts';
import { codeBlock, plain } from './markdown-text.ts';
import { CRITERIA_TITLE } from './review-digest.ts';
import { CRITERION_STATUSES, evidenceOf, statusLabel } from './review-labels.ts';
import { digestOf } from './sweep-digest.ts';

export const ICONS: Record<Tone, string> = { bad: '❌', warn: '⚠️', good: '✅', plain: '▫️' };
const STEP_MARKS = { passed: '✓', failed: '✗', skipped: '–', 'not-run': '·' } as const;

export function markdownOf(summary: Summary): string {
  if (summary.review) return reviewMarkdown(summary.review, summary);
  const { appName, jobs, base } = summary;
  const { headline, tone, sections } = digestOf(summary);
  return joinBlocks([
    `## ${ICONS[tone]} ${plain(appName)}: ${base ? plain(headline) : headline}`,
    unfinishedNotice(base ? 'comparison' : 'sweep', summary),
    `| Passed | Failed | Skipped | Pending |\n|--:|--:|--:|--:|\n| ${[jobs.passed, jobs.failed, jobs.skipped, jobs.pending].join(' | ')} |`,
    ...sections.map(sectionMarkdown),
  ]);
}

/** The text of `review.md` and of the GitHub review. Key facts come first, since a long body is truncated. */
function reviewMarkdown(review: Review, summary: Summary): string {
  const { headline, tone, sections } = digestOf(summary);
  const steps = review.criteria.flatMap((criterion) => stepsOf(criterion, summary));
  const blocks = [
    `## ${ICONS[tone]} ${headline}`,
    `**${plain(review.change.title)}**`,
    unfinishedNotice('review', summary),
    review.criteria.length > 0 && `### ${CRITERIA_TITLE}\n\n${review.criteria.map(criterionItem).join('\n')}`,
    ...sections.filter(({ title }) => title !== CRITERIA_TITLE).map(sectionMarkdown),
    steps.length > 0 && '<details><summary>The steps of each criterion</summary>',
    steps.length > 0 && [
      codeBlock(steps.join('\n\n')),
      "To replay the criteria, copy the folder named below from the review's machine or CI artifact, and run:",
      codeBlock(review.command),
      '</details>',
    ],
  ];
  return joinBlocks(blocks.flat());
}

function criterionItem(criterion: Criterion): string {
  const icon = ICONS[CRITERION_STATUSES[criterion.status].tone];
  const details = [evidenceOf(criterion), ...criterion.remarks].map((text) => `\n  - ${plain(text)}`);
  return `- ${icon} **${plain(criterion.title)}** (${statusLabel(criterion)})${details.join('')}`;
}

function stepsOf({ title, route = '' }: Criterion, summary: Summary): string[] {
  const lines = groupByItem(bySubject(summary).get(route)?.worst?.steps ?? []).flatMap(({ item, steps }) => [
    ...(item ? [`  ${item}`] : []),
    ...steps.map(({ status, text }) => `     ${STEP_MARKS[status]} ${text}`),
  ]);
  return lines.length > 0 ? [[title, ...lines].join('\n')] : [];
}

/** Joins Markdown blocks with blank lines, skipping the empty ones. */
export function joinBlocks(blocks: (string | false | undefined)[]): string {
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

export function unfinishedNotice(
  noun: string,
  { state, detail = '' }: { state: string; detail?: string },
): string | undefined {
  return state === 'finished' ? undefined : `> This ${noun} is not finished: ${state}. ${plain(detail)}`.trim();
}

export function sectionMarkdown({ title, lines }: DigestSection): string {
  return `### ${title}\n\n${lines.map(listItem).join('\n')}`;
}

function listItem(line: DigestLine): string {
  if (typeof line === 'string') return `- ${plain(line)}`;
  const { text, details = [], approve } = line;
  return [`- ${plain(text)}`, ...details.map(plain), ...(approve ? [`${APPROVE_LABEL} \`${approve}\``] : [])].join(
    '\n  - ',
  );
}
