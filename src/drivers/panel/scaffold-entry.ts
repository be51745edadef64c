// The entry point of extension-scaffold/runner.js. It exposes the page script as a global, which `shortScript` calls.
import { destinationOf, type Expectation } from '../../browser/page/destination.ts';
import { SCAFFOLD_PANEL } from '../../config/scaffold-panel.ts';
import { audit, type Settings } from './in-page.ts';
import { optionNames } from './pick-option.ts';

/** The settings that `shortScript` passes. Element ids are included only if they differ from the defaults. */
export type AuditRequest = Expectation &
  Partial<Settings> &
  Pick<Settings, 'settle' | 'panelWait' | 'deadline'> & { route: string };

/** The build replaces VERSION with a hash of the code, so that the runner never calls an outdated copy. */
const name = 'auditRoute_VERSION';

Reflect.set(globalThis, name, (token: string, request: AuditRequest): Promise<object> => {
  const { appUrl, route } = request;
  const settings = { ...SCAFFOLD_PANEL, ...request, names: optionNames(appUrl, route) };
  return audit(token, settings, destinationOf(appUrl + route, request));
});
