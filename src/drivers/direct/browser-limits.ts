import { isLocalChrome } from '../../browser/engines/browser-names.ts';
import { checksOfRoute } from '../../config/page-checks.ts';
import type { Config } from '../../config/resolve.ts';
import { isFirefox } from '../../results/firefox.ts';
import { type ContentScripts, contentScriptsOf } from '../panel/content-scripts.ts';

/** How routes are checked in one browser. */
export interface BrowserSetup {
  /** Without an extension that the browser cannot run. */
  config: Config;
  /** Where the extension is not loaded from its folder. */
  contentScripts?: ContentScripts;
  /** What is left out, for the start of the run. */
  warnings: string[];
  /** The same, for the note of each result. */
  remarks: string[];
}

export function setupFor(config: Config, browser: string | undefined): BrowserSetup {
  const place = isFirefox(browser) ? 'in Firefox' : 'through an endpoint';
  const routes = Object.values(config.routes).flat();
  const pressesControls =
    isFirefox(browser) && routes.some((route) => checksOfRoute(config.pageChecks, route).controls);
  const warnings = pressesControls
    ? ['pageChecks.controls does not run in Firefox, where not every write can be blocked.']
    : [];
  const contentScripts =
    config.extensionDir && !isLocalChrome(browser) ? contentScriptsOf(config.extensionDir) : undefined;
  if (!contentScripts?.lacking.length) return { config, contentScripts, warnings, remarks: [] };

  const remark = `The audit extension does not run ${place}, as it uses ${contentScripts.lacking.join(' and ')}.`;
  return { config: { ...config, extensionDir: undefined }, warnings: [...warnings, remark], remarks: [remark] };
}
