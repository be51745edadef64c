// Names the settings of a config that the export has no counterpart for.
import { existsSync } from 'node:fs';
import { enabledChecks } from '../../config/page-checks.ts';
import type { Config } from '../../config/resolve.ts';
import { knownPath } from '../../state/known.ts';

const CHECKS_LEFT_OUT = ['looksBroken', 'outline', 'accessibility', 'visual', 'controls'];

/** How the tests of every export differ from a sweep. The command, the README and docs/export.md list these. */
export const DIFFERENCES = [
  'An outage fails the tests. Nothing restarts the app, or signs in again when a session ends.',
  "A page's timers are not run ahead, so an error that comes long after the last step goes unseen.",
  'A request that never gets an answer is no failure by itself.',
  'An assertion waits 10 seconds and an action 20, and that includes the wait for pending requests.',
  "fill and drag are Playwright's own, and do not confirm their result. A field that takes only keys, or a card that has " +
    'to be held first, needs an edit. So does a field that saves itself after a delay, if the test leaves the page next.',
  'In a list that draws only some of its rows, only the check that something is absent sees the others.',
  'Nothing records, proves or repairs a flow.',
  "A clean-up keeps out of other records' rows, but does not block their requests or check that its own record is gone. " +
    'What a killed run leaves behind stays.',
  'Nothing stops a test from acting on another site that the app leads to.',
  'Sign-in closes no cookie dialog, and keeps no sessionStorage. For such an app, edit accounts.ts.',
];

export function settingsLeftOut(config: Config, hasFlows: boolean): string[] {
  const routes = Object.values(config.routes).flat();
  const enabled = new Set(routes.flatMap((route) => enabledChecks(config.pageChecks, route)));
  const checks = CHECKS_LEFT_OUT.filter((name) => enabled.has(name));
  const hasPanel = routes.length > 0 && (config.driver === 'claude' || config.extensionDir);
  return [
    checks.length > 0 &&
      `These page checks are not carried over: ${checks.join(', ')}. A route that only they would fail passes.`,
    hasPanel && "The audit extension's checks are not carried over. A route that only they would fail passes.",
    hasFlows && config.resetData && 'resetData is not carried over. Reset the data before you run the tests.',
    config.retries > 0 && "retries is not carried over, since Playwright's would also let a failed assertion pass.",
    config.chrome.executable && 'chrome.executable is not carried over. Set CHROME_PATH to it.',
    config.notifications.enabled && 'notifications is not carried over. Use a Playwright reporter.',
    config.reporters.length > 0 && 'reporters is not carried over. Use a Playwright reporter.',
    config.driver === 'direct' && config.delayBetweenRoutes > 0 && 'delayBetweenRoutes is not carried over.',
    existsSync(knownPath(config.configDir)) &&
      'The dismissals in runner.known.json are not carried over, so those findings fail.',
  ].filter((note) => typeof note === 'string' && note !== '') as string[];
}
