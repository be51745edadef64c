// The entry point of extension-scaffold/runner.js. It does in the page what `pageScript` does beforehand.
import { destinationOf, type Expectation } from '../../browser/page/destination.ts';
import { SCAFFOLD_PANEL } from '../../config/scaffold-panel.ts';
import { audit, type Settings } from './in-page.ts';
import { optionNames } from './pick-option.ts';

/** All that the short script has to say. Ids are given only where they are not the scaffold's. */
export type AuditRequest = Expectation &
  Partial<Settings> &
  Pick<Settings, 'settle' | 'panelWait' | 'deadline'> & { route: string };

/** The build puts a name in its place that changes with the code, so that the runner never calls an outdated copy. */
const name = 'auditRoute_VERSION';

Reflect.set(globalThis, name, (token: string, request: AuditRequest): Promise<object> => {
  const { appUrl, route } = request;
  const settings = { ...SCAFFOLD_PANEL, ...request, names: optionNames(appUrl, route) };
  return audit(token, settings, destinationOf(appUrl + route, request));
});
