// Decides whether pressing a control, such as a button, has broken the page.

import type { WriteGuard } from '../../browser/gate/write-guard.ts';
import type { PageLog } from '../../browser/page/page-log.ts';
import type { PageModel } from '../../browser/view/page-model.ts';
import { classifyFailure } from '../../results/classify.ts';
import { blankPage } from '../blank-page.ts';
import { check as consoleErrors } from '../console-errors.ts';
import { badValues } from '../looks-broken/bad-values.ts';
import { errorScreen } from '../looks-broken/error-screen.ts';
import { endlessLoading } from '../looks-broken/unfinished.ts';
import type { CheckContext, Found, Press } from '../page-check.ts';
import { PageReader } from '../page-reader.ts';
import { check as uncaughtErrors } from '../uncaught-errors.ts';

/** Milliseconds that a page may look broken after a press before it counts, as the next view may still be loading. */
const PATIENCE = { loading: 8000, other: 3000 };
/** Matches an exception in a console message. Vue and Angular catch an event handler's exception and log it. */
const LOGGED_EXCEPTION = /\b(?:Type|Reference|Range|Syntax)Error: .*/;
const STILL_LOADING = 'It never finishes loading';

export const HELD_BACK = 'the request that the control sends was blocked';

/** The page before the press. */
export interface Before {
  model: PageModel;
  /** The faults that the page had before the press, which the control therefore did not cause. */
  faults: Set<string>;
}

export async function stateBefore(model: PageModel, context: CheckContext): Promise<Before> {
  const faults = [...faultsOf(model, model), ...(await errorsOf(context)), ...failedRequests(context.log)];
  return { model, faults: new Set(faults) };
}

export async function judgePress(
  label: string,
  guard: WriteGuard,
  before: Before,
  context: CheckContext,
): Promise<Press & { model?: PageModel }> {
  const hasBlocked = (): boolean => guard.blocked.size > 0;
  // Ignore errors that a blocked write can cause, such as a timeout, or "not found" for a record that was never saved.
  const isCausedByGuard = (error: string): boolean =>
    hasBlocked() &&
    (/abort|time[d -]*out|fail|could not|unable|not found/i.test(error) || classifyFailure(error) === 'network');
  const thrown = (await errorsOf(context))
    .filter((error) => !before.faults.has(error) && !isCausedByGuard(error))
    .map((error) => `throws ${error}`);
  const { broken = [], model } = hasBlocked() || thrown.length > 0 ? {} : await newFaults(before, context);
  // Check again for blocked writes, since the next view may have sent one. A view that is still loading may also be
  // waiting for a request that was held back as telemetry.
  const [blocked] = hasBlocked() || !broken.includes(STILL_LOADING) ? guard.blocked : guard.held;
  const effects = [...thrown, ...(blocked ? [] : broken).map((fault) => `breaks the page. ${fault}`)];
  const found = effects.slice(0, 1).map((effect): Found => {
    const key = `Pressing the ${label} ${effect}`;
    return {
      kind: thrown.length > 0 ? 'script' : 'assertion',
      key,
      message: key,
      evidence: context.log.uncaughtErrors.at(-1)?.stack,
    };
  });
  return { found, blocked, limit: blocked && HELD_BACK, model };
}

/** The exceptions that the page has thrown or logged so far, except for ignored ones. */
async function errorsOf(context: CheckContext): Promise<string[]> {
  const { log, settings } = context;
  const isKept = ({ message, evidence = '' }: Found): boolean => !log.isIgnored(message, evidence);
  const uncaught = (await uncaughtErrors.run(context)) ?? [];
  const logged = (settings.consoleErrors && (await consoleErrors.run(context))) || [];
  return [
    ...uncaught.filter(isKept).map(({ quote = '' }) => quote),
    ...logged.filter(isKept).flatMap(({ quote }) => quote?.match(LOGGED_EXCEPTION) ?? []),
  ];
}

// The requests that got a 5xx, 404 or 405. Other statuses can be correct for an empty form, or for this role.
function failedRequests(log: PageLog): string[] {
  return log.requestErrors
    .filter(({ status = 0 }) => status >= 500 || status === 404 || status === 405)
    .map(({ method, url, how }) => ({ url, text: `${method} ${new URL(url).pathname} ${how}` }))
    .flatMap(({ url, text }) => (log.isIgnored(`Request failed: ${text}`, url) ? [] : [text]));
}

async function newFaults(
  before: Before,
  { tab, log, signal }: CheckContext,
): Promise<{ broken: string[]; model: PageModel }> {
  const isNew = (fault: string): boolean => !before.faults.has(fault);
  const faultsIn = (model: PageModel): string[] => faultsOf(model, before.model).filter(isNew);
  const model = await new PageReader(tab, signal).waitForModel((latest) => {
    const faults = faultsIn(latest);
    if (faults.length === 0) return 0;
    return faults.includes(STILL_LOADING) ? PATIENCE.loading : PATIENCE.other;
  });
  return { broken: [...failedRequests(log).filter(isNew), ...faultsIn(model)], model };
}

function faultsOf(model: PageModel, earlier: PageModel): string[] {
  // An open menu may add a transparent overlay to catch outside clicks. So an overlay counts only with no new text.
  const showsNothingNew = model.lines.length <= earlier.lines.length;
  // Ignore an "error" text that was there before the press. It can look like an error page once a toolbar is hidden.
  const error = errorScreen(model);
  const isOldText = model !== earlier && earlier.lines.some(({ text }) => text === error?.quote);
  return [
    blankPage(model)?.message,
    model.appearance.hasEmptyContentArea && 'Its content is gone',
    !isOldText && error?.message,
    endlessLoading(model) && STILL_LOADING,
    model.appearance.coveredBy === 'empty layer' && showsNothingNew && 'It is covered by an empty layer',
    ...badValues(model).map(({ message }) => message),
  ].filter((fault) => typeof fault === 'string');
}
