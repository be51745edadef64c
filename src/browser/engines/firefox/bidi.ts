// Playwright drives an installed Firefox over WebDriver BiDi, but has no public API for sending BiDi commands.
import type { Browser } from 'playwright-core';
import { internalsOf } from '../playwright-internals.ts';

/** A BiDi command, response or event. See https://w3c.github.io/webdriver-bidi/ for the fields of each. */
interface Message {
  id?: number;
  type?: 'success' | 'error' | 'event';
  method?: string;
  // biome-ignore lint/suspicious/noExplicitAny: each method has its own parameters
  params?: any;
  error?: string;
  message?: string;
}

/** A filter may change the message. If it returns false, the message is not delivered. */
type Filter = (message: Message) => boolean | undefined;

export interface Bidi {
  processId: number;
  send(method: string, params: object): Promise<Record<string, unknown>>;
  /** Sends a command that an outgoing filter stopped earlier. */
  resend(command: Message): void;
  /** Filters for the commands that go to Firefox. */
  outgoing: Filter[];
  /** Filters for the messages from Firefox, which run before Playwright sees them. */
  incoming: Filter[];
}

interface Internals {
  _bidiSessionInfo: { capabilities: { 'moz:processID': number } };
  _browserSession: Pick<Bidi, 'send'>;
  _connection: { _transport: Record<'send' | 'onmessage', (message: Message) => void> };
}

export function bidiOf(browser: Browser): Bidi {
  const { _bidiSessionInfo: info, _browserSession: session, _connection } = internalsOf<Internals>(browser);
  const transport = _connection._transport;
  const bidi: Bidi = {
    processId: info.capabilities['moz:processID'],
    send: (method, params) => session.send(method, params),
    resend: (command) => transport.send(command),
    outgoing: [],
    incoming: [],
  };
  for (const [end, filters] of [
    ['send', bidi.outgoing],
    ['onmessage', bidi.incoming],
  ] as const) {
    const pass = transport[end].bind(transport);
    transport[end] = (message) => filters.every((filter) => filter(message) !== false) && pass(message);
  }
  return bidi;
}
