import { basicCredentials } from '../../config/accounts.ts';
import { ENDPOINT } from '../../config/browsers.ts';
import type { Config } from '../../config/resolve.ts';
import { isFirefox } from '../../results/firefox.ts';
import { messageOf, SetupError } from '../../system/errors.ts';
import { within } from '../../system/waiting.ts';
import { BrowserError } from '../browser-error.ts';
import { deviceOptions } from './devices.ts';
import { connectTo } from './endpoint.ts';
import { executableFor } from './find-browser.ts';
import { holdsServiceWorkers } from './firefox/standing-rules.ts';

const CLOSE_TIMEOUT = 5000;

/** Checks the configured browsers and devices. Returns warnings, or rejects with a `SetupError` if one is unusable. */
export async function checkBrowsers(
  config: Config,
  names: (string | undefined)[],
  extensionDir?: string,
): Promise<string[]> {
  const warnings: string[] = [];
  for (const name of new Set(names)) {
    if (name === ENDPOINT) warnings.push(...(await checkEndpoints(config)));
    else await executableFor({ chrome: config.chrome, extensionDir }, name);
  }
  for (const device of config.devices) {
    const { isMobile, hasTouch } = await deviceOptions(device);
    if ((isMobile || hasTouch) && names.some(isFirefox))
      warnings.push(
        `Firefox has the size and user agent of ${device}, but neither its touch input nor its page scaling.`,
      );
  }
  if (names.some(isFirefox) && holdsServiceWorkers({ config, sandbox: {} }))
    warnings.push('Firefox starts no service worker, because headers and auth.basic cannot be added to its requests.');
  basicCredentials(config);
  return warnings;
}

async function checkEndpoints(config: Config): Promise<string[]> {
  const attempts = config.endpoints.map((endpoint) =>
    connectTo(endpoint, config).then(
      (browser) => within(CLOSE_TIMEOUT, browser.close()),
      (error: unknown) => (error instanceof BrowserError ? `${messageOf(error)}.` : Promise.reject(error)),
    ),
  );
  const problems = (await Promise.all(attempts)).flatMap((problem) => problem ?? []);
  if (problems.length === attempts.length)
    throw new SetupError(
      problems.join('\n') || "The endpoint has no URL. In the config, write browsers: [{ endpoint: 'ws://…' }].",
    );
  return problems.map((problem) => `${problem} The other endpoints take its share.`);
}
