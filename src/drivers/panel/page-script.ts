import { landingSource } from '../../browser/page/landing.ts';
import { sourceWith } from '../../browser/page/source-with.ts';
import { readResultSource } from '../../config/read-result.ts';
import type { Config } from '../../config/resolve.ts';
import { readBuildError } from '../build-error.ts';
import type { RouteAttempt } from '../driver.ts';
import { audit, type Settings } from './in-page.ts';
import { optionNames, pickOption } from './pick-option.ts';

/** How long to wait for the audit panel to appear, in milliseconds. */
export const PANEL_WAIT = 5000;

export type ScriptOptions = Pick<Settings, 'settle' | 'panelWait' | 'list' | 'scaffoldName'>;

/** Builds the page script: a JavaScript expression that runs the audit panel and gives a `PanelAnswer` within 30 s. */
export function pageScript(
  config: Config,
  { token, route, url }: Pick<RouteAttempt, 'token' | 'route' | 'url'>,
  given: ScriptOptions,
): string {
  const { readResult, ...panel } = config.auditPanel;
  const names = optionNames(config.appUrl, route.path);
  const settings = { ...panel, ...given, names, hasReader: Boolean(readResult), deadline: config.deadline };
  return `(() => {
    ${landingSource(config, url, route.expectRedirect)};
    ${pickOption};
    ${readBuildError};
    ${readResult ? `const readResult = ${readResultSource(readResult)};` : ''}
    return (${sourceWith(audit, 'SETTINGS', settings satisfies Settings)})("${token}");
  })()`;
}
