import type { Message } from './message.ts';

/** A way to reach the user. `send` rejects if nothing was delivered, and returns a warning if only some recipients got it. */
export interface Channel {
  name: string;
  send(message: Message, signal: AbortSignal): Promise<string | undefined>;
}

export class DeliveryError extends Error {
  constructor(
    message: string,
    /** Retrying would not help. */
    readonly isPermanent: boolean,
  ) {
    super(message);
  }
}
