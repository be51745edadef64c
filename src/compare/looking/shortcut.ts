// Rendering a page costs about ten times as much as fetching it. So a first look begins with a fetch, and often ends there.
// Both versions get the same number of requests for a page, since an app may count its visits.

import type { Role } from '../../browser/auth/session-store.ts';
import type { Tab } from '../../browser/page/tab.ts';
import type { Config } from '../../config/resolve.ts';
import { routeUrl } from '../../config/routes.ts';
import type { Capture } from '../capture.ts';
import type { Probe } from '../probe.ts';
import type { Side } from '../version.ts';
import type { Answer, Asker } from './fetcher.ts';
import type { Look, Seen } from './look.ts';
import { ownWords } from './markup.ts';
import { headersOf, Sources } from './sources.ts';

/** The result of a look that needs no browser, or what completes the result once the page has been rendered. */
export type Start = { seen: Seen } | { afterRendering(tab: Tab): Promise<Seen> };

const NOTHING: Start = { afterRendering: async () => ({}) };

export class Shortcut {
  readonly #sources: Sources;
  /** The headers that each browser and device sends, known from its first page. */
  readonly #headers = new Map<string, Asker['headers']>();
  /** What each page first sent before any write. */
  readonly #atSeed = new Map<string, string>();

  constructor(
    private readonly side: Side,
    private readonly config: Config,
  ) {
    this.#sources = new Sources(config);
  }

  async start(look: Look, role: Role, signal: AbortSignal): Promise<Start> {
    const { action, path, resultPath } = look.probe;
    const route = action ? resultPath : path[this.side];
    if (!look.mayFetch || route === undefined) return NOTHING;
    const url = routeUrl(this.config.appUrl, route);
    return this.side === 'base' ? this.#onBase(look, url, role, signal) : this.#onHead(look, url, role, signal);
  }

  async #onBase({ probe, leadsOn }: Look, url: string, role: Role, signal: AbortSignal): Promise<Start> {
    const sources = this.#sources;
    const target = JSON.stringify([probe.job.browser, probe.job.device]);
    const ask = async (headers?: Asker['headers']): Promise<{ asker: Asker; answer?: Answer } | undefined> => {
      const asker = headers && { role, headers, signal };
      return asker && { asker, answer: await sources.fetcher.page(url, asker) };
    };
    const early = await ask(this.#headers.get(target));
    const plain =
      early?.answer && !leadsOn && !probe.isContext && (await sources.ofAnswer(url, early.answer, early.asker));
    const isAsAtSeed = this.#isAsAtSeed(probe, early?.answer);
    if (plain) return { seen: { sources: plain, fetchedWith: early.asker.headers, isAsAtSeed } };

    return {
      afterRendering: async (tab) => {
        const { asker, answer } = early ?? (await ask(await headersOf(tab))) ?? {};
        if (!asker) return {};
        this.#headers.set(target, asker.headers);
        const ofPage = answer && !probe.action ? await sources.ofPage(tab, url, answer, asker) : {};
        return { ...ofPage, fetchedWith: asker.headers, isAsAtSeed: this.#isAsAtSeed(probe, answer) };
      },
    };
  }

  async #onHead({ probe, onBase = {} }: Look, url: string, role: Role, signal: AbortSignal): Promise<Start> {
    const { capture, sources: wanted, fetchedWith: headers } = onBase;
    if (!headers) return NOTHING;
    const sources = this.#sources;
    const asker = { role, headers, signal };
    const answer = await sources.fetcher.page(url, asker);
    const isAsAtSeed = this.#isAsAtSeed(probe, answer, wanted?.varying);
    if (!wanted) return NOTHING;
    // If the writes have changed the page on neither version, what differs in it is not due to them. A script may show
    // what they have left in the browser's storage, though.
    const hasStorage = role.session?.origins.some(({ localStorage }) => localStorage.length > 0);
    const isUntouched = isAsAtSeed && onBase.isAsAtSeed && !wanted.data && !hasStorage;
    const isSame =
      answer !== undefined &&
      ((await sources.match(wanted, url, answer, asker)) ||
        (isUntouched && (await sources.runAlike(wanted, url, answer, asker))));
    if (!capture) return { seen: { isSame } };
    if (!answer || !isSame) return NOTHING;
    if (wanted.data)
      return { afterRendering: async (tab) => ({ isSame: (await sources.dataOf(tab)) === wanted.data }) };
    // In place of the browser's request.
    await sources.fetcher.page(url, asker);
    return { seen: { isSame, capture: without(ownWords(wanted.text, answer.body), capture) } };
  }

  /** For a look after a write: whether the page is as it was before. Any other look's answer is kept for that. */
  #isAsAtSeed(probe: Probe, answer?: Answer, varying?: ReadonlySet<string>): boolean {
    if (!answer || probe.action) return false;
    const { job, section, path } = probe;
    const key = JSON.stringify([job.browser, job.device, section, path[this.side]]);
    if (!probe.after) this.#atSeed.getOrInsert(key, this.#sources.textOf(answer));
    const before = probe.after && this.#atSeed.get(key);
    return before !== undefined && this.#sources.hasText(answer, before, varying);
  }
}

/** The base's capture stands for the head's, which has no link to the base's own tokens, and would not find them. */
function without(words: string[], capture: Capture): Capture {
  const { page } = capture;
  const isShared = (text: string): boolean => !words.some((word) => text.includes(word));
  const links = page?.links.filter(({ href }) => isShared(href)) ?? [];
  return { ...capture, page: page && { ...page, links, lines: page.lines.filter(({ text }) => isShared(text)) } };
}
