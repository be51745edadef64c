import type { OwnChrome } from '../browser/own-chrome.ts';
import { NAMES_A_SIGN_IN } from '../browser/sign-in-visit.ts';
import type { Config } from '../config/resolve.ts';
import { routeOf, routeUrl } from '../config/routes.ts';
import { abortable, sleep } from '../system/waiting.ts';
import type { Frontier } from './frontier.ts';
import type { PageContent } from './page-content.ts';
import { Scout, type Sighting } from './scout.ts';

export interface FoundPage {
  route: string;
  status: number;
  /** Another page of the app. */
  redirectsTo?: string;
  content: PageContent;
}

export interface Crawl {
  config: Config;
  chrome: OwnChrome;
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
export async function crawl(errand: Crawl): Promise<FoundPage[]> {
  const { config, chrome, section, frontier, signal } = errand;
  const pages: FoundPage[] = [];
  let busy = 0;

  async function work(): Promise<void> {
    let scout: Scout | undefined;
    const look = async (route: string): Promise<Sighting> => {
      if (!scout || scout.isGone)
        scout = await Scout.on(await chrome.newTab({ section }), config, (to) => frontier.hazardOf(to));
      return abortable(scout.look(route, signal), signal);
    };
    for (let route = frontier.next(); route || busy > 0; route = frontier.next()) {
      if (!route) {
        await sleep(20, signal);
        continue;
      }
      busy++;
      try {
        errand.onPage(route);
        const first = await look(route);
        const isSignedOut = first.kind === 'page' && first.landing === 'signed-out';
        const isRenewed =
          isSignedOut &&
          (await chrome.signIn({ section }, routeUrl(config.appUrl, route), signal)).kind === 'signed-in';
        pages.push(...digest(route, isRenewed ? await look(route) : first, errand));
      } finally {
        busy--;
      }
    }
    await scout?.[Symbol.asyncDispose]();
  }

  await Promise.all(Array.from({ length: TABS }, work));
  return pages;
}

function digest(route: string, sighting: Sighting, { frontier, config }: Crawl): FoundPage[] {
  const leaveOut = (why: string): [] => {
    frontier.leftOut.set(route, why);
    return [];
  };
  if (sighting.kind === 'left-out') return leaveOut(sighting.why);
  const { status, landing, landedOn, links, content } = sighting;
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
  const leadsToSignIn = landing === 'elsewhere' && NAMES_A_SIGN_IN.test(target) && !NAMES_A_SIGN_IN.test(route);
  if (landing === 'signed-out' || leadsToSignIn) return leaveOut(NEEDS_SIGN_IN);
  return [{ route, status, content, redirectsTo: landing === 'elsewhere' ? target : undefined }];
}
