import type { BrowserContext, CDPSession, Page } from 'playwright-core';
import { sleep, within } from '../../../src/system/waiting.ts';

const COMMAND_LIMIT = 45_000;
const DIALOG_LIMIT = 500;

export interface Tab {
  id: number;
  /** Each client has a group of its own. */
  group: string;
  page: Page;
  devtools: CDPSession;
  /** Rejects shortly after a dialog opens. */
  blocked: Promise<never>;
  /** Kept from the first read on. */
  messages?: { type: string; text: string }[];
}

export class Tabs {
  readonly #open = new Map<number, Tab>();
  #nextId = 1001;

  constructor(private readonly context: BrowserContext) {}

  async create(group: string): Promise<Tab> {
    const page = await this.context.newPage();
    const { promise: blocked, reject } = Promise.withResolvers<never>();
    blocked.catch(() => {});
    const tab: Tab = { id: this.#nextId++, group, page, devtools: await this.context.newCDPSession(page), blocked };

    // With a listener, Playwright leaves the dialog open.
    page.on('dialog', async () => {
      await sleep(DIALOG_LIMIT);
      reject(new Error('The command timed out. The page may be frozen, or blocked by a JavaScript dialog.'));
    });
    page.on('console', (message) => tab.messages?.push({ type: message.type(), text: message.text() }));
    page.on('pageerror', (error) => tab.messages?.push({ type: 'exception', text: error.message }));
    page.on('close', () => this.#open.delete(tab.id));
    this.#open.set(tab.id, tab);
    return tab;
  }

  list(group?: string): Tab[] {
    return [...this.#open.values()].filter((tab) => group === undefined || tab.group === group);
  }

  get(id: number): Tab {
    const tab = this.#open.get(id);
    if (!tab) throw new Error(`Tab ${id} no longer exists. Call tabs_context_mcp to get the current tabs.`);
    return tab;
  }
}

/** Runs a command in a tab, unless a dialog blocks it or it takes too long. */
export async function command<Value extends object | string>(tab: Tab, work: () => Promise<Value>): Promise<Value> {
  if (Bun.peek.status(tab.blocked) === 'rejected') return tab.blocked;
  const value = await within(COMMAND_LIMIT, Promise.race([tab.blocked, work()]));
  if (value === undefined) throw new Error(`The command timed out after ${COMMAND_LIMIT}ms.`);
  return value;
}

/**
 * The value of the last expression, as in the console: `await` works at the top level, and `return` does not. A promise
 * is not awaited, and so comes back as `{}`.
 */
export async function evaluate({ devtools }: Tab, expression: string): Promise<unknown> {
  const how = { replMode: true, awaitPromise: true, returnByValue: true };
  const { result, exceptionDetails } = await devtools.send('Runtime.evaluate', { expression, ...how });
  if (!exceptionDetails) return result.value;
  throw new Error(`JavaScript execution error: ${exceptionDetails.exception?.description ?? exceptionDetails.text}`);
}
