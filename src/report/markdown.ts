import type { Summary } from '../results/summary-types.ts';
import { digestOf } from './digest.ts';
import { ICONS, sectionMarkdown } from './markdown-parts.ts';
import { plain } from './markdown-text.ts';
import { reviewMarkdown } from './review-markdown.ts';

export function markdownOf(summary: Summary): string {
  if (summary.review) return reviewMarkdown(summary.review, summary);
  const { appName, state, detail, jobs } = summary;
  const { headline, tone, sections } = digestOf(summary);
  const blocks = [
    `## ${ICONS[tone]} ${plain(appName)}: ${headline}`,
    ...(state === 'finished' ? [] : [`> This sweep is not finished: ${state}. ${plain(detail ?? '')}`.trim()]),
    `| Passed | Failed | Skipped | Pending |\n|--:|--:|--:|--:|\n| ${[jobs.passed, jobs.failed, jobs.skipped, jobs.pending].join(' | ')} |`,
    ...sections.map(sectionMarkdown),
  ];
  return `${blocks.join('\n\n')}\n`;
}
