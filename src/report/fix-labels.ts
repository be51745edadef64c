// This file is bundled into the HTML report, so it must import no library.
import type { Fix, FixItem, Patch } from '../results/fix.ts';
import { dollars } from '../results/labels.ts';
import { plural, shellQuote } from '../system/text.ts';
import type { Tone } from './digest.ts';

/** The labels for each status of a fix's items, in the order in which reports list them. */
export const FIX_STATUSES: Record<FixItem['status'], { label: string; title: string; tone: Tone }> = {
  fixed: { label: 'fixed', title: 'Fixed', tone: 'good' },
  'not-fixed': { label: 'not fixed', title: 'Not fixed', tone: 'bad' },
  'not-reproduced': { label: 'not reproduced', title: 'Not reproduced', tone: 'warn' },
  pending: { label: 'pending', title: 'Pending', tone: 'plain' },
};

export const FLAG_LABEL = 'Check before you merge';
export const EXPLANATION_LABEL = "claude's explanation, which is not proved";

/** Groups the fix's items by status, omitting empty groups. */
export function itemsByStatus({ items }: Fix): { status: FixItem['status']; items: FixItem[] }[] {
  return (Object.keys(FIX_STATUSES) as FixItem['status'][])
    .map((status) => ({ status, items: items.filter((item) => item.status === status) }))
    .filter(({ items }) => items.length > 0);
}

/** A label for the item, such as `finding 3fa9c2d1`, `flow checkout` or `issue 12`. */
export function itemName({ kind, id }: FixItem): string {
  return `${kind} ${id}`;
}

export function shortCommit(commit: string): string {
  return commit.slice(0, 7);
}

/** The patch that was committed for this item. Undefined if it is not fixed, or another item's commit fixed it. */
export function committedPatch({ status, tries }: FixItem): Patch | undefined {
  const last = tries[tries.length - 1];
  return status === 'fixed' && last?.refusals.length === 0 ? last : undefined;
}

/** The item's refused patches. `number` is the patch's position among all the item's patches, starting at 1. */
export function refusedPatches({ tries }: FixItem): (Patch & { number: number })[] {
  return tries.map((one, index) => ({ ...one, number: index + 1 })).filter(({ refusals }) => refusals.length > 0);
}

/** Describes the commit that fixed the item, or why it was not fixed. Empty if there is no outcome yet. */
export function outcomeOf(item: FixItem, { items }: Fix): string {
  if (item.status !== 'fixed' || !item.commit) return item.reason ?? '';
  const own = committedPatch(item);
  if (own) return `${shortCommit(item.commit)} ${own.subject}`;
  const other = items.find((one) => one.commit === item.commit && committedPatch(one));
  return `Fixed by ${shortCommit(item.commit)}${other ? `, the commit for ${itemName(other)}` : ''}`;
}

/** The item's patch count and cost, such as `2 patches, $0.41`. Empty if claude was not used. */
export function effortOf({ tries, usage }: FixItem): string {
  const count = tries.length === 1 ? '1 patch' : `${tries.length} patches`;
  return [tries.length > 0 && count, usage.turns > 0 && dollars(usage.costUsd)].filter(Boolean).join(', ');
}

export function hasCommits({ head, base }: Fix): boolean {
  return head !== base.commit;
}

/** Describes the commit that the fix started from, such as `main at 3fa9c2d`. */
export function describeBase({ base: { branch, commit } }: Fix): string {
  return branch ? `${branch} at ${shortCommit(commit)}` : shortCommit(commit);
}

export function describeBranch(fix: Fix): string {
  const { branch, items } = fix;
  if (!hasCommits(fix)) return 'No patch was committed, so the fix has no branch.';
  const commits = new Set(items.flatMap(({ commit }) => commit ?? [])).size;
  return `The branch ${branch} has ${plural(commits, 'commit')} on top of ${describeBase(fix)}.`;
}

export function branchCommands(fix: Fix): { label: string; command: string }[] {
  if (!hasCommits(fix)) return [];
  return [
    { label: 'To review it', command: `git log -p ${shellQuote(`${shortCommit(fix.base.commit)}..${fix.branch}`)}` },
    { label: 'To merge it', command: `git merge ${shellQuote(fix.branch)}` },
  ];
}
