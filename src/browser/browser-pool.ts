import type { Browser } from 'playwright-core';
import { within } from '../system/waiting.ts';
import { BrowserError } from './browser-error.ts';

/** A browser that is reserved for one browser context. Call `release` when the context closes. */
interface Slot {
  browser: Browser;
  /** Aborts when the browser has died, or the connection to it is lost. */
  ended: AbortSignal;
  release(): void;
}

/** A running browser process, or a connection to a remote browser endpoint. */
interface Connection {
  opening: Promise<Browser>;
  browser?: Browser;
  ended: AbortController;
  contexts: number;
}

interface Member {
  open(): Promise<Browser>;
  connection?: Connection;
  /** When this browser last failed to open. */
  failedAt?: number;
}

const CLOSE_TIMEOUT = 10_000;
const RETRY_AFTER = 15_000;

/** Browsers that share the work. Each is opened when it is first needed, and again after it has died. */
export class BrowserPool {
  readonly #members: Member[];

  constructor(openers: Member['open'][]) {
    this.#members = openers.map((open) => ({ open }));
  }

  /** Reserves the browser with the fewest open contexts. Rejects if no browser can be opened. */
  async take(): Promise<Slot> {
    const members = this.#members;
    const { healthy = [], failed = [] } = Object.groupBy(members, ({ failedAt }) => (failedAt ? 'failed' : 'healthy'));
    // A browser that has failed is retried in the background, as long as another one works.
    for (const member of failed) if (Date.now() - Number(member.failedAt) > RETRY_AFTER) this.#connect(member);
    const attempts = await Promise.allSettled(healthy.map((member) => this.#connect(member)));
    if (!this.#leastBusy()) attempts.push(...(await Promise.allSettled(failed.map((member) => this.#connect(member)))));

    const connection = this.#leastBusy();
    if (!connection?.browser)
      throw combineErrors(attempts.flatMap((one) => (one.status === 'rejected' ? [one.reason] : [])));
    connection.contexts++;
    return { browser: connection.browser, ended: connection.ended.signal, release: () => void connection.contexts-- };
  }

  async close(): Promise<void> {
    const closing = this.#members.map((member) => {
      const { connection } = member;
      if (connection) end(member, connection);
      return connection?.opening.then((browser) => browser.close()).catch(() => {});
    });
    await within(CLOSE_TIMEOUT, Promise.all(closing));
  }

  #leastBusy(): Connection | undefined {
    const open = this.#members.flatMap(({ connection }) => (connection?.browser ? [connection] : []));
    return open.sort((a, b) => a.contexts - b.contexts)[0];
  }

  #connect(member: Member): Promise<Browser> {
    if (member.connection) return member.connection.opening;
    const connection: Connection = { opening: member.open(), ended: new AbortController(), contexts: 0 };
    connection.opening.then(
      (browser) => {
        connection.browser = browser.once('disconnected', () => end(member, connection));
        member.failedAt = undefined;
      },
      () => {
        end(member, connection);
        member.failedAt = Date.now();
      },
    );
    member.connection = connection;
    return connection.opening;
  }
}

function combineErrors(errors: Error[]): Error {
  const setupError = errors.find((error) => !(error instanceof BrowserError));
  return (
    setupError ?? new BrowserError(errors.map(({ message }) => message).join('. ') || 'The browser has been closed')
  );
}

function end(member: Member, connection: Connection): void {
  if (member.connection === connection) member.connection = undefined;
  connection.ended.abort(new BrowserError('The browser has been closed'));
}
