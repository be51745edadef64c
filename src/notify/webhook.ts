import { type Channel, DeliveryError } from './channel.ts';
import { webhookRequest } from './webhook-formats.ts';

const TIMEOUT = 10_000;

/** Posts each message as JSON. The URL is a secret, so no message quotes it. */
export function webhookChannel(url: string): Channel {
  return {
    name: 'The webhook',
    async send(message, signal) {
      if (!/^https?:$/.test(URL.parse(url)?.protocol ?? '')) {
        throw new DeliveryError('notifications.webhookUrl is not an http or https address.', true);
      }
      const request = webhookRequest(new URL(url), message);
      const response = await fetch(request.url, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify(request.body),
        redirect: 'manual',
        signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT)]),
      }).catch((error: Error) => {
        throw new DeliveryError(
          `The server did not answer (${Object(error).code ?? error.name}). Check notifications.webhookUrl.`,
          false,
        );
      });
      await response.body?.cancel();
      if (response.ok) return undefined;
      const isPermanent = response.status < 500 && response.status !== 429;
      throw new DeliveryError(`The server answered ${response.status}. Check notifications.webhookUrl.`, isPermanent);
    },
  };
}
