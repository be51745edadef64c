import { SIGN_IN_PATH } from '../browser/auth/sign-in-tab.ts';
import { shareSessionStorage } from '../browser/auth/stored-session.ts';
import type { OwnBrowser } from '../browser/own-browser.ts';
import type { Config } from '../config/resolve.ts';
import { routeOf, routeUrl } from '../config/routes.ts';
import { abortable, sleep } from '../system/waiting.ts';
import { type CrawlResult, CrawlTab } from './crawl-tab.ts';
import type { Frontier } from './frontier.ts';
import type { PageContent } from './page-content.ts';

export interface FoundPage {
  route: string;
  status: number;
  /** Another page of the app. */
  redirectsTo?: string;
  content: PageContent;
}

export interface Crawl {
  config: Config;
  browser: OwnBrowser;
  /** Whose account is used. */
  section: string;
  frontier: Frontier;
  onPage(route: string): void;
  signal: AbortSignal;
}

const TABS = 4;
const NOT_A_ROUTE = [401, 403, 404, 405, 410];
export const NEEDS_SIGN_IN = 'it asks for a sign-in';

export const IS_GONE = [404, 410].map(answers);

function answers(status: number): string {
  return `it answers ${status}`;
}

/** Opens what the frontier holds, and what those pages link to, until nothing is left. */
export async function crawl(context: Crawl): Promise<FoundPage[]> {
  const { config, browser, section, frontier, signal } = context;
  const pages: FoundPage[] = [];
  let busy = 0;
  const role = browser.sessions.roleOf(section);
  await using tabs = await browser.newContext(undefined, role.session);
  let { generation } = role;

  async function signIn(route: string): Promise<boolean> {
    const { kind } = await browser.signIn({ section }, routeUrl(config.appUrl, route), signal);
    if (role.session && role.generation !== generation) {
      generation = role.generation;
      await tabs.setStorageState(role.session);
      await shareSessionStorage(tabs, role.session);
    }
    return kind === 'signed-in';
  }

  async function work(): Promise<void> {
    let tab: CrawlTab | undefined;
    const open = async (route: string): Promise<CrawlResult> => {
      if (!tab || tab.isGone) tab = await CrawlTab.on(await tabs.newPage(), config, (to) => frontier.hazardOf(to));
      return abortable(tab.open(route, signal), signal);
    };
    for (let route = frontier.next(); route || busy > 0; route = frontier.next()) {
      if (!route) {
        await sleep(20, signal);
        continue;
      }
      busy++;
      try {
        context.onPage(route);
        const first = await open(route);
        const isSignedOut = first.kind === 'page' && first.landing === 'signed-out';
        const isRenewed = isSignedOut && (await signIn(route));
        pages.push(...pagesFrom(route, isRenewed ? await open(route) : first, context));
      } finally {
        busy--;
      }
    }
    await tab?.[Symbol.asyncDispose]();
  }

  await Promise.all(Array.from({ length: TABS }, work));
  return pages;
}

function pagesFrom(route: string, result: CrawlResult, { frontier, config }: Crawl): FoundPage[] {
  const leaveOut = (why: string): [] => {
    frontier.leftOut.set(route, why);
    return [];
  };
  if (result.kind === 'left-out') return leaveOut(result.why);
  const { status, landing, landedOn, links, content } = result;
  if (NOT_A_ROUTE.includes(status)) return leaveOut(answers(status));

  const target = landedOn.replace(/\?[^#]*/, '');
  const offers = links.flatMap((link) => {
    const to = link.href.endsWith('#') ? undefined : routeOf(config.appUrl, link.href);
    const beside = to ? undefined : routeOf(new URL(config.appUrl).origin, link.href);
    if (beside && !link.href.endsWith('#')) frontier.leftOut.set(beside, "it is outside appUrl's path");
    return to ? [{ route: to, link }] : [];
  });
  frontier.add([...(landing === 'there' ? [] : [{ route: target }]), ...offers]);
  // A sign-in page need not have a password field: it may ask for an address first, or show account cards.
  const leadsToSignIn = landing === 'elsewhere' && SIGN_IN_PATH.test(target) && !SIGN_IN_PATH.test(route);
  if (landing === 'signed-out' || leadsToSignIn) return leaveOut(NEEDS_SIGN_IN);
  return [{ route, status, content, redirectsTo: landing === 'elsewhere' ? target : undefined }];
}
