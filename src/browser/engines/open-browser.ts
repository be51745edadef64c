import type { Browser } from 'playwright-core';
import { ENDPOINT } from '../../config/browsers.ts';
import { isFirefox } from '../../results/firefox.ts';
import { withSandboxArgs } from '../gate/sandbox.ts';
import { applyStandingRules } from '../gate/standing-rules.ts';
import type { PageSettings } from '../page/page-log.ts';
import { watchSharedWorkers } from '../page/shared-workers.ts';
import { connectTo } from './endpoint.ts';
import { executableFor } from './find-browser.ts';
import { launchFirefox } from './firefox/launch-firefox.ts';
import { launchChrome } from './launch-chrome.ts';

export interface LaunchSettings extends PageSettings {
  /** The folder of the audit extension. It is set only for the browsers that check routes. */
  extensionDir?: string;
}

/** The functions that open the named browser: one per remote endpoint, or a single one for a local browser. */
export function browserOpeners(settings: LaunchSettings, name?: string): (() => Promise<Browser>)[] {
  const { config, sandbox, extensionDir } = settings;
  if (isFirefox(name)) return [async () => launchFirefox(await executableFor(config, name), settings)];
  const { chrome, endpoints } = config;
  if (name === ENDPOINT) return endpoints.map((endpoint) => () => connectTo(endpoint, config));
  const launch = async (): Promise<Browser> => {
    const executable = await executableFor({ chrome, extensionDir }, name);
    const args = withSandboxArgs(chrome.args, config.appUrl, sandbox);
    const browser = await launchChrome({ executable, headless: chrome.headless, args, extensionDir });
    await applyStandingRules(browser, settings);
    await watchSharedWorkers(browser);
    return browser;
  };
  return [launch];
}
