import type { BrowserContext } from 'playwright-core';
import { basicCredentials, basicToken } from '../../../config/accounts.ts';
import { presentHeaders } from '../../../config/browsers.ts';
import type { Config } from '../../../config/resolve.ts';
import { hasHeaders, withHeaders } from '../../gate/app-headers.ts';
import type { Header, Rule } from '../../gate/rules.ts';
import { sandboxRule } from '../../gate/sandbox.ts';
import type { PageSettings } from '../../page/page-log.ts';
import type { Bidi } from './bidi.ts';
import { gateFirefox } from './gate.ts';

/** The rules that hold for everything that Firefox sends. Most configs need none, and get no gate. */
export async function applyStandingRulesInFirefox(bidi: Bidi, { config, sandbox }: PageSettings): Promise<void> {
  const rules = [
    ...(sandbox.reachablePorts ? [sandboxRule(sandbox)] : []),
    ...(sendsCredentials(config) ? [credentialsRule(config)] : []),
  ];
  if (rules.length > 0) await gateFirefox(bidi, rules);
}

/** Firefox lets nobody intercept a service worker's requests. So service workers are blocked if there are rules. */
export function holdsServiceWorkers({ config, sandbox }: PageSettings): boolean {
  return sendsCredentials(config) || sandbox.reachablePorts !== undefined;
}

export async function holdServiceWorkers(context: BrowserContext, settings: PageSettings): Promise<void> {
  if (holdsServiceWorkers(settings)) await context.addInitScript(neverRegister);
}

function sendsCredentials(config: Config): boolean {
  return config.auth.basic !== undefined || hasHeaders(config);
}

/**
 * Adds `config.headers` to each request for the app's origin, and takes them off one that is redirected elsewhere.
 * `auth.basic` goes the same way, without waiting to be asked for.
 */
function credentialsRule(config: Config): Rule {
  const byOrigin = new Map([[new URL(config.appUrl).origin, presentHeaders(config.headers)]]);
  for (const credentials of basicCredentials(config) ?? [])
    byOrigin.getOrInsert(credentials.origin, {}).Authorization = `Basic ${basicToken(credentials)}`;
  const all = [...byOrigin.values()].flatMap((headers) => Object.entries(headers));
  const isAdded = ({ name, value }: Header): boolean =>
    all.some((one) => one[0].toLowerCase() === name.toLowerCase() && one[1] === value);
  return ({ url, headers, isRedirect }) => {
    const own = headers.filter((header) => !(isRedirect && isAdded(header)));
    return { kind: 'pass', headers: withHeaders(own, byOrigin.get(URL.parse(url)?.origin ?? '') ?? {}) };
  };
}

// Runs inside the page.
function neverRegister(): void {
  if (window.ServiceWorkerContainer) ServiceWorkerContainer.prototype.register = () => new Promise(() => {});
}
