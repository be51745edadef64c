// What a page is made from. If the head sends the same as the base did, it would show the same.

import type { Request } from 'playwright-core';
import { classifyRequest } from '../../browser/gate/classify.ts';
import { sentOf } from '../../browser/page/requests.ts';
import type { Tab } from '../../browser/page/tab.ts';
import { isAppUrl } from '../../config/app-address.ts';
import type { Config } from '../../config/resolve.ts';
import { hashOf } from '../../system/hash.ts';
import { within } from '../../system/waiting.ts';
import { type Answer, type Asker, Fetcher } from './fetcher.ts';
import { differingPlaces, steadyText } from './markup.ts';
import { outlineOf, PlainPages } from './plain-pages.ts';

export interface PageSources {
  /** The page's path and query. */
  address: string;
  /** The status, headers and body, without the version's own address. */
  text: string;
  /** The hash of each script, stylesheet, picture and font, by its path and query. */
  files: Map<string, string>;
  /** A hash of the data and frames that the page asked for. Missing if there were none. */
  data?: string;
  /** One of its scripts may load another on demand, which is then not among the `files`. */
  importsLater: boolean;
  /** The places in the base's HTML that have been seen to vary by themselves, on any page. */
  varying: ReadonlySet<string>;
}

const BODY_TIMEOUT = 2000;

export class Sources {
  readonly fetcher: Fetcher;
  readonly #plainPages = new PlainPages();
  readonly #varying = new Set<string>();
  /** The URLs, by path, of the scripts and styles that plain pages loaded although their HTML does not name them. */
  readonly #imported = new Map<string, string>();

  constructor(private readonly config: Config) {
    this.fetcher = new Fetcher(config);
  }

  /** The sources of a page that has only been fetched. Undefined if it may load more, which only rendering can show. */
  async ofAnswer(url: string, answer: Answer, asker: Asker): Promise<PageSources | undefined> {
    const isPage = answer.status === 200 && /html|^$/.test(answer.headers['content-type'] ?? '');
    if (!isPage) return this.#withFiles(url, answer, [], asker);
    const outline = outlineOf(answer.body, url);
    if (!this.#plainPages.has(outline)) return undefined;
    return this.#withFiles(url, answer, [...outline.files, ...this.#imported.values()], asker);
  }

  /** The sources of the tab's page. There are none if one cannot be read, or if `answer` is not what the browser got. */
  async ofPage(
    tab: Tab,
    url: string,
    answer: Answer,
    asker: Asker,
  ): Promise<{ sources?: PageSources; hasVaried?: boolean }> {
    const response = tab.document?.response;
    if (response?.status() !== answer.status || response.request().redirectedFrom()) return {};
    const [html, data] = await Promise.all([bodyOf(response.request()), this.dataOf(tab)]);
    const varying = html !== undefined && differingPlaces(this.#steady(answer.body), this.#steady(html));
    if (!varying) return { hasVaried: html !== undefined };
    for (const place of varying) this.#varying.add(place);
    const outline = outlineOf(answer.body, url);
    this.#plainPages.learn(outline, { loadsMore: data !== undefined });
    const files = tab.requests.filter((request) => this.#kindOf(request) === 'file').map(sentOf);
    const imported = files.filter((file) => /script|stylesheet/.test(file.type) && !outline.files.includes(file.url));
    if (data === undefined) for (const file of imported) this.#imported.set(new URL(file.url).pathname, file.url);
    const sources = await this.#withFiles(
      url,
      answer,
      files.map((file) => file.url),
      asker,
    );
    return { sources: sources && { ...sources, data } };
  }

  /** A hash of the data and frames that the tab's page asked for, if any. What cannot be read equals nothing else. */
  async dataOf(tab: Tab): Promise<string | undefined> {
    const own = tab.document?.response?.request();
    const requests = tab.requests.filter((request) => request !== own && this.#kindOf(request) === 'data');
    if (tab.hasSocket) return crypto.randomUUID();
    if (requests.length === 0) return undefined;
    const exchangeOf = async (request: Request): Promise<string> => {
      const body = (await bodyOf(request)) ?? crypto.randomUUID();
      const status = request.existingResponse()?.status();
      return this.#steady([addressOf(request.url()), request.postData(), status, body].join(' '));
    };
    return hashOf([...new Set(await Promise.all(requests.map(exchangeOf)))].sort());
  }

  /** Whether the answer differs from `text` only at places that vary by themselves. */
  hasText(answer: Answer, text: string, varying: ReadonlySet<string> = this.#varying): boolean {
    return differingPlaces(text, this.textOf(answer))?.every((place) => varying.has(place)) ?? false;
  }

  /** Whether this version sends the page and the files that the other did. */
  async match(other: PageSources, url: string, answer: Answer, asker: Asker): Promise<boolean> {
    if (addressOf(url) !== other.address || !this.hasText(answer, other.text, other.varying)) return false;
    return this.#hasFiles([...other.files], url, asker);
  }

  /** Whether this version's page has the other's scripts, and no more that may load data. Its text and styles may differ. */
  async runAlike(other: PageSources, url: string, answer: Answer, asker: Asker): Promise<boolean> {
    const [own, others] = [this.textOf(answer), other.text].map((text) => outlineOf(text, url).parts) as [
      Set<string>,
      Set<string>,
    ];
    const scripts = [...other.files].filter(([address]) => !address.includes('.css'));
    return own.isSubsetOf(others) && this.#hasFiles(scripts, url, asker);
  }

  async #hasFiles(files: [address: string, hash: string][], url: string, asker: Asker): Promise<boolean> {
    const isSame = async ([address, hash]: [string, string]): Promise<boolean> =>
      (await this.fetcher.file(new URL(url).origin + address, asker))?.hash === hash;
    return (await Promise.all(files.map(isSame))).every(Boolean);
  }

  async #withFiles(url: string, answer: Answer, urls: string[], asker: Asker): Promise<PageSources | undefined> {
    const files = new Map<string, string>();
    let importsLater = answer.body.includes('import(');
    const own = [...new Set(urls)].filter((one) => isAppUrl(one, this.config));
    const fetched = await Promise.all(own.map((one) => this.fetcher.file(one, asker)));
    for (const [index, file] of fetched.entries()) {
      if (!file) return undefined;
      files.set(addressOf(own[index] as string), file.hash);
      importsLater ||= file.importsLater;
    }
    return { address: addressOf(url), text: this.textOf(answer), files, importsLater, varying: this.#varying };
  }

  #kindOf(request: Request): 'file' | 'data' | undefined {
    const kind = request.url().startsWith('http') && classifyRequest(sentOf(request), this.config);
    if (!kind || kind === 'report') return undefined;
    // Files are fetched again, which a picture such as `/orders/7/delete` must not be.
    if (kind === 'action') return 'data';
    if (/^(script|stylesheet|image|font)$/.test(request.resourceType())) return 'file';
    return /^(fetch|xhr|document|eventsource)$/.test(request.resourceType()) ? 'data' : undefined;
  }

  textOf({ status, headers, body }: Answer): string {
    return `${this.#steady(JSON.stringify([status, headers]))} ${this.#steady(body)}`;
  }

  #steady(body: string): string {
    return steadyText(body, this.config.appUrl);
  }
}

/** The headers of the tab's page request that an app may go by. */
export async function headersOf({ document }: Tab): Promise<Asker['headers'] | undefined> {
  const sent = await document?.response?.request().allHeaders();
  const isKept = ([name]: [string, string]): boolean => /^(user-agent|accept|sec-ch-ua)/.test(name);
  return sent && Object.fromEntries(Object.entries(sent).filter(isKept));
}

function addressOf(url: string): string {
  const { pathname, search } = new URL(url);
  return pathname + search;
}

async function bodyOf(request: Request): Promise<string | undefined> {
  return within(BODY_TIMEOUT, Promise.resolve(request.existingResponse()?.text())).catch(() => undefined);
}
