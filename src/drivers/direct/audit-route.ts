import type { Role } from '../../browser/auth/session-store.ts';
import { isAtLoginPath, showsSignInInPlace } from '../../browser/auth/sign-in-page.ts';
import { withPanelShown } from '../../browser/hide-panel.ts';
import type { AnsweredDialog } from '../../browser/page/dialogs.ts';
import { openAfresh } from '../../browser/page/open-afresh.ts';
import type { PageLog } from '../../browser/page/page-log.ts';
import type { Visit } from '../../browser/page/tab.ts';
import type { CheckContext } from '../../checks/page-check.ts';
import type { PageVerdict } from '../../checks/run-checks.ts';
import { runPageChecks } from '../../checks/run-checks.ts';
import { checksOfRoute, hasPageChecks } from '../../config/page-checks.ts';
import type { Outcome } from '../../results/outcome.ts';
import { isBug, messageOf } from '../../system/errors.ts';
import { cut, some } from '../../system/text.ts';
import type { RouteAttempt } from '../driver.ts';
import type { Answer } from '../page-script/answer.ts';
import { parseAnswer } from '../page-script/answer.ts';
import { judgeAnswer } from '../page-script/judge.ts';
import type { KnownOptions } from '../page-script/known-options.ts';
import { pageScript } from '../page-script/page-script.ts';
import { outcomeOfUnopened } from './unopened.ts';

export interface AuditContext extends Omit<CheckContext, 'route' | 'settings' | 'log' | 'httpStatus'> {
  visit: Visit;
  attempt: RouteAttempt;
  role: Role;
  options: KnownOptions;
}

const PANEL_WAIT = 5000;
const MAX_DOCUMENTS = 10;
const DOCUMENT_WENT_AWAY =
  /context was destroyed|navigated or closed|Cannot find context|Could not find object|frame was detached/i;
const NO_ANSWER = { passCount: 0, failCount: 0, httpStatus: 0, carried: false, errors: [] };

/** Opens the route in the tab, runs the page script and the page checks, and judges what they say. */
export async function auditRoute(context: AuditContext): Promise<Outcome> {
  const { tab, visit, attempt, config, role } = context;
  const notOpened = await openAfresh(tab.page, attempt.url, config.navigationTimeout).catch((error: unknown) => {
    if (tab.isGone || isBug(error)) throw error;
    return outcomeOfUnopened(messageOf(error), visit, attempt, config);
  });
  const response = visit.document?.response;
  if (response) visit.log.onDocument(response, attempt.route.expectStatus);
  if (!notOpened && response?.fromServiceWorker()) {
    return { kind: 'inconclusive', detail: "An earlier route's service worker answered in place of the server." };
  }

  // Firefox and the headless shell open an empty error page as a document, on which every check would pass.
  const isEmptyError = response && response.status() >= 400 && response.headers()['content-length'] === '0';
  const ofEmpty = isEmptyError ? outcomeOfUnopened('', visit, attempt, config) : undefined;
  const outcome = notOpened ?? ofEmpty ?? (await checkEachDocument(context));
  if (outcome.kind !== 'checked') return outcome;
  const { dialogs, unanswered, traffic } = visit.log;
  const describe = ({ type, message, accepted }: AnsweredDialog): string =>
    `${type} ${JSON.stringify(cut(context.redact(message), 100))} was ${accepted ? 'accepted' : 'declined'}`;
  const remarks = [
    outcome.checks.note,
    ...new Set(context.extras.remarks),
    dialogs.length > 0 && `Dialogs: ${dialogs.map(describe).join('; ')}.`,
    unanswered.size > 0 && `Still unanswered: ${some([...unanswered])}.`,
    role.account.role && !role.session && 'Swept signed out: no page had led to a sign-in yet.',
  ];
  const note = remarks.filter(Boolean).join(' ') || undefined;
  return { ...outcome, traffic, checks: { ...outcome.checks, note } };
}

/** Follows the page through new documents, until one stays for its checks. */
async function checkEachDocument(context: AuditContext): Promise<Outcome> {
  const { tab, config, signal } = context;
  for (let documents = 1; documents <= MAX_DOCUMENTS; documents++) {
    try {
      await tab.settle(signal);
      return await judge(await withPanelShown(tab, config, () => runPageScript(context)), context);
    } catch (error) {
      if (tab.isGone || !DOCUMENT_WENT_AWAY.test(messageOf(error))) throw error;
      await tab.page.waitForLoadState('domcontentloaded', { timeout: config.navigationTimeout });
    }
  }
  return judge({ ...NO_ANSWER, state: 'navigated', at: tab.page.url().split('?')[0] ?? '' }, context);
}

async function runPageScript({ tab, attempt, config, options, signal }: AuditContext): Promise<Answer> {
  const panelWait = config.extensionDir ? PANEL_WAIT : 0;
  const script = pageScript(config, attempt, { settle: 0, panelWait, list: options.wanted });
  while (true) {
    signal.throwIfAborted();
    const answer = parseAnswer(await tab.evaluate(script), attempt.token);
    if (!answer) return { ...NO_ANSWER, state: 'unreadable', at: tab.page.url() };
    options.add(answer.options);
    if (answer.state !== 'running') return answer;
  }
}

async function judge(answer: Answer, context: AuditContext): Promise<Outcome> {
  const { tab, visit, attempt, config, role, redact, signal } = context;
  const { route } = attempt;
  const settings = checksOfRoute(config.pageChecks, route);
  const checkPage = async (log: PageLog | undefined, hasDocument: boolean): Promise<PageVerdict | undefined> =>
    log && hasPageChecks(config.pageChecks, route)
      ? runPageChecks({ ...context, route, settings, log, httpStatus: answer.httpStatus }, hasDocument)
      : undefined;
  if (answer.state === 'signed-out' || answer.state === 'broken') return judgeAnswer(answer, route, config, redact);
  if (answer.state === 'elsewhere' && (await isAtLoginPath(tab.page, role, config)))
    return judgeAnswer({ ...answer, state: 'signed-out' }, route, config, redact);
  if (answer.state === 'elsewhere')
    return judgeAnswer(answer, route, config, redact, await checkPage(visit.logOnLeaving, false));

  const hasDocument = answer.state !== 'navigated';
  if (hasDocument && (await showsSignInInPlace(tab.page, role))) return { kind: 'signed-out', landedOn: route.path };
  // The checks may have sent requests, and the next route would cancel them.
  if (hasDocument) await tab.drain(signal);
  return judgeAnswer(answer, route, config, redact, await checkPage(visit.log, hasDocument));
}
