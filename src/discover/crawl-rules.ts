// Returns the reason why the crawl must not request a route, or undefined if the route is safe.

import type { Browser, BrowserContext, Page } from 'playwright-core';
import { classifyRequest } from '../browser/gate/classify.ts';
import { gateBrowser, gateTabs } from '../browser/gate/gate.ts';
import { preventHiddenRequests, preventSpeculation } from '../browser/gate/hidden-requests.ts';
import { isPrefetch } from '../browser/gate/looking.ts';
import type { Gate, Rule } from '../browser/gate/rules.ts';
import { pathOf } from '../config/address-parts.ts';
import { HAZARD, hazardOf } from '../config/hazards.ts';
import type { Config } from '../config/resolve.ts';
import { routeOf } from '../config/routes.ts';
import { WHY } from './reasons.ts';
import { scopeOf } from './scope.ts';

export type RefusalOf = (route: string) => string | undefined;

/**
 * The reason to block a page or frame load of `url` in a tab that is opening the route `opened`. Undefined if `url` may
 * load.
 */
export function documentRefusal(
  url: string,
  opened: string,
  { appUrl }: Config,
  refusalOf: RefusalOf,
): string | undefined {
  const { origin, pathname, search } = new URL(url);
  if (origin !== new URL(appUrl).origin) return WHY.leadsOff;
  const route = routeOf(appUrl, url);
  const refusal = route ? refusalOf(route) : hazardOf(pathname + search);
  // A secret in the URL of a redirect or a frame is harmless, since that URL is never written to the config.
  if (refusal === HAZARD.secret) return undefined;
  // Allow a redirect to a deeper path: a record's page often redirects to its first tab, or to a URL with its name.
  const leadsDeeper = `${pathOf(route ?? '')}/`.startsWith(pathOf(opened).replace(/\/?$/, '/'));
  return refusal === HAZARD.doubtful && leadsDeeper ? undefined : refusal;
}

/** Blocks risky requests other than page loads during a crawl: from scripts, images, prefetches, workers and popups. */
export async function guardBackground(page: Page, config: Config): Promise<Gate> {
  const context = page.context();
  const speculationRule = await preventHiddenRequests(context);
  await gateTabs(page, [({ opens }) => (opens === 'popup' ? { kind: 'abort' } : undefined)]);
  return gateBrowser(browserOf(context), [speculationRule, backgroundRule(config)]);
}

/**
 * Blocks risky requests during a sign-in. Redirects are allowed, but the final page must not prefetch links or load an
 * action URL, such as `/logout`, as an image.
 */
export async function guardSignIn(context: BrowserContext, config: Config): Promise<void> {
  const inBackground = backgroundRule(config);
  const rule: Rule = (request) => (isPrefetch(request) || request.type === 'image' ? inBackground(request) : undefined);
  const gate = await gateBrowser(browserOf(context), [await preventSpeculation(context), rule]);
  context.once('close', () => gate[Symbol.asyncDispose]());
}

function browserOf(context: BrowserContext): Browser {
  const browser = context.browser();
  if (!browser) throw new Error('The context has no browser.');
  return browser;
}

function backgroundRule(config: Config): Rule {
  const { isExcluded } = scopeOf(config);
  return (request) => {
    const route = routeOf(config.appUrl, request.url);
    if (isPrefetch(request) || (route !== undefined && isExcluded(route))) return { kind: 'abort' };
    if (request.type === 'document' || classifyRequest(request, config) !== 'action') return undefined;
    // A CSRF token alone is no reason to block a request: many apps send the token with read-only requests too.
    return route === undefined || hazardOf(route) === HAZARD.sessionToken ? undefined : { kind: 'abort' };
  };
}
