import { isLocalChrome } from '../../browser/engines/browser-names.ts';
import { checksOfRoute } from '../../config/page-checks.ts';
import type { Config } from '../../config/resolve.ts';
import { isFirefox } from '../../results/firefox.ts';
import { type ContentScripts, contentScriptsOf } from '../panel/content-scripts.ts';

/** Which checks one browser can run on routes, and how it gets the audit extension. */
export interface BrowserSetup {
  /** False if there is no audit extension, or if this browser cannot run it. */
  runsPanel: boolean;
  /** Set if this browser cannot load the extension, so that its scripts have to be put into each page. */
  contentScripts?: ContentScripts;
  /** Warnings about checks that cannot run in this browser. They are printed when the run starts. */
  warnings: string[];
  /** The subset of `warnings` that is also added to the note of each route's result. */
  remarks: string[];
}

export function setupFor(config: Config, browser: string | undefined): BrowserSetup {
  const place = isFirefox(browser) ? 'in Firefox' : 'through an endpoint';
  const routes = Object.values(config.routes).flat();
  const pressesControls =
    isFirefox(browser) && routes.some((route) => checksOfRoute(config.pageChecks, route).controls);
  const warnings = pressesControls
    ? ['pageChecks.controls does not run in Firefox, where the runner cannot block every request that changes data.']
    : [];
  const contentScripts =
    config.extensionDir && !isLocalChrome(browser) ? contentScriptsOf(config.extensionDir) : undefined;
  if (!contentScripts?.lacking.length)
    return { runsPanel: config.extensionDir !== undefined, contentScripts, warnings, remarks: [] };

  const remark = `The audit extension does not run ${place}, as it uses ${contentScripts.lacking.join(' and ')}.`;
  return { runsPanel: false, warnings: [...warnings, remark], remarks: [remark] };
}
