import { APPROVE_LABEL, type DigestLine, type DigestSection, type Tone } from './digest.ts';
import { plain } from './markdown-text.ts';

export const ICONS: Record<Tone, string> = { bad: '❌', warn: '⚠️', good: '✅', plain: '▫️' };

export function sectionMarkdown({ title, lines }: DigestSection): string {
  return `### ${title}\n\n${lines.map(listItem).join('\n')}`;
}

function listItem(line: DigestLine): string {
  if (typeof line === 'string') return `- ${plain(line)}`;
  return `- ${plain(line.text)}\n  - ${APPROVE_LABEL} \`${line.approve}\``;
}
