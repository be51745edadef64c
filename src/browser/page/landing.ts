import type { Page } from 'playwright-core';
import type { Config } from '../../config/resolve.ts';
import type { Route } from '../../config/schema.ts';
import { destinationOf, judgeLanding, type Landing, placeOf, queryOf } from './destination.ts';
import { sourceWith } from './source-with.ts';

/** Whether the open page is at `url` (`there`), on a sign-in page (`signed-out`), or on another page. */
export function landingOf(page: Page, config: Config, url: string): Promise<Landing> {
  return page.evaluate(`(() => { ${landingSource(config, url)}; return judgeLanding() })()`);
}

/** Source code that declares `judgeLanding` with the destination of one URL built in. */
export function landingSource({ appUrl, auth }: Config, url: string, expectRedirect?: Route['expectRedirect']): string {
  const to = destinationOf(url, { ...auth, appUrl, expectRedirect });
  return [placeOf, to.query ? queryOf : '', sourceWith(judgeLanding, 'TO', { ...to })].join(';');
}
