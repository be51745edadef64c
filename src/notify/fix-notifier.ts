import type { Fix } from '../results/fix.ts';
import { isUnderWay } from '../results/progress.ts';
import { readArtifact } from '../state/artifacts.ts';
import { fixFolder } from '../state/folder.ts';
import { composeFix } from './fix-message.ts';
import { endingMilestone, type Milestone, usageLimitMilestone } from './milestones.ts';
import type { OutboxOwner } from './notifier.ts';
import type { OutboxParts } from './outbox.ts';

/** Returns a function to call with the fix after each change. Its first call sends the "started" notification. */
export function createFixNotifier(run: OutboxOwner, note: OutboxParts['note']): (fix: Fix) => void {
  const read = (path: string): Buffer | undefined => readArtifact(fixFolder(run.config.stateDir), path);
  const find = milestoneFinder();
  let latest: Fix;
  const outboxes = run.openOutboxes({ note, compose: (milestones) => composeFix(milestones, latest, read) });
  return (fix) => {
    latest = fix;
    for (const milestone of find(fix)) outboxes.add({ ...milestone, at: Date.now() });
  };
}

function milestoneFinder(): (fix: Fix) => Generator<Omit<Milestone, 'at'>> {
  let lastState: Fix['state'] | undefined;
  let limitAnnouncedAt: number | undefined;
  return function* (fix) {
    const { state, items, waitingUntil } = fix;
    const stateBefore = lastState;
    lastState = state;
    const pending = items.filter(({ status }) => status === 'pending').length;
    const stepsDone = items.length - pending + items.flatMap(({ tries }) => tries).length;

    if (!stateBefore && isUnderWay(state))
      yield { kind: 'started', title: `Fix ${stepsDone > 0 ? 'resumed' : 'started'}: ${pending} to go` };
    // A usage limit with no known reset time causes repeated waits. Notify only once, until the fix makes progress.
    if (state === 'waiting' && waitingUntil && limitAnnouncedAt !== stepsDone) {
      limitAnnouncedAt = stepsDone;
      yield usageLimitMilestone('fix', Date.parse(waitingUntil));
    }
    if (state !== stateBefore && !isUnderWay(state)) yield endingMilestone('Fix', state, fix.detail, `${pending}`);
  };
}
