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

  model(): Promise<PageModel> {
    this.#model ??= readPageModel(this.tab);
    return this.#model;
  }

  /**
   * Reads the page repeatedly while it may still be drawing. `patienceFor` says for how many milliseconds the page
   * may look as it does, and gives 0 if it is fine. Time is counted in polls, so a busy machine gets more of it.
   */
  async waitForModel(patienceFor: (model: PageModel) => number | Promise<number>): Promise<PageModel> {
    for (let waited = 0; waited < (await patienceFor(await this.model())); waited += POLL_MS) {
      await sleep(POLL_MS, this.signal);
      await this.tab.drain(this.signal);
      this.#model = undefined;
    }
    return this.model();
  }
}
