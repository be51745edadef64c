import type { Page } from 'playwright-core';
import type { Landing } from '../browser/page/destination.ts';
import { answerDialogs } from '../browser/page/dialogs.ts';
import { landingOf } from '../browser/page/landing.ts';
import { NetworkTracker } from '../browser/page/network-tracker.ts';
import { openAfresh } from '../browser/page/open-afresh.ts';
import { hazardOf, type Link } from '../config/hazards.ts';
import type { Config } from '../config/resolve.ts';
import { routeOf, routeUrl } from '../config/routes.ts';
import { messageOf } from '../system/errors.ts';
import { within } from '../system/waiting.ts';
import { NO_CONTENT, type PageContent, readContent } from './page-content.ts';

export type CrawlResult =
  | { kind: 'page'; status: number; landing: Landing; landedOn: string; links: Link[]; content: PageContent }
  | { kind: 'left-out'; why: string };

export const LEADS_OFF = 'it leads off the app';
const READ_TIMEOUT = 10_000;

/** A tab that opens routes and reads them. It never leaves the app or follows a hazardous link, even by a redirect. */
export class CrawlTab implements AsyncDisposable {
  readonly #network: NetworkTracker;
  #refused?: string;
  #status = 0;

  private constructor(
    private readonly page: Page,
    private readonly config: Config,
  ) {
    this.#network = new NetworkTracker(page);
    answerDialogs(page);
    page.on('popup', (popup) => popup.close().catch(() => {}));
    page.on('response', (response) => {
      if (response.request().isNavigationRequest() && response.frame() === page.mainFrame())
        this.#status = response.status();
    });
  }

  /** `isHazard` also knows the routes whose links read "Sign out". */
  static async on(page: Page, config: Config, isHazard: (route: string) => string | undefined): Promise<CrawlTab> {
    const tab = new CrawlTab(page, config);
    // Playwright's own interception does not see the hops of a redirect.
    const session = await page.context().newCDPSession(page);
    const { frameTree } = await session.send('Page.getFrameTree');
    session.on('Fetch.requestPaused', ({ requestId, request, frameId }) => {
      const route = routeOf(config.appUrl, request.url);
      const isOwnOrigin = new URL(request.url).origin === new URL(config.appUrl).origin;
      const hazard = isOwnOrigin ? (route ? isHazard(route) : hazardOf(new URL(request.url).pathname)) : LEADS_OFF;
      if (hazard && frameId === frameTree.frame.id) tab.#refused = hazard;
      const answer = hazard
        ? session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' })
        : session.send('Fetch.continueRequest', { requestId });
      answer.catch(() => {});
    });
    await session.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] });
    return tab;
  }

  get isGone(): boolean {
    return this.page.isClosed();
  }

  async open(route: string, signal: AbortSignal): Promise<CrawlResult> {
    this.#refused = undefined;
    this.#status = 0;
    const result = await this.#load(routeUrl(this.config.appUrl, route), signal).catch(
      async (error): Promise<CrawlResult> => {
        signal.throwIfAborted();
        await this[Symbol.asyncDispose]();
        const message = messageOf(error);
        if (this.#status >= 400)
          return {
            kind: 'page',
            status: this.#status,
            landing: 'there',
            landedOn: route,
            links: [],
            content: NO_CONTENT,
          };
        if (/Download is starting|ERR_ABORTED/.test(message)) return { kind: 'left-out', why: 'it is a file' };
        return {
          kind: 'left-out',
          why: `it did not open (${/net::\w+/.exec(message)?.[0] ?? message.split('\n')[0]})`,
        };
      },
    );
    return this.#refused ? { kind: 'left-out', why: this.#refused } : result;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await within(
      5000,
      this.page.close().catch(() => {}),
    );
  }

  async #load(url: string, signal: AbortSignal): Promise<CrawlResult> {
    const { page, config } = this;
    await openAfresh(page, url, config.navigationTimeout);
    await this.#network.settled({ quiet: 250, atMost: 8000, signal });
    const read = (): Promise<[Landing, ReturnType<typeof readLinks>, PageContent]> =>
      Promise.all([landingOf(page, config, url), page.evaluate(readLinks), page.evaluate(readContent)]);
    // An app that draws itself in the browser may take a moment more.
    const drawn = (): Promise<boolean> =>
      page.evaluate(() => document.body.innerText.trim().length > 20 || document.links.length > 0);
    const seen = await within(
      READ_TIMEOUT,
      this.#network.until(drawn, { quiet: 1500, atMost: 4000, signal }).then(read),
    );
    if (!seen) throw new Error('the page hangs');

    const [landing, { isHtml, links }, content] = seen;
    const landedOn = routeOf(config.appUrl, page.url());
    if (!isHtml && this.#status < 400) return { kind: 'left-out', why: 'it is a file' };
    if (!landedOn && landing !== 'signed-out') return { kind: 'left-out', why: LEADS_OFF };
    return { kind: 'page', status: this.#status, landing, landedOn: landedOn ?? '/', links, content };
  }
}

// Runs inside the page.
function readLinks(): { isHtml: boolean; links: Link[] } {
  const ACTS =
    '[data-method]:not([data-method=get i]), [data-turbo-method]:not([data-turbo-method=get i]), [data-confirm], ' +
    '[data-turbo-confirm], [hx-post], [hx-put], [hx-patch], [hx-delete], [hx-confirm], [onclick*="confirm("]';
  const all = (root: ParentNode): Element[] =>
    [...root.querySelectorAll('*')].flatMap((element) =>
      element.shadowRoot && element.localName !== 'nextjs-portal' ? all(element.shadowRoot) : [element],
    );
  const anchors = [...new Set([...document.links, ...all(document)])].filter(
    (element) => element instanceof HTMLAnchorElement || element instanceof HTMLAreaElement,
  );
  const labelOf = (element: Element): string =>
    [
      element.textContent,
      ...['aria-label', 'title', 'alt'].map(
        (name) => element.getAttribute(name) ?? element.querySelector(`[${name}]`)?.getAttribute(name),
      ),
    ].join(' ');
  return {
    isHtml: document.contentType.includes('html'),
    links: anchors.slice(0, 20_000).map((anchor) => ({
      href: anchor.href,
      text: labelOf(anchor).replace(/\s+/g, ' ').trim().slice(0, 200),
      acts: anchor.matches(ACTS),
      isInMenu: anchor.matches(':is(nav, aside, [role=navigation]) *'),
      isDownload: anchor.hasAttribute('download'),
      onlyAsks: anchor.matches('html:has(link[href*="admin/css/base"]) .submit-row a.deletelink'),
    })),
  };
}
