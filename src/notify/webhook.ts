import { digestText } from '../report/terminal.ts';
import { cut } from '../system/text.ts';
import { type Channel, DeliveryError } from './channel.ts';

const TIMEOUT = 10_000;
const SLACK_MARKUP: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** Posts JSON that Slack takes for its `text`. The URL is a secret, so no message quotes it. */
export function webhookChannel(url: string): Channel {
  return {
    name: 'The webhook',
    async send(message, signal) {
      if (!/^https?:$/.test(URL.parse(url)?.protocol ?? '')) {
        throw new DeliveryError('notifications.webhookUrl is not an http or https address.', true);
      }
      // Escaped, a page's `<!channel>` stays text.
      const text = cut(digestText(message), 3500).replace(/[&<>]/g, (mark) => SLACK_MARKUP[mark] ?? mark);
      const response = await fetch(url, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({ text, mrkdwn: false, ...message.data }),
        redirect: 'manual',
        signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT)]),
      }).catch((error: Error) => {
        throw new DeliveryError(
          `It did not answer (${Object(error).code ?? error.name}). Check notifications.webhookUrl.`,
          false,
        );
      });
      await response.body?.cancel();
      if (response.ok) return undefined;
      const isPermanent = response.status < 500 && response.status !== 429;
      throw new DeliveryError(`It answered ${response.status}. Check notifications.webhookUrl.`, isPermanent);
    },
  };
}
