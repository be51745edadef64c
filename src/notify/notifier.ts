import type { Config } from '../config/resolve.ts';
import type { NewEvent } from '../results/events.ts';
import type { Summary } from '../results/summary-types.ts';
import type { Listener } from '../results/sweep.ts';
import { mailChannel } from './mail.ts';
import { compose } from './message.ts';
import { type Milestone, milestoneFinder } from './milestones.ts';
import type { Channel } from './outbox.ts';
import { Outbox, type OutboxParts } from './outbox.ts';
import { webhookChannel } from './webhook.ts';

export interface Outboxes {
  isEmpty: boolean;
  add(milestone: Milestone): void;
  /** Waits up to a timeout for the last notification to be sent. The timeout is shorter after Ctrl+C. */
  close(interrupt?: AbortSignal): Promise<void>;
}

export type OutboxSettings = Pick<OutboxParts, 'note' | 'compose'>;

/** The run that sends notifications. It closes the outboxes that it opened when it ends. */
export interface OutboxOwner {
  config: Config;
  openOutboxes(settings: OutboxSettings): Outboxes;
}

const TIMEOUT = { ordinary: 12_000, interrupted: 3000 };

export function channelsOf({ notifications }: Config): Channel[] {
  const { enabled, to, webhookUrl } = notifications;
  if (!enabled) return [];
  return [...(to.length > 0 ? [mailChannel(notifications)] : []), ...(webhookUrl ? [webhookChannel(webhookUrl)] : [])];
}

/** Sends a sweep's notifications. The first goes out at once, so that the user sees bad settings before leaving. */
export function createNotifier(
  run: OutboxOwner,
  { summary, record }: { summary(): Summary; record(event: NewEvent): void },
): Listener {
  const note = (level: 'detail' | 'warning', text: string): void => record({ type: 'note', level, text });
  const outboxes = run.openOutboxes({ note, compose: (milestones) => compose(milestones, summary()) });
  const find = milestoneFinder(run.config.heartbeatEveryNRoutes);
  return (event, sweep) => {
    if (!outboxes.isEmpty) for (const milestone of find(event, sweep)) outboxes.add(milestone);
  };
}

export function openOutboxes(channels: Channel[], settings: OutboxSettings): Outboxes {
  const outboxes = channels.map((channel) => new Outbox({ channel, ...settings }));
  return {
    isEmpty: outboxes.length === 0,
    add(milestone) {
      for (const outbox of outboxes) outbox.add(milestone);
    },
    async close(interrupt) {
      const timeout = TIMEOUT[interrupt?.aborted ? 'interrupted' : 'ordinary'];
      await Promise.all(outboxes.map((outbox) => outbox.close(timeout)));
    },
  };
}
