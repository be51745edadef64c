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

/** Applies the sandbox and credential rules to all of Firefox's requests. Most configs need no interception. */
export async function applyStandingRulesInFirefox(bidi: Bidi, { config, sandbox }: PageSettings): Promise<void> {
  const rules = [
    ...(sandbox.reachablePorts ? [sandboxRule(sandbox)] : []),
    ...(sendsCredentials(config) ? [credentialsRule(config)] : []),
  ];
  if (rules.length > 0) await gateFirefox(bidi, rules);
}

/** Whether service workers must be blocked: there are request rules, and Firefox cannot apply them to a worker. */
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
 * A rule that adds `config.headers` to requests for the app's origin, and removes them on a redirect to another origin.
 * It sends `auth.basic` in the same way, without waiting for a 401 challenge.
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
