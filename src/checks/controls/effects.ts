// What pressing a control has done to a page. `first` is how the page looked before.

import type { WriteGuard } from '../../browser/gate/write-guard.ts';
import type { PageLog } from '../../browser/page/page-log.ts';
import type { PageModel } from '../../browser/view/page-model.ts';
import { readPageModel } from '../../browser/view/read-page.ts';
import { classifyFailure } from '../../results/classify.ts';
import { sleep } from '../../system/waiting.ts';
import { blankPage } from '../blank-page.ts';
import { check as consoleErrors } from '../console-errors.ts';
import { badValues } from '../looks-broken/bad-values.ts';
import { errorScreen } from '../looks-broken/error-screen.ts';
import { endlessLoading } from '../looks-broken/unfinished.ts';
import type { CheckContext, Found, Press } from '../page-check.ts';
import { check as uncaughtErrors } from '../uncaught-errors.ts';

const POLL_MS = 100;
/** How long a fault may show before it counts. */
const MAX_POLLS = { loading: 80, other: 30 };
/** Vue and Angular catch what a handler throws, and log it. */
const LOGGED_EXCEPTION = /\b(?:Type|Reference|Range|Syntax)Error: .*/;
const STILL_LOADING = 'It never finishes loading';

/** `before` holds the faults that the page had before the press. */
export async function judgePress(
  label: string,
  guard: WriteGuard,
  { first, before }: { first: PageModel; before: Set<string> },
  context: CheckContext,
): Promise<Press> {
  const hasBlocked = (): boolean => guard.blocked.size > 0;
  const isNew = (text: string): boolean => !before.has(text);
  // With its write held, a page may give up on it, or ask for what was never saved.
  const isOwn = (error: string): boolean =>
    !hasBlocked() ||
    !(/abort|time[d -]*out|fail|could not|unable|not found/i.test(error) || classifyFailure(error) === 'network');
  const thrown = (await errorsOf(context))
    .filter(isNew)
    .filter(isOwn)
    .map((error) => `throws ${error}`);
  const broken = hasBlocked() || thrown.length > 0 ? [] : await newFaults(context, first, isNew);
  // The next view may have sent a write meanwhile, or be waiting for what only looked like telemetry.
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
  return { found, blocked, limit: blocked && 'what it sends was blocked' };
}

/** What is wrong already, and so is not the control's doing. */
export async function faultsBefore(context: CheckContext, first: PageModel): Promise<string[]> {
  return [...faultsOf(first, first), ...(await errorsOf(context)), ...failedRequests(context.log)];
}

/** What the page has thrown so far. */
async function errorsOf(context: CheckContext): Promise<string[]> {
  const { log, settings } = context;
  const isKept = ({ message, evidence = '' }: Found): boolean => !log.isIgnored(message, evidence);
  const uncaught = (await uncaughtErrors.run(context)) ?? [];
  const logged = (settings.consoleErrors && (await consoleErrors.run(context))) || [];
  return [
    ...uncaught.filter(isKept).map(({ message }) => message.replace('Uncaught ', '')),
    ...logged.filter(isKept).flatMap(({ message }) => message.match(LOGGED_EXCEPTION) ?? []),
  ];
}

// Other statuses can be the right answer to an empty form, or to this role.
function failedRequests(log: PageLog): string[] {
  return log.requestErrors
    .filter(({ how }) => /answered (5|404|405)/.test(how))
    .map(({ method, url, how }) => ({ url, text: `${method} ${new URL(url).pathname} ${how}` }))
    .flatMap(({ url, text }) => (log.isIgnored(`Request failed: ${text}`, url) ? [] : [text]));
}

async function newFaults(
  context: CheckContext,
  first: PageModel,
  isNew: (fault: string) => boolean,
): Promise<string[]> {
  const faultsNow = async (): Promise<string[]> => faultsOf(await readPageModel(context.tab), first).filter(isNew);
  let faults = await faultsNow();
  // The next view may still be on its way.
  for (let poll = 0; faults.length > 0; poll++) {
    if (poll >= (faults.includes(STILL_LOADING) ? MAX_POLLS.loading : MAX_POLLS.other)) break;
    await sleep(POLL_MS, context.signal);
    faults = await faultsNow();
  }
  return [...failedRequests(context.log), ...faults].filter(isNew);
}

function faultsOf(model: PageModel, first: PageModel): string[] {
  // A menu may lay an empty layer over the page, to close at a click beside it.
  const showsNothingNew = model.lines.length <= first.lines.length;
  return [
    blankPage(model)?.message,
    model.appearance.hasEmptyContentArea && 'Its content is gone',
    errorScreen(model)?.message,
    endlessLoading(model) && STILL_LOADING,
    model.appearance.coveredBy === 'empty layer' && showsNothingNew && 'It is covered by an empty layer',
    ...badValues(model).map(({ message }) => message),
  ].filter((fault) => typeof fault === 'string');
}
