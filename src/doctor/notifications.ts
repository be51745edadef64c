import type { Config } from '../config/resolve.ts';
import { channelsOf } from '../notify/notifier.ts';
import { messageOf } from '../system/errors.ts';
import { type Check, fault, fine, risk } from './check.ts';

const MAIL_TIMEOUT = 30_000;

/** Sends a test message through each configured notification channel (email, webhook). */
export function checkNotifications(config: Config, signal: AbortSignal): Promise<Check[]> {
  const channels = channelsOf(config);
  const topic = 'Notifications';
  const lines = ['claude-runner doctor sent this. Notifications about sweeps will arrive the same way.'];
  const message = {
    headline: `${config.appName}: a test of claude-runner's notifications`,
    tone: 'good' as const,
    sections: [{ title: config.appUrl, tone: 'plain' as const, lines }],
    data: { milestone: 'test' },
  };
  const sent = channels.map(({ name, send }) =>
    send(message, AbortSignal.any([signal, AbortSignal.timeout(MAIL_TIMEOUT)])).then(
      (warning) => (warning ? fault(topic, `${name}: ${warning}`) : fine(topic, `${name}: a test message was sent.`)),
      (error) => fault(topic, `${name} failed. ${messageOf(error)}`),
    ),
  );
  const none = risk(topic, 'No notification is sent if the sweep halts. Set notifications.to and smtp, or webhookUrl.');
  return Promise.all(sent.length > 0 ? sent : [none]);
}
