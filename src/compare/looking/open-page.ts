// Opens a probe's page, and reads what it shows.

import type { Role } from '../../browser/auth/session-store.ts';
import { asksToSignIn, leadsToSignIn } from '../../browser/auth/sign-in-page.ts';
import type { PageLoad } from '../../browser/gate/page-load.ts';
import { takeScreenshot } from '../../browser/page/evidence.ts';
import { obstacleToOpening } from '../../browser/page/navigation.ts';
import type { Tab } from '../../browser/page/tab.ts';
import type { Dom } from '../../browser/view/dom.ts';
import { readPage } from '../../browser/view/read-page.ts';
import type { Visit } from '../../browser/visit.ts';
import { blankPage } from '../../checks/blank-page.ts';
import { runLogChecks } from '../../checks/log-checks.ts';
import { emptyContent, endlessLoading } from '../../checks/looks-broken/unfinished.ts';
import { checksOfRoute } from '../../config/page-checks.ts';
import type { Config } from '../../config/resolve.ts';
import { routeUrl } from '../../config/routes.ts';
import type { Route } from '../../config/schema.ts';
import type { Failure } from '../../results/failure.ts';
import type { Outcome } from '../../results/outcome.ts';
import { isBug, messageOf } from '../../system/errors.ts';
import { type Redact, withoutSecrets } from '../../system/redactor.ts';
import { type Capture, type CapturedPage, capturePage } from '../capture.ts';

/** How long a page that looks unfinished may take to show its content. */
const FINISHING = { quiet: 1500, atMost: 8000 };
const MAX_FILE_BYTES = 1024 * 1024;
/** The fields of a capture that are not redacted: addresses that are opened later, and the runner's own words. */
const KEPT_AS_IS = new Set([
  ...['appUrl', 'url', 'openedUrl', 'links', 'address', 'role', 'faults'],
  ...['kind', 'type', 'regions', 'slot', 'place', 'rowTag', 'appearance'],
]);

/** The page of one probe on one version. */
export class ProbedPage {
  #url = '';
  /** Why the browser shows no page for the address, in Playwright's words. */
  #unopened?: string;

  constructor(
    readonly visit: Visit,
    private readonly route: Route,
    private readonly context: { config: Config; redact: Redact },
  ) {}

  get isOpen(): boolean {
    return this.#unopened === undefined;
  }

  /** Returns an outcome if the page is not to blame for failing to open, as when the app is down. */
  async open(path: string, earlier?: PageLoad): Promise<Outcome | undefined> {
    const { visit } = this;
    const { config } = this.context;
    const { tab } = visit;
    this.#url = routeUrl(config.appUrl, path);
    const { ignore } = checksOfRoute(config.pageChecks, this.route);
    this.#unopened = await visit.goto(this.#url, { ignore, earlier }).then(
      () => undefined,
      (error: unknown) => {
        if (tab.isGone || isBug(error) || visit.signal.aborted) throw error;
        return messageOf(error);
      },
    );
    const response = tab.document?.response;
    if (response) visit.log.onDocument(response, this.route.expectStatus);
    if (this.#unopened) return tab.status >= 400 ? undefined : obstacleToOpening(this.#unopened, path, config);
    await visit.settle();
    return undefined;
  }

  async capture(): Promise<Capture> {
    const { visit } = this;
    const { tab, role, log, guard } = visit;
    const { config } = this.context;
    const page = this.isOpen ? await this.#readPage() : undefined;
    const url = page?.url ?? tab.requestedUrl;
    const capture: Capture = {
      appUrl: config.appUrl,
      role: role.account.role,
      openedUrl: this.#url,
      url,
      status: tab.document?.response && tab.status === 204 ? tab.document.response.status() : tab.status,
      asksToSignIn: page ? await this.#asksToSignIn(page, role) : leadsToSignIn(url, role, config),
      faults: this.faults(),
      page,
      file: /Download is starting/.test(this.#unopened ?? '') ? await this.#readFile(url) : undefined,
      held: (guard?.blockedRequests ?? []).map(({ method, url, body, headers }) => ({
        method,
        url,
        body: body ?? undefined,
        contentType: headers.find(({ name }) => /^content-type$/i.test(name))?.value,
      })),
      dialogs: log.dialogs.flatMap(({ type, message }) => (type === 'beforeunload' ? [] : message)),
    };
    // Redact now, since a message shortens the texts, and a shortened secret would not be recognised.
    return withoutSecrets(capture, this.context.redact, KEPT_AS_IS);
  }

  faults(): Failure[] {
    const { config, redact } = this.context;
    const settings = checksOfRoute(config.pageChecks, this.route);
    return runLogChecks({ config, settings, log: this.visit.log }, redact).failures;
  }

  /** Takes a screenshot in which these lines of text are outlined. */
  async screenshot(marks: string[]): Promise<Buffer | undefined> {
    const { tab } = this.visit;
    if (!this.isOpen || tab.isNavigating) return undefined;
    await markPage(tab, marks);
    return takeScreenshot(tab);
  }

  /** Reads the page, and again for a while if it looks unfinished or navigates while it is read. */
  async #readPage(): Promise<CapturedPage> {
    const { visit } = this;
    const readFinished = async (): Promise<CapturedPage | undefined> => {
      const page = await capturePage(visit.tab);
      const isUnfinished = page.isHtml && (blankPage(page) ?? endlessLoading(page) ?? emptyContent(page));
      return isUnfinished && !visit.guard?.blocked.size && visit.tab.status < 400 ? undefined : page;
    };
    const page = await readFinished().catch(() => undefined);
    if (page) return page;
    await visit.until(readFinished, FINISHING);
    await visit.settle({ atMost: FINISHING.atMost });
    return capturePage(visit.tab);
  }

  async #asksToSignIn({ url, fields }: CapturedPage, role: Role): Promise<boolean> {
    const mayAsk = url !== this.#url || fields.some(({ type }) => type === 'password');
    return mayAsk && asksToSignIn(this.visit.page, role, this.context.config, this.#url);
  }

  /** Asks for a download again, since the browser does not keep it. */
  async #readFile(url: string): Promise<Capture['file']> {
    const headers = this.visit.tab.document?.response?.headers() ?? {};
    const contentType = headers['content-type']?.split(';')[0] ?? '';
    if (!/^text\/|json|xml/.test(contentType) || Number(headers['content-length']) > MAX_FILE_BYTES)
      return { contentType };
    const timeout = this.context.config.navigationTimeout;
    const answer = await this.visit.page.request.get(url, { timeout, maxRedirects: 0 });
    return { contentType, text: answer.ok() ? (await answer.text()).slice(0, MAX_FILE_BYTES) : undefined };
  }
}

/** Outlines these lines of text, for a screenshot. */
export async function markPage(tab: Tab, marks: string[]): Promise<void> {
  await readPage(tab, { mark: markLines }, marks).catch(() => {});
}

// Runs inside the page.
function markLines(dom: Dom, marks: string[]): void {
  const blocks = dom.text().allLines.flatMap(({ text, block }) => (marks.includes(text) ? block : []));
  for (const block of blocks as HTMLElement[]) {
    block.style.setProperty('outline', '3px solid #e5007d', 'important');
    block.style.setProperty('outline-offset', '-1px', 'important');
  }
  const [first] = blocks;
  if (first && first.getBoundingClientRect().bottom > innerHeight * 0.8)
    first.scrollIntoView({ block: 'center', behavior: 'instant' });
}
