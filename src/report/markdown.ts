import { bySubject } from '../results/by-subject.ts';
import { groupByItem } from '../results/flow-steps.ts';
import type { Criterion, Review } from '../results/review.ts';
import type { Summary } from '../results/summary-types.ts';
import { ICONS, joinBlocks, sectionMarkdown, unfinishedNotice } from './markdown-parts.ts';
import { codeBlock, plain } from './markdown-text.ts';
import { CRITERIA_TITLE } from './review-digest.ts';
import { CRITERION_STATUSES, evidenceOf, statusLabel } from './review-labels.ts';
import { digestOf } from './sweep-digest.ts';

const STEP_MARKS = { passed: '✓', failed: '✗', skipped: '–', 'not-run': '·' } as const;

export function markdownOf(summary: Summary): string {
  if (summary.review) return reviewMarkdown(summary.review, summary);
  const { appName, jobs } = summary;
  const { headline, tone, sections } = digestOf(summary);
  return joinBlocks([
    `## ${ICONS[tone]} ${plain(appName)}: ${headline}`,
    unfinishedNotice('sweep', summary),
    `| Passed | Failed | Skipped | Pending |\n|--:|--:|--:|--:|\n| ${[jobs.passed, jobs.failed, jobs.skipped, jobs.pending].join(' | ')} |`,
    ...sections.map(sectionMarkdown),
  ]);
}

/** `review.md`, which is also what is posted. What matters most comes first, since GitHub may need the end cut off. */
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
      "To replay them, with that folder from the review's machine or its artifact:",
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
