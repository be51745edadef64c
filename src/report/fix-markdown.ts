import { type Fix, type FixItem, type Patch, usageOfFix } from '../results/fix.ts';
import { describeUsage } from '../results/labels.ts';
import { cut, shortList } from '../system/text.ts';
import { fixHeadline } from './fix-digest.ts';
import {
  committedPatch,
  describeBranch,
  EXPLANATION_LABEL,
  effortOf,
  FIX_STATUSES,
  FLAG_LABEL,
  itemName,
  itemsByStatus,
  outcomeOf,
  refusedPatches,
} from './fix-labels.ts';
import { ICONS, joinBlocks, sectionMarkdown, unfinishedNotice } from './markdown.ts';
import { codeBlock, plain } from './markdown-text.ts';

/** The text of `fix.md` and of the pull request. Key facts come first, since a long body is truncated for GitHub. */
export function fixMarkdown(fix: Fix, { diffs = false }: { diffs?: boolean } = {}): string {
  const { headline, tone } = fixHeadline(fix);
  const cost = describeUsage(usageOfFix(fix));
  const closed = fix.items.filter(({ kind, id, status }) => kind === 'issue' && status === 'fixed' && /^\d+$/.test(id));
  const flags = fix.items.flatMap((item) => item.flags.map((flag) => `${flag} (${itemName(item)})`));
  return joinBlocks([
    `## ${ICONS[tone]} ${plain(fix.appName)}: ${headline}`,
    unfinishedNotice('fix', fix),
    ...closed.map(({ id }) => `Closes #${id}`),
    plain(`${describeBranch(fix)}${cost ? ` claude cost ${cost}.` : ''}`),
    flags.length > 0 && sectionMarkdown({ title: `${ICONS.warn} ${FLAG_LABEL}`, tone: 'warn', lines: flags }),
    fix.notes.length > 0 && sectionMarkdown({ title: 'Notes', tone: 'warn', lines: fix.notes }),
    ...itemsByStatus(fix).flatMap(({ items }) => items.flatMap((item) => itemBlocks(item, fix, diffs))),
  ]);
}

function itemBlocks(item: FixItem, fix: Fix, showsDiff: boolean): (string | false | undefined)[] {
  const { title, tone } = FIX_STATUSES[item.status];
  const committed = committedPatch(item);
  const where = item.kind === 'finding' && item.routes.length > 0 ? `, on ${shortList(item.routes, 10)}` : '';
  const effort = effortOf(item);
  const lines = [
    outcomeOf(item, fix),
    `This is ${itemName(item)}${where}.${effort && ` It took ${effort}.`}`,
    ...refusedPatches(item).map(
      ({ number, refusals }) => `Patch ${number} was refused: ${cut(refusals.join(' '), 600)}`,
    ),
  ];
  return [
    `### ${ICONS[tone]} ${title}: ${plain(cut(item.title, 240))}`,
    lines.flatMap((line) => (line ? `- ${plain(line)}` : [])).join('\n'),
    committed?.explanation && `${EXPLANATION_LABEL}:\n\n> ${plain(committed.explanation)}`,
    showsDiff && committed?.diff && codeBlock(committed.diff.trimEnd(), 'diff'),
    ...(showsDiff && item.status !== 'fixed' ? refusedPatches(item).flatMap(refusedDiffBlocks) : []),
  ];
}

function refusedDiffBlocks({ number, diff, file }: Patch & { number: number }): string[] {
  if (!diff) return [];
  return [plain(`Refused patch ${number}${file ? `, saved as ${file.path}` : ''}:`), codeBlock(diff.trimEnd(), 'diff')];
}
