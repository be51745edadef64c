import type { Browser } from 'playwright-core';
import { within } from '../system/waiting.ts';
import { BrowserError } from './browser-error.ts';

/** A browser for one context. */
export interface Slot {
  browser: Browser;
  /** Aborts when the browser has died, or the connection to it is lost. */
  ended: AbortSignal;
  release(): void;
}

/** One process of a browser, or one connection to an endpoint. */
interface Connection {
  opening: Promise<Browser>;
  browser?: Browser;
  ended: AbortController;
  contexts: number;
}

interface Member {
  open(): Promise<Browser>;
  connection?: Connection;
  /** When it last failed to open. */
  failedAt?: number;
}

const CLOSE_TIMEOUT = 10_000;
const TRY_AGAIN_AFTER = 15_000;

/** Browsers that share the work. Each is opened when it is first needed, and again after it has died. */
export class BrowserPool {
  readonly #members: Member[];

  constructor(openers: Member['open'][]) {
    this.#members = openers.map((open) => ({ open }));
  }

  /** The browser with the fewest contexts. Rejects if none opens. */
  async take(): Promise<Slot> {
    const members = this.#members;
    const { healthy = [], failed = [] } = Object.groupBy(members, ({ failedAt }) => (failedAt ? 'failed' : 'healthy'));
    // One that has failed is not waited for, as long as another one works.
    for (const member of failed) if (Date.now() - Number(member.failedAt) > TRY_AGAIN_AFTER) this.#connect(member);
    const tried = await Promise.allSettled(healthy.map((member) => this.#connect(member)));
    if (!this.#leastBusy()) tried.push(...(await Promise.allSettled(failed.map((member) => this.#connect(member)))));

    const connection = this.#leastBusy();
    if (!connection?.browser) throw combined(tried.flatMap((one) => (one.status === 'rejected' ? [one.reason] : [])));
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

function combined(errors: Error[]): Error {
  const ofSetup = errors.find((error) => !(error instanceof BrowserError));
  return ofSetup ?? new BrowserError(errors.map(({ message }) => message).join('. ') || 'The browser has been closed');
}

function end(member: Member, connection: Connection): void {
  if (member.connection === connection) member.connection = undefined;
  connection.ended.abort(new BrowserError('The browser has been closed'));
}
