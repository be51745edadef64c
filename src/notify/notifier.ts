import type { Config } from '../config/resolve.ts';
import type { NewEvent } from '../results/events.ts';
import type { Summary } from '../results/summary-types.ts';
import type { Listener } from '../results/sweep.ts';
import type { Channel } from './channel.ts';
import { mailChannel } from './mail.ts';
import { compose } from './message.ts';
import { type Milestone, milestoneFinder } from './milestones.ts';
import { Outbox, type OutboxParts } from './outbox.ts';
import { webhookChannel } from './webhook.ts';

export interface Notifier {
  listener: Listener;
  /** Waits a bounded time for the last message; less if a person is waiting after Ctrl+C. */
  close(interrupt?: AbortSignal): Promise<void>;
}

interface NotifierContext {
  config: Config;
  summary(): Summary;
  record(event: NewEvent): void;
}

const TIMEOUT = { ordinary: 12_000, interrupted: 3000 };

export function channelsOf({ notifications }: Config): Channel[] {
  const { enabled, to, webhookUrl } = notifications;
  if (!enabled) return [];
  return [...(to.length > 0 ? [mailChannel(notifications)] : []), ...(webhookUrl ? [webhookChannel(webhookUrl)] : [])];
}

/** The first message goes out at once, so that bad settings show while the person is still there. */
export function createNotifier({ config, summary, record }: NotifierContext): Notifier {
  const note = (level: 'detail' | 'warning', text: string): void => record({ type: 'note', level, text });
  const outboxes = openOutboxes(config, { note, compose: (milestones) => compose(milestones, summary()) });
  const find = milestoneFinder(config.heartbeatEveryNRoutes);
  return {
    listener(event, sweep) {
      if (!outboxes.isEmpty) for (const milestone of find(event, sweep)) outboxes.add(milestone);
    },
    close: outboxes.close,
  };
}

/** One outbox for each channel of the config. */
export function openOutboxes(
  config: Config,
  parts: Pick<OutboxParts, 'note' | 'compose'>,
): { isEmpty: boolean; add(milestone: Milestone): void; close: Notifier['close'] } {
  const outboxes = channelsOf(config).map((channel) => new Outbox({ channel, ...parts }));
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
