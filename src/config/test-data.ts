import { SetupError } from '../system/errors.ts';
import { isLocal } from './dev-command.ts';
import type { Config } from './resolve.ts';

/**
 * Throws unless the app holds only test data. Call it before pressing any buttons. `what` names the feature, such as
 * `pageChecks.controls`.
 */
export function requireTestData(config: Config, what: string, alternative = ''): void {
  if (holdsTestData(config)) return;
  const { origin } = new URL(config.appUrl);
  throw new SetupError(
    `${what} presses buttons, and ${origin} is not this machine. If it holds only test data, add testData: ['${origin}']. ${alternative}`.trim(),
  );
}

/** Whether the app runs on this machine, or `testData` lists it. */
export function holdsTestData(config: Config): boolean {
  return isLocal(config.appUrl) || isListed(new URL(config.appUrl).origin, config);
}

/**
 * Whether claude may view and interact with a page. Stricter than `isAppUrl`: the page's origin must be that of
 * `appUrl`, be listed in `testData`, or be a local one in `appOrigins`.
 */
export function isTestOrigin(url: string, config: Config): boolean {
  const origin = URL.parse(url)?.origin ?? 'null';
  const named = [config.appUrl, ...config.appOrigins.filter((one) => URL.canParse(one) && isLocal(one))];
  return named.some((one) => new URL(one).origin === origin) || isListed(origin, config);
}

/** Whether a URL is an HTTP page that `isTestOrigin` rejects. `about:blank` and similar URLs do not count. */
export function isOnOtherSite(url: string, config: Config): boolean {
  return url.startsWith('http') && !isTestOrigin(url, config);
}

function isListed(origin: string, { testData }: Config): boolean {
  return testData.some((listed) => patternOf(listed).test(origin));
}

// Converts a `testData` entry to a regex. `*` matches no dot, so `https://pr-*.example.com` cannot match other sites.
function patternOf(listed: string): RegExp {
  const [, scheme = 'https://', host = ''] = /^(https?:\/\/)?([^/]*)/i.exec(listed) ?? [];
  const origin = (scheme + host).replace(/^(https:.*):443$|^(http:.*):80$/i, '$1$2');
  return new RegExp(`^${origin.split('*').map(RegExp.escape).join('[\\w-]*')}$`, 'i');
}
