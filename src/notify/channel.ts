import type { Message } from './message.ts';

/** A way to reach the user. `send` rejects if nothing was delivered, and gives a warning if only some of it was. */
export interface Channel {
  name: string;
  send(message: Message, signal: AbortSignal): Promise<string | undefined>;
}

export class DeliveryError extends Error {
  constructor(
    message: string,
    /** Another try would end the same way. */
    readonly isPermanent: boolean,
  ) {
    super(message);
  }
}
