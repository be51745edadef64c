// Applies the sandbox and `config.headers` rules to all of a Chrome's requests. Most configs need no interception.

import type { Browser, BrowserContext } from 'playwright-core';
import type { PageSettings } from '../page/page-log.ts';
import { appHeadersRule, hasHeaders } from './app-headers.ts';
import type { Only } from './devtools.ts';
import { gateBrowser, gateContext } from './gate.ts';
import type { Rule } from './rules.ts';
import { closeSockets, sandboxRule } from './sandbox.ts';

export async function applyStandingRules(browser: Browser, settings: PageSettings): Promise<void> {
  const rules = standingRules(settings);
  if (rules.length > 0) await gateBrowser(browser, rules, scopeOf(settings));
}

/** Like `applyStandingRules`, but for one context of a remote browser that other clients share. */
export async function applyStandingRulesIn(context: BrowserContext, settings: PageSettings): Promise<void> {
  const rules = standingRules(settings);
  if (rules.length > 0) await gateContext(context, rules, scopeOf(settings));
  if (settings.sandbox.reachablePorts) await closeSockets(context, settings.sandbox);
}

function standingRules({ config, sandbox }: PageSettings): Rule[] {
  return [
    ...(sandbox.reachablePorts ? [sandboxRule(sandbox)] : []),
    ...(hasHeaders(config) ? [appHeadersRule(config)] : []),
  ];
}

function scopeOf({ config, sandbox }: PageSettings): Only {
  return sandbox.reachablePorts ? {} : { origin: new URL(config.appUrl).origin };
}
