// Interprets browser tool calls that were denied. claude may act only on the app's host, so a denial means either a
// setup problem that affects every route, or that this route's tab has left the app.
import { deniedTools } from '../../../agent/obstacles.ts';
import { type Config, usesUsersChrome } from '../../../config/resolve.ts';
import { fatal, type Outcome, skipped } from '../../../results/outcome.ts';
import type { BrowserObserver, Reply } from './browser-observer.ts';

const NO_WEB_PAGE = /browser-internal or unparseable URL|showing error page|Cannot access (a chrome|contents of)/i;
const UNKNOWN_PAGE = /Couldn't determine which page|could not tell which site/i;
const NOT_PERMITTED = /Claude in Chrome requires permission|^(Error: )?Permission denied|domain is not allowed/i;
const BLOCKED = /blocked by your organization['’]s policy|^(Error: )?This site is (blocked|not allowed)/i;

/** The outcome for a browser call that was denied since the page script last returned. Undefined if none was. */
export function judgeDenial(browser: BrowserObserver, deniedByClaude: string[], config: Config): Outcome | undefined {
  const { origin } = new URL(config.appUrl);
  const isDenial = ({ text, tool, isError }: Reply): boolean =>
    [NO_WEB_PAGE, UNKNOWN_PAGE, NOT_PERMITTED, BLOCKED].some((words) => words.test(text)) ||
    (isError && deniedByClaude.includes(tool) && /permission|denied/i.test(text));
  // If claude chose to open another site, that denial says nothing about the route or the set-up.
  const isDetour = ({ target }: Reply): boolean => (URL.parse(target ?? '')?.origin ?? origin) !== origin;
  const denials = browser.replies.filter(isDenial);
  const denial = denials.findLast((reply) => !isDetour(reply));
  if (!denial) {
    const unexplained = deniedByClaude.filter((tool) => browser.isNeeded(tool));
    return unexplained.length > 0 && denials.length === 0 && !browser.evidence.answer
      ? deniedTools(unexplained)
      : undefined;
  }
  // Only Claude in Chrome allows or denies a call by the site that its tab is on.
  const isOfTab = denial.target === undefined && !/tabs_/.test(denial.tool) && usesUsersChrome(config);
  const isAboutPage = NO_WEB_PAGE.test(denial.text) || UNKNOWN_PAGE.test(denial.text);
  return ((isOfTab || isAboutPage) && whereTheTabWent(denial, browser, origin)) || setupFault(denial, origin);
}

function whereTheTabWent(denial: Reply, browser: BrowserObserver, origin: string): Outcome | undefined {
  const { text } = denial;
  const tab = URL.parse(browser.tab?.url ?? '');
  const isWebPage = /^https?:$/.test(tab?.protocol ?? '');
  if (NO_WEB_PAGE.test(text) || (tab && !isWebPage)) {
    const detail = `No page opened: it may be a download, or an error page of Chrome's. Claude in Chrome says: "${text}"`;
    return { ...skipped('not-a-page', detail), mayBeOutage: true };
  }
  if (UNKNOWN_PAGE.test(text)) return { kind: 'inconclusive', detail: `Claude in Chrome lost the tab: "${text}"` };
  // A tab on another origin counts as a redirect to a sign-in page, as it does in the page script.
  if (tab && tab.origin !== origin) return { kind: 'signed-out', landedOn: tab.origin + tab.pathname };
  // Trust only a tab URL that was reported after the denial: the page may have redirected since an earlier one.
  const isStillOnApp = browser.tab?.after === denial;
  const mayHaveLeft = !isStillOnApp && (browser.hasScriptWorked || (browser.hasNavigated && !tab));
  return mayHaveLeft
    ? skipped('redirected', `The page left the app for a site where claude may not act: "${text}"`)
    : undefined;
}

function setupFault({ text, tool }: Reply, origin: string): Outcome {
  if (BLOCKED.test(text)) {
    const remedy = "Ask your Claude admin to allow the site, or set driver: 'direct'.";
    return fatal(`Claude in Chrome may not open the app: "${text}" ${remedy}`);
  }
  if (!NOT_PERMITTED.test(text)) return deniedTools([tool]);
  const remedy =
    `Run claude --chrome once, and have it open ${origin}. If the extension asks about site permissions, choose ` +
    '"Always allow actions on this site". Use a model above Haiku.';
  return fatal(`Claude in Chrome may not open the app: "${text}" ${remedy}`);
}
