import type { Role } from '../../browser/auth/session-store.ts';
import { isAtLoginPath, showsSignInInPlace } from '../../browser/auth/sign-in-page.ts';
import type { PageSandbox } from '../../browser/gate/sandbox.ts';
import { hasTimersAhead, LOOK_AHEAD } from '../../browser/page/look-ahead.ts';
import type { AnsweredDialog, PageLog } from '../../browser/page/page-log.ts';
import type { SettledPage } from '../../browser/page/tab.ts';
import { failAwaitedRequests } from '../../checks/hanging-requests.ts';
import type { CheckContext } from '../../checks/page-check.ts';
import type { PageVerdict } from '../../checks/run-checks.ts';
import { runPageChecks } from '../../checks/run-checks.ts';
import { checksOfRoute, hasPageChecks } from '../../config/page-checks.ts';
import type { Outcome } from '../../results/outcome.ts';
import { isBug, messageOf } from '../../system/errors.ts';
import { cut, shortList } from '../../system/text.ts';
import { judgeArrival, readArrival } from '../arrival.ts';
import type { RouteAttempt } from '../driver.ts';
import { arrivalIn, judgePanelChecks } from '../panel/judge-answer.ts';
import type { KnownOptions } from '../panel/known-options.ts';
import { runPanel } from '../panel/run-panel.ts';
import { countPageChecks, endedByNavigation, outcomeOfChecks, type Unfinished } from '../route-checks.ts';
import { outcomeOfUnopened } from './unopened.ts';

/** The state, URL and screenshots of a route's page, collected while it is checked. */
export interface CheckedPage {
  /** The page's state once it had finished loading, before the checks ran. */
  settled?: SettledPage;
  /** The page's URL after the checks ran. */
  url?: string;
  screenshot?: Buffer;
  thumbnail?: Buffer;
}

export interface RouteContext extends Omit<CheckContext, 'route' | 'settings' | 'log' | 'httpStatus' | 'reader'> {
  runsPanel: boolean;
  sandbox: PageSandbox;
  attempt: RouteAttempt;
  role: Role;
  options: KnownOptions;
  shown: CheckedPage;
}

const NO_CHECKS: Unfinished = {
  reason: 'no-checks',
  detail: 'This route has its pageChecks turned off, and no audit extension runs on it.',
};
const MAX_DOCUMENTS = 10;
const DOCUMENT_WENT_AWAY =
  /context was destroyed|navigated or closed|Cannot find context|Could not find object|frame was detached/i;

/** Opens the route in the tab, runs its checks, and returns the route's outcome. */
export async function checkRoute(context: RouteContext): Promise<Outcome> {
  const { tab, visit, attempt, config, role } = context;
  const { ignore } = checksOfRoute(config.pageChecks, attempt.route);
  const notOpened = await visit.goto(attempt.url, { ignore }).catch((error: unknown) => {
    if (tab.isGone || isBug(error) || visit.signal.aborted) throw error;
    return outcomeOfUnopened(messageOf(error), context);
  });
  const response = tab.document?.response;
  if (response) visit.log.onDocument(response, attempt.route.expectStatus);
  if (!notOpened && response?.fromServiceWorker()) {
    return { kind: 'inconclusive', detail: "An earlier route's service worker answered in place of the server." };
  }

  // Firefox and headless Chrome show an HTTP error with an empty body as a blank page, which would pass every check.
  const isEmptyError = response && response.status() >= 400 && response.headers()['content-length'] === '0';
  const ofEmpty = isEmptyError ? outcomeOfUnopened('', context) : undefined;
  const outcome = notOpened ?? ofEmpty ?? (await checkEachDocument(context));
  if (outcome.kind !== 'checked') return outcome;
  const { dialogs, unanswered, traffic } = visit.log;
  const describe = ({ type, message, accepted }: AnsweredDialog): string =>
    `${type} ${JSON.stringify(cut(context.redact(message), 100))} was ${accepted ? 'accepted' : 'declined'}`;
  const remarks = [
    outcome.checks.note,
    ...new Set(context.extras.remarks),
    dialogs.length > 0 && `Dialogs: ${dialogs.map(describe).join('; ')}.`,
    unanswered.size > 0 && `Requests still unanswered: ${shortList([...unanswered])}.`,
    role.account.role && !role.session && 'Checked while signed out, since no page had asked this role to sign in yet.',
  ];
  const note = remarks.filter(Boolean).join(' ') || undefined;
  return { ...outcome, traffic, checks: { ...outcome.checks, note } };
}

/** Runs the checks, and starts them again whenever the page reloads or navigates before they finish. */
async function checkEachDocument(context: RouteContext): Promise<Outcome> {
  const { tab, visit, attempt, config, signal } = context;
  for (let documents = 1; documents <= MAX_DOCUMENTS; documents++) {
    try {
      await tab.settle(signal);
      await waitForTimedRedirect(context);
      context.shown.settled = tab.lastSettled;
      return await checkDocument(context);
    } catch (error) {
      if (tab.isGone || !DOCUMENT_WENT_AWAY.test(messageOf(error))) throw error;
      await tab.page.waitForLoadState('domcontentloaded', { timeout: config.navigationTimeout });
    }
  }
  const page = await checkPage(context, { log: visit.log, httpStatus: 0, hasDocument: false });
  const unfinished = endedByNavigation(tab.page.url().split('?')[0] ?? '', attempt.route, config);
  return outcomeOfChecks(countPageChecks(0, attempt.route, config, page), unfinished);
}

/** Waits in real time for a timer to redirect to the `expectRedirect` page, so that this page loads normally. */
async function waitForTimedRedirect({ visit, tab, attempt, config }: RouteContext): Promise<void> {
  if (typeof attempt.route.expectRedirect !== 'string' || !hasTimersAhead(tab.lastSettled)) return;
  const hasArrived = async (): Promise<boolean> => (await readArrival(tab, config, attempt)).landing !== 'elsewhere';
  if (await hasArrived()) return;
  await visit.until(hasArrived, { quiet: LOOK_AHEAD, atMost: LOOK_AHEAD });
  await visit.settle();
}

async function checkDocument(context: RouteContext): Promise<Outcome> {
  const { tab, visit, attempt, config, role, redact, signal } = context;
  const { route } = attempt;
  const panel = context.runsPanel ? await runPanel(context) : undefined;
  const arrival = panel ? arrivalIn(panel) : await readArrival(tab, config, attempt);
  const { httpStatus } = arrival;

  if (arrival.landing === 'elsewhere' && (await isAtLoginPath(tab.page, role, config))) arrival.landing = 'signed-out';
  const log = arrival.landing === 'elsewhere' && tab.logOnLeaving;
  const beforeLeaving = log ? await checkPage(context, { log, httpStatus, hasDocument: false }) : undefined;
  const missed = judgeArrival(arrival, { route, config, redact }, beforeLeaving);
  if (missed) return missed;

  const hasDocument = panel?.state !== 'navigated';
  if (hasDocument && (await showsSignInInPlace(tab.page, role))) return { kind: 'signed-out', landedOn: route.path };
  // Let any requests from the audit panel's checks finish: opening the next route would cancel them.
  if (hasDocument) await tab.drain(signal);
  if (hasDocument) await failAwaitedRequests(tab);
  const page = await checkPage(context, { log: visit.log, httpStatus, hasDocument });
  if (panel) return judgePanelChecks(panel, { route, config, redact }, page);
  return outcomeOfChecks(countPageChecks(httpStatus, route, config, page), page ? undefined : NO_CHECKS);
}

/** Runs the built-in page checks. Returns undefined if the route has them turned off. */
async function checkPage(
  context: RouteContext,
  { log, httpStatus, hasDocument }: { log: PageLog; httpStatus: number; hasDocument: boolean },
): Promise<PageVerdict | undefined> {
  const { pageChecks } = context.config;
  const { route } = context.attempt;
  if (!hasPageChecks(pageChecks, route)) return undefined;
  return runPageChecks({ ...context, route, settings: checksOfRoute(pageChecks, route), log, httpStatus }, hasDocument);
}
