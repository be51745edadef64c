import type { Transcript } from '../../../agent/transcript.ts';
import type { Config } from '../../../config/resolve.ts';
import type { Outcome } from '../../../results/outcome.ts';
import { fatal } from '../../../results/outcome.ts';
import type { BrowserObserver } from './browser-observer.ts';
import { judgeDenial } from './denial.ts';

const UNREACHABLE =
  /extension is not connected|Receiving end does not exist|No tab available|disconnected mid-operation|lookup did not respond/i;
const NO_RESPONSE = /did not respond in time/i;
const SEVERAL_BROWSERS = /Chrome browsers are connected to this account.*none has been selected/i;
const OTHER_PROVIDER = /not available when Claude Code uses a third-party provider/i;
/** Matches login errors only at the start of a reply, since later text may quote an error from the tested page. */
const WRONG_LOGIN =
  /^(Error: )?Authentication (error|failed)|^(Error: )?(Browser extension|The OAuth token).*different claude\.ai account/i;
const SWITCHED_OFF = /^(Error: )?Claude in Chrome is (switched off|disabled|turned off|not enabled)/i;

/** The outcome if the browser tools' replies show that claude could not use the browser; otherwise undefined. */
export function browserObstacle(browser: BrowserObserver, transcript: Transcript, config: Config): Outcome | undefined {
  const said = (words: RegExp): string | undefined => browser.replies.findLast(({ text }) => words.test(text))?.text;

  if (said(OTHER_PROVIDER)) {
    const remedy =
      'Unset ANTHROPIC_BASE_URL and CLAUDE_CODE_USE_BEDROCK, _VERTEX or _FOUNDRY, in the shell and in ~/.claude/settings.json, and log in with a subscription';
    return fatal(
      `Claude in Chrome is off, as claude uses a third-party provider or a gateway. ${remedy}; or set driver: 'direct'.`,
    );
  }
  if (said(SEVERAL_BROWSERS)) {
    return fatal(
      'Several browsers are connected to your Claude account. Run claude, and pick the one to use under /chrome.',
    );
  }
  const wrongLogin = said(WRONG_LOGIN);
  if (wrongLogin) {
    const remedy = 'Sign in to the extension and to claude (/logout, then /login) with the same claude.ai account.';
    return fatal(`Claude in Chrome does not accept claude's login: "${wrongLogin}" ${remedy}`);
  }
  const switchedOff = said(SWITCHED_OFF);
  if (switchedOff)
    return fatal(`Claude in Chrome is off: "${switchedOff}" Ask your Claude admin, or set driver: 'direct'.`);
  const denial = judgeDenial(browser, transcript.deniedTools, config);
  if (denial) return denial;

  const silence = said(UNREACHABLE) ?? said(NO_RESPONSE);
  if (!silence) return undefined;
  const detail = `Claude in Chrome cannot be reached: "${silence}"`;
  return { kind: 'incident', cause: 'extension-unreachable', detail, mayBeThePage: !said(UNREACHABLE) };
}
