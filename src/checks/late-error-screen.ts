import type { Tab } from '../browser/page/tab.ts';
import { readPageModel } from '../browser/view/read-page.ts';
import type { Failure } from '../results/failure.ts';
import type { Redact } from '../system/redactor.ts';
import { errorScreen } from './looks-broken/error-screen.ts';
import type { LogContext } from './page-check.ts';
import { isIgnored, tidyFailure } from './run-checks.ts';

/** Reports an error screen after the page's timers were fast-forwarded. No other `looksBroken` rule runs again. */
export async function errorScreenIn(
  tab: Tab,
  { settings, log }: LogContext,
  redact: Redact,
): Promise<Failure | undefined> {
  if (!settings.looksBroken) return undefined;
  // The read throws if a timer makes the page navigate at that moment. That is not a failure of the page.
  const model = await readPageModel(tab).catch(() => undefined);
  const found = model && errorScreen(model);
  if (!found || isIgnored(found, log)) return undefined;
  const { hidesOtherFaults: _, ...failure } = found;
  return tidyFailure({ ...failure, check: 'looksBroken' }, redact);
}
