import type { VNode } from 'preact';
import { describeUsage } from '../../results/labels.ts';
import { branchCommands, describeBranch, FIX_STATUSES, itemName, itemsByStatus } from '../fix-labels.ts';
import type { FixView } from '../view.ts';
import { Flag } from './fix-items.tsx';
import { Bar, CopyableCommand, facts, moment, OutsideLink, StateBadge } from './parts.tsx';

/** The header of a fix's report: the result, and the commands to review and merge its branch. */
export function FixVerdict({ view, isStale }: { view: FixView; isStale: boolean }): VNode {
  const { fix, headline, tone, usage } = view;
  const { appName, state, detail, pullRequest, notes } = fix;
  const shares = itemsByStatus(fix).map(({ status, items }) => [FIX_STATUSES[status].tone, items.length]);
  const commands = branchCommands(fix);
  return (
    <>
      <p class="app">
        <b>{appName}</b>
        <span class="muted">fix</span>
        {!isStale && <StateBadge state={state} />}
      </p>
      <h1 class={tone}>{headline}</h1>
      <p class="muted">{facts(moment(fix.startedAt), describeUsage(usage))}</p>
      {detail && <p class={`notice ${state === 'halted' ? 'bad' : 'warn'}`}>{detail}</p>}
      {fix.items.flatMap((item) => item.flags.map((flag) => <Flag text={`${flag} (${itemName(item)})`} />))}
      {notes.map((note) => (
        <p class="notice warn">{note}</p>
      ))}
      <Bar shares={Object.fromEntries(shares)} />
      <p class="branch">
        {describeBranch(fix)} {pullRequest && <OutsideLink url={pullRequest}>Open the draft pull request</OutsideLink>}
      </p>
      <div class="columns">
        {commands.map(({ label, command }) => (
          <div key={label}>
            <p class="muted small">{label}</p>
            <CopyableCommand command={command} />
          </div>
        ))}
      </div>
    </>
  );
}
