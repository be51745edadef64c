import type { Summary } from '../results/summary-types.ts';
import { digestOf } from './digest.ts';
import { ICONS, joinBlocks, sectionMarkdown, unfinishedNotice } from './markdown-parts.ts';
import { plain } from './markdown-text.ts';
import { reviewMarkdown } from './review-markdown.ts';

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
