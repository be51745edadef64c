import type { Tab } from '../../browser/page/tab.ts';
import { isBug, messageOf } from '../../system/errors.ts';
import { sleep } from '../../system/waiting.ts';
import type { FlowContext } from '../context.ts';
import { reasonIn } from './actions.ts';
import type { Tabs } from './tabs.ts';
import type { Writes } from './writes.ts';

const POLL = 50;
/** The page gets this long to draw what it has just been sent. */
const TO_DRAW = 1500;
/** A read that takes longer may be a long poll. The next step waits on by itself, if it needs the answer. */
const FOR_READS = { afterAction: 3000, onNewPage: 10_000 };

/** How a replay waits. None of it is a fixed delay of more than a moment. */
export class Waits {
  constructor(
    private readonly context: FlowContext,
    private readonly tabs: Tabs,
    private readonly writes: Writes,
  ) {}

  /** Polls until nothing is wrong, or gives what was wrong last. The timeout is extended while requests are pending. */
  async until(timeout: number, whatIsWrong: (tab: Tab) => Promise<string | undefined>): Promise<string | undefined> {
    const { config, signal } = this.context;
    const start = Date.now();
    while (true) {
      const tab = this.tabs.current;
      const late = Date.now() - start - timeout;
      const isBusy = tab.network.isBusy || Date.now() - tab.network.lastActive < Math.min(timeout, TO_DRAW);
      const wrong = await this.answered(whatIsWrong(tab).catch(asReason));
      if (!wrong || late >= (isBusy ? config.navigationTimeout / 3 : 0)) return wrong;
      await sleep(POLL, signal);
    }
  }

  /** Until the page has had its writes answered, has loaded, and has been quiet for `quiet`. */
  async forPage(quiet: number, forReads = FOR_READS.afterAction): Promise<void> {
    const { config, signal } = this.context;
    const deadline = Date.now() + config.navigationTimeout;
    const isUnderWay = (): boolean => this.writes.areUnderWay || this.tabs.current.network.isLoading;
    let mustWait = true;
    while (mustWait && Date.now() < deadline) {
      const hasSettled = await this.tabs.current.settle(signal, { atLeast: quiet, atMost: forReads + quiet });
      mustWait = !hasSettled && isUnderWay();
    }
  }

  /** A page that is still starting may lose a click. So `settle` counts from when it has loaded. */
  async forNewPage(quiet: number): Promise<void> {
    const { waitAfterLoad } = this.context.config.flows;
    await this.forPage(quiet, FOR_READS.onNewPage);
    if (waitAfterLoad > quiet) await this.forPage(waitAfterLoad);
  }

  /** For a verdict that a late answer could change. */
  async forAllRequests(quiet: number): Promise<void> {
    const { signal } = this.context;
    await this.tabs.current.settle(signal, { atLeast: quiet });
  }

  /** For a call into the page that has no timeout of its own. */
  answered<Value>(call: Promise<Value>): Promise<Value> {
    return this.tabs.current.answered(call, this.context.signal);
  }
}

// A look fails when the document is replaced under it, or when a selector is not valid.
function asReason(error: unknown): string {
  if (isBug(error)) throw error;
  return reasonIn(messageOf(error));
}
