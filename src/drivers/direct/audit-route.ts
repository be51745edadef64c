import { openAfresh } from '../../browser/open-afresh.ts';
import { roleOf } from '../../browser/roles.ts';
import { asksInPlace } from '../../browser/sign-in-visit.ts';
import { type Config, hasPageChecks } from '../../config/resolve.ts';
import { messageOf } from '../../config/setup-error.ts';
import type { Attempt, Outcome } from '../../results/driver.ts';
import { duration, some } from '../../results/wording.ts';
import { type Answer, parseAnswer } from '../page-script/answer.ts';
import { judgeAnswer } from '../page-script/judge.ts';
import type { KnownOptions } from '../page-script/known-options.ts';
import { pageScript } from '../page-script/page-script.ts';
import { blankSource, checkAccessibility, pageVerdict } from './page-checks.ts';
import type { Tab, Visit } from './tab.ts';

export interface Audit {
  outcome: Outcome;
  /** The page script's last answer, if it got to run. */
  answer?: Answer;
}

interface Errand {
  tab: Tab;
  visit: Visit;
  attempt: Attempt;
  config: Config;
  options: KnownOptions;
  signal: AbortSignal;
}

const PANEL_WAIT = 5000;
const MOST_DOCUMENTS = 10;
const DOCUMENT_WENT_AWAY =
  /context was destroyed|navigated or closed|Cannot find context|Could not find object|frame was detached/i;
const NO_ANSWER = { passCount: 0, failCount: 0, httpStatus: 0, carried: false, errors: [], option: '', echo: false };

/** Opens the route in the tab, runs the page script and the page checks, and judges what they say. */
export async function auditRoute(errand: Errand): Promise<Audit> {
  const { tab, visit, attempt, config, signal } = errand;
  const { page } = tab;
  const { route, url } = attempt;
  try {
    await openAfresh(page, url, config.navigationTimeout, () => tab.startOver(visit, route));
  } catch (error) {
    if (tab.isGone) throw error;
    return { outcome: unopened(messageOf(error), visit, attempt, config) };
  }

  const answer = await askPage(errand);
  const isThere = !['signed-out', 'elsewhere', 'navigated'].includes(answer.state);
  const role = roleOf(config, attempt.job.section);
  if (isThere && (await asksInPlace(page, role)))
    return { outcome: { kind: 'signed-out', landedOn: route.path }, answer };
  const checksPage = hasPageChecks(config);
  if (checksPage && isThere) {
    await tab.drain(visit, signal);
    if (config.pageChecks.accessibility) await checkAccessibility(page, visit.faults, config);
  }
  const outcome = judgeAnswer(answer, route, config, checksPage ? pageVerdict(visit.faults, config) : undefined);
  if (outcome.kind !== 'audited') return { outcome, answer };
  const remarks = [
    outcome.checks.note,
    visit.dialogs.length > 0 && `Dialogs: ${visit.dialogs.join('; ')}.`,
    visit.unanswered.size > 0 && `Still unanswered: ${some([...visit.unanswered])}.`,
    role.account.role && !role.session && 'Swept signed out: no page had led to a sign-in yet.',
  ];
  const note = remarks.filter(Boolean).join(' ') || undefined;
  return { outcome: { ...outcome, suspicion: visit.faults.suspicion, checks: { ...outcome.checks, note } }, answer };
}

/** Runs the script until it has a last word, following the page through new documents. */
async function askPage({ tab, visit, attempt, config, options, signal }: Errand): Promise<Answer> {
  const { page } = tab;
  const script = pageScript(config, attempt, {
    settle: 0,
    panelWait: config.extensionDir ? PANEL_WAIT : 0,
    list: options.wanted,
  });
  const expression = `${script}.then(async (answer) => ({ answer, isBlank: / (done|no-)/.test(answer.line) && await ${blankSource(config)} }))`;

  await tab.settle(visit, signal);
  for (let documents = 1; documents <= MOST_DOCUMENTS; ) {
    try {
      const { answer: value, isBlank } = await tab.evaluate<{ answer: unknown; isBlank: boolean }>(expression);
      const answer = parseAnswer(value, attempt.token) ?? { ...NO_ANSWER, state: 'unreadable', at: page.url() };
      if (isBlank) visit.faults.add({ check: 'blankPage', message: 'Blank page: it shows no text, image or control' });
      options.add(answer.options);
      if (answer.state !== 'running') return answer;
    } catch (error) {
      if (tab.isGone || !DOCUMENT_WENT_AWAY.test(messageOf(error))) throw error;
      documents++;
      await page.waitForLoadState('domcontentloaded', { timeout: config.navigationTimeout });
      await tab.settle(visit, signal);
    }
    signal.throwIfAborted();
  }
  return { ...NO_ANSWER, state: 'navigated', at: page.url().split('?')[0] ?? '' };
}

/** What it means that the browser did not get the document. */
function unopened(message: string, { document }: Visit, { route, url }: Attempt, config: Config): Outcome {
  const code = /net::\w+/.exec(message)?.[0] ?? message.split('\n')[0];
  const { url: at = url, status: httpStatus = 0 } = document ?? {};
  if (new URL(at).origin !== new URL(url).origin) return { kind: 'signed-out', landedOn: new URL(at).origin };

  if (/Timeout \d+ms/.test(message)) {
    const detail = `The page did not load within ${duration(config.navigationTimeout)} (net::ERR_TIMED_OUT; see navigationTimeout).`;
    return { kind: 'unaudited', reason: 'timeout', detail };
  }
  if (/ERR_CERT|ERR_SSL/.test(message)) {
    return {
      kind: 'fatal',
      detail: `Chrome does not trust the app's certificate (${code}). If it is your own, set chrome.ignoreCertErrors: true.`,
    };
  }
  if (/ERR_UNSAFE_PORT/.test(message))
    return { kind: 'fatal', detail: `Chrome refuses the port of ${url} as unsafe. Use another.` };
  if (/interrupted by another navigation/.test(message)) {
    return {
      kind: 'unaudited',
      reason: 'navigated',
      detail: 'Another navigation took the tab before the page was in.',
    };
  }
  // An error with an empty body: Chrome shows a page of its own, where no extension runs.
  if (httpStatus >= 400 || /ERR_INVALID_AUTH/.test(message)) {
    const answer: Answer = { ...NO_ANSWER, state: 'no-checks', httpStatus: httpStatus || 401, at };
    return judgeAnswer(answer, route, config, hasPageChecks(config) ? { passCount: 0, errors: [] } : undefined);
  }
  if (/Download is starting|ERR_ABORTED/.test(message)) {
    return { kind: 'unaudited', reason: 'not-a-page', detail: 'It is a download, or an answer with no page.' };
  }
  if (/ERR_(CONNECTION|EMPTY_RESPONSE|NAME_NOT|ADDRESS|INTERNET|NETWORK|TIMED_OUT|SOCKET|PROXY|TUNNEL)/.test(message)) {
    return { kind: 'incident', cause: 'app-down', detail: `The app did not answer ${route.path} (${code}).` };
  }
  return {
    kind: 'audited',
    checks: { passCount: 0, failCount: 1, errors: [`Request failed: GET ${route.path} ${code}`] },
  };
}
