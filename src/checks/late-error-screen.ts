import type { Tab } from '../browser/page/tab.ts';
import { readPageModel } from '../browser/view/read-page.ts';
import type { Failure } from '../results/failure.ts';
import type { Redact } from '../system/redactor.ts';
import { errorScreen } from './looks-broken/error-screen.ts';
import type { LogContext } from './page-check.ts';
import { isIgnored, tidyFailure } from './run-checks.ts';

/** The one rule of `looksBroken` that is judged again after a look ahead. */
export async function errorScreenIn(
  tab: Tab,
  { settings, log }: LogContext,
  redact: Redact,
): Promise<Failure | undefined> {
  if (!settings.looksBroken) return undefined;
  // The read fails if a timer replaces the document just then, which is no fault.
  const model = await readPageModel(tab).catch(() => undefined);
  const found = model && errorScreen(model);
  if (!found || isIgnored(found, log)) return undefined;
  const { hidesOtherFaults: _, ...failure } = found;
  return tidyFailure({ ...failure, check: 'looksBroken' }, redact);
}
