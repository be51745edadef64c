import type { Page } from 'playwright-core';
import { closeWithin } from '../browser/close-within.ts';
import { answerDialogs } from '../browser/page/dialogs.ts';
import { landingOf } from '../browser/page/landing.ts';
import { errorCodeIn } from '../browser/page/navigation-errors.ts';
import { NetworkTracker } from '../browser/page/network-tracker.ts';
import { openAfresh } from '../browser/page/open-afresh.ts';
import { answerPausedRequest } from '../browser/page/paused-request.ts';
import { hazardOf } from '../config/hazards.ts';
import type { Config } from '../config/resolve.ts';
import { routeOf, routeUrl } from '../config/routes.ts';
import { messageOf } from '../system/errors.ts';
import { within } from '../system/waiting.ts';
import type { Visit } from './crawl.ts';
import { NO_CONTENT, readContent } from './page-content.ts';
import { readFrames } from './read-frames.ts';
import { WHY } from './reasons.ts';
import { NO_SCREEN } from './screen.ts';

const READ_TIMEOUT = 10_000;
const CLOSE_TIMEOUT = 5000;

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
      if (!response.request().isNavigationRequest() || response.frame() !== page.mainFrame()) return;
      this.#status = response.status();
      if (this.#status === 401 && /\bbasic\b/i.test(response.headers()['www-authenticate'] ?? ''))
        this.#refused = WHY.needsBasicAuth;
    });
  }

  /** `refusalOf` also knows the excluded routes, and those whose links read "Sign out". */
  static async on(page: Page, config: Config, refusalOf: (route: string) => string | undefined): Promise<CrawlTab> {
    const tab = new CrawlTab(page, config);
    // Playwright's own interception does not see the hops of a redirect.
    const session = await page.context().newCDPSession(page);
    const { frameTree } = await session.send('Page.getFrameTree');
    session.on('Fetch.requestPaused', ({ requestId, request, frameId }) => {
      const route = routeOf(config.appUrl, request.url);
      const isOwnOrigin = new URL(request.url).origin === new URL(config.appUrl).origin;
      const hazard = isOwnOrigin ? (route ? refusalOf(route) : hazardOf(new URL(request.url).pathname)) : WHY.leadsOff;
      if (hazard && frameId === frameTree.frame.id) tab.#refused = hazard;
      answerPausedRequest(session, requestId, { abort: Boolean(hazard) });
    });
    await session.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] });
    return tab;
  }

  get isGone(): boolean {
    return this.page.isClosed();
  }

  async open(route: string, signal: AbortSignal): Promise<Visit> {
    this.#refused = undefined;
    this.#status = 0;
    const result = await this.#load(routeUrl(this.config.appUrl, route), signal).catch(
      async (error): Promise<Visit> => {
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
            screen: NO_SCREEN,
          };
        if (message.includes('ERR_INVALID_AUTH_CREDENTIALS')) return { kind: 'left-out', why: WHY.needsBasicAuth };
        if (/Download is starting|ERR_ABORTED/.test(message)) return { kind: 'left-out', why: WHY.file };
        return { kind: 'left-out', why: `it did not open (${errorCodeIn(message)})` };
      },
    );
    return this.#refused ? { kind: 'left-out', why: this.#refused } : result;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await closeWithin(CLOSE_TIMEOUT, this.page);
  }

  async #load(url: string, signal: AbortSignal): Promise<Visit> {
    const { page, config } = this;
    await openAfresh(page, url, config.navigationTimeout);
    await this.#network.settled({ quiet: 250, atMost: 8000, signal });
    const { panelId } = config.auditPanel;
    const read = () =>
      Promise.all([landingOf(page, config, url), readFrames(page, panelId), page.evaluate(readContent)]);
    // An app that draws itself in the browser may take a moment more.
    const drawn = (): Promise<boolean> =>
      page.evaluate(() => document.body.innerText.trim().length > 20 || document.links.length + frames.length > 0);
    const seen = await within(
      READ_TIMEOUT,
      this.#network.until(drawn, { quiet: 1500, atMost: 4000, signal }).then(read),
    );
    if (!seen) throw new Error('the page hangs');

    const [landing, { isHtml, links, screen }, content] = seen;
    const landedOn = routeOf(config.appUrl, page.url());
    if (!isHtml && this.#status < 400) return { kind: 'left-out', why: WHY.file };
    if (!landedOn && landing !== 'signed-out') return { kind: 'left-out', why: WHY.leadsOff };
    return { kind: 'page', status: this.#status, landing, landedOn: landedOn ?? '/', links, content, screen };
  }
}
