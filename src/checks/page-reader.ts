import { hasTimersAhead } from '../browser/page/look-ahead.ts';
import type { Tab } from '../browser/page/tab.ts';
import type { PageModel } from '../browser/view/page-model.ts';
import { readPageModel } from '../browser/view/read-page.ts';
import { sleep } from '../system/waiting.ts';

const POLL_MS = 200;

/** Shares one model of the open page among its checks, so that a healthy page is read only once. */
export class PageReader {
  #model?: Promise<PageModel>;

  constructor(
    readonly tab: Tab,
    private readonly signal: AbortSignal,
  ) {}

  /** Whether the page has a timer, a connection, a worker or a frame that could still change what it shows. */
  get hasPendingWork(): boolean {
    const { page, network, lastSettled } = this.tab;
    const workers = [...page.workers(), ...page.context().serviceWorkers()];
    return hasTimersAhead(lastSettled) || network.hasOpenConnection || workers.length > 0 || page.frames().length > 1;
  }

  model(): Promise<PageModel> {
    this.#model ??= readPageModel(this.tab);
    return this.#model;
  }

  /**
   * Reads the page model repeatedly while the page may still be rendering. `patienceFor` returns the milliseconds to
   * wait for a better model, or 0 to accept it. Time is counted in polls, so a busy machine waits longer.
   */
  async waitForModel(patienceFor: (model: PageModel) => number | Promise<number>): Promise<PageModel> {
    for (let waited = 0; waited < (await patienceFor(await this.model())); waited += POLL_MS) {
      await sleep(POLL_MS, this.signal);
      await this.tab.settle(this.signal, { atLeast: 0 });
      this.#model = undefined;
    }
    return this.model();
  }
}
