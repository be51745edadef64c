import { readLinks } from '../../browser/view/links.ts';
import type { Visit } from '../../browser/visit.ts';
import { HAZARD, hazardOf, type Link } from '../../config/hazards.ts';
import { judgeStructure } from '../../config/link-structure.ts';
import type { Config } from '../../config/resolve.ts';
import { routeOf } from '../../config/routes.ts';
import { addressOf } from '../files/step-rules.ts';

/**
 * Remembers which links change data or sign out. A link's text and attributes reveal more than its address, and claude
 * could copy the address from the page and open it directly.
 */
export class ActionLinks {
  /** For each address, why it must not be opened. Undefined if the address is known to be an ordinary page. */
  readonly #hazards = new Map<string | undefined, string | undefined>();
  /** URLs known to be ordinary pages: the config's routes, and others that a sweep has opened. */
  readonly #screens: Set<string | undefined>;

  constructor(private readonly config: Config) {
    this.#screens = new Set(
      Object.values(config.routes).flatMap((all) => all.map(({ path }) => addressOf(path, config))),
    );
  }

  /** Marks a route as an ordinary page, even if its address looks as if it could be an action. */
  addScreen(route: string): void {
    this.#screens.add(addressOf(route, this.config));
  }

  /** The reason why opening the route, or clicking `link` to it, may change data or sign out. Undefined if safe. */
  hazardOf(route: string, link?: Link): string | undefined {
    const address = addressOf(route, this.config);
    const own = hazardOf(route, link);
    if (own && own !== HAZARD.doubtful) return own;
    if (this.#screens.has(address)) return undefined;
    if (this.#hazards.has(address)) return this.#hazards.get(address);
    return own ?? (!link && judgeStructure(route) === 'doubtful' ? HAZARD.doubtful : undefined);
  }

  async learnFrom({ tab, signal }: Visit): Promise<void> {
    // Reading the links fails if the document is replaced just then.
    const links = await tab.answered(
      tab.page.evaluate(readLinks, null).catch(() => []),
      signal,
    );
    // Skip links that send another method than GET, and those with `href=""`: they say nothing about opening the URL.
    for (const link of links.filter(({ href, sendsOtherMethod }) => !sendsOtherMethod && href !== tab.page.url())) {
      const route = routeOfLink(link, tab.page.url(), this.config);
      if (!route) continue;
      const address = addressOf(route, this.config);
      const [known, hazard] = [this.#hazards.get(address), hazardOf(route, link)];
      // If the URL was only suspected of being an action, another link to it settles the question.
      const isUndecided = !this.#hazards.has(address) || known === HAZARD.doubtful;
      if (isUndecided || (hazard && hazard !== HAZARD.doubtful)) this.#hazards.set(address, hazard);
    }
  }
}

/** The route that a link leads to. Undefined for another site, or for a `#` link, which acts as a button. */
export function routeOfLink({ href }: Link, pageUrl: string, { appUrl }: Config): string | undefined {
  const withoutAnchor = (url: string): string => url.replace(/#(?![!/]).*/, '');
  const isOnPage = href.includes('#') && withoutAnchor(href) === withoutAnchor(pageUrl);
  return isOnPage || href === '' ? undefined : routeOf(appUrl, withoutAnchor(href));
}
