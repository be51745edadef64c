import type { Page, Request } from 'playwright-core';
import { sleep } from '../system/waiting.ts';

const SHAPES_THE_PAGE = new Set(['document', 'script', 'xhr', 'fetch']);
const POLL = 40;

interface Patience {
  /** How long the page must have been quiet. */
  quiet: number;
  /** A page that polls is never quiet. */
  atMost: number;
  signal: AbortSignal;
}

/** Tells when a tab has stopped waiting for its server. An open stream has had its answer, and does not count. */
export class Traffic {
  readonly #unanswered = new Set<Request>();
  #lastActive = Date.now();

  constructor(page: Page) {
    const answered = (request: Request): void => {
      if (this.#unanswered.delete(request)) this.#lastActive = Date.now();
    };
    page.on('request', (request) => {
      if (request.isNavigationRequest() && request.frame() === page.mainFrame()) this.#unanswered.clear();
      if (SHAPES_THE_PAGE.has(request.resourceType())) this.#unanswered.add(request);
    });
    page.on('response', (response) => answered(response.request()));
    page.on('requestfailed', answered);
  }

  get busy(): boolean {
    return this.#unanswered.size > 0;
  }

  /** Waits until `probe` finds something, or the page has gone quiet without it. */
  async until<Found>(probe: () => Promise<Found>, { quiet, atMost, signal }: Patience): Promise<Found | undefined> {
    const start = Date.now();
    while (true) {
      const isQuiet = !this.busy && Date.now() - Math.max(start, this.#lastActive) >= quiet;
      const isLast = isQuiet || Date.now() - start >= atMost;
      // A probe fails when the document is replaced under it.
      const found = await probe().catch(() => undefined);
      if (found || isLast) return found;
      await sleep(POLL, signal);
    }
  }

  async settled(patience: Patience): Promise<void> {
    await this.until(async () => false, patience);
  }
}
