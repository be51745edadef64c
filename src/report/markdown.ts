import type { Summary } from '../results/summary-types.ts';
import { APPROVE_LABEL, type DigestLine, digestOf, type Tone } from './digest.ts';
import { plain } from './markdown-text.ts';

const ICONS: Record<Tone, string> = { bad: '❌', warn: '⚠️', good: '✅', plain: '▫️' };

export function markdownOf(summary: Summary): string {
  const { appName, state, detail, jobs } = summary;
  const { headline, tone, sections } = digestOf(summary);
  const blocks = [
    `## ${ICONS[tone]} ${plain(appName)}: ${headline}`,
    ...(state === 'finished' ? [] : [`> This sweep is not finished: ${state}. ${plain(detail ?? '')}`.trim()]),
    `| Passed | Failed | Skipped | Pending |\n|--:|--:|--:|--:|\n| ${[jobs.passed, jobs.failed, jobs.skipped, jobs.pending].join(' | ')} |`,
    ...sections.map(({ title, lines }) => `### ${title}\n\n${lines.map(listItem).join('\n')}`),
  ];
  return `${blocks.join('\n\n')}\n`;
}

function listItem(line: DigestLine): string {
  if (typeof line === 'string') return `- ${plain(line)}`;
  return `- ${plain(line.text)}\n  - ${APPROVE_LABEL} \`${line.approve}\``;
}
