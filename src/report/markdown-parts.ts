import { APPROVE_LABEL, type DigestLine, type DigestSection, type Tone } from './digest.ts';
import { plain } from './markdown-text.ts';

export const ICONS: Record<Tone, string> = { bad: '❌', warn: '⚠️', good: '✅', plain: '▫️' };

/** A document of the blocks that are given. */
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
  return `- ${plain(line.text)}\n  - ${APPROVE_LABEL} \`${line.approve}\``;
}
