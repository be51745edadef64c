import { type Fix, type FixItem, usageOfFix } from '../results/fix.ts';
import { describeUsage } from '../results/labels.ts';
import { isUnderWay } from '../results/progress.ts';
import { cut, oneLine, shortList } from '../system/text.ts';
import type { Digest, Tone } from './digest.ts';
import { section } from './digest.ts';
import {
  branchCommands,
  describeBranch,
  effortOf,
  FIX_STATUSES,
  FLAG_LABEL,
  itemName,
  itemsByStatus,
  outcomeOf,
} from './fix-labels.ts';

/** The text summary of a fix run. It omits whether and why the run ended, which each caller adds in its own words. */
export function digestOfFix(fix: Fix): Digest {
  const { items, notes, pullRequest } = fix;
  const cost = describeUsage(usageOfFix(fix));
  const sections = [
    section(
      FLAG_LABEL,
      'warn',
      items.flatMap((item) => item.flags.map((flag) => `${flag} [${itemName(item)}]`)),
    ),
    ...itemsByStatus(fix).map(({ status, items }) =>
      section(
        FIX_STATUSES[status].title,
        FIX_STATUSES[status].tone,
        items.map((item) => describeItem(item, fix)),
      ),
    ),
    section('Notes', 'warn', notes),
    section('Branch', 'plain', [
      ...(items.length > 0 ? [describeBranch(fix)] : []),
      ...branchCommands(fix).map(({ label, command }) => `${label}: ${command}`),
      ...(pullRequest ? [`Draft pull request: ${pullRequest}`] : []),
    ]),
    section('Cost', 'plain', cost ? [cost] : []),
  ];
  return { ...fixHeadline(fix), sections: sections.filter(({ lines }) => lines.length > 0) };
}

export function fixHeadline(fix: Fix): Pick<Digest, 'headline' | 'tone'> {
  const { items } = fix;
  if (items.length === 0) return { headline: 'Nothing to fix', tone: 'plain' };
  const fixed = items.filter(({ status }) => status === 'fixed');
  const flagged = fixed.filter(({ flags }) => flags.length > 0).length;
  const others = itemsByStatus(fix)
    .filter(({ status }) => status !== 'fixed')
    .map(({ status, items }) => `${items.length} ${FIX_STATUSES[status].label}`);
  const share = `${fixed.length} of ${items.length} fixed${flagged > 0 ? ` (${flagged} flagged)` : ''}`;
  return { headline: [share, ...others].join(', '), tone: toneOf(fix) };
}

function toneOf({ state, items }: Fix): Tone {
  if (isUnderWay(state)) return 'plain';
  if (items.every(({ status, flags }) => status === 'fixed' && flags.length === 0)) return 'good';
  const statuses = items.map(({ status }) => status);
  return statuses.includes('not-fixed') && !statuses.includes('fixed') ? 'bad' : 'warn';
}

function describeItem(item: FixItem, fix: Fix): string {
  const where = item.kind === 'finding' && item.routes.length > 0 ? `${shortList(item.routes)} — ` : '';
  const outcome = cut(oneLine(outcomeOf(item, fix)), 240);
  const facts = [itemName(item), effortOf(item)].filter(Boolean).join(', ');
  return `${where}${cut(oneLine(item.title), 160)} [${facts}]${outcome && ` → ${outcome}`}`;
}
