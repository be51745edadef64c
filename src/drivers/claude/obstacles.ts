import type { Transcript } from '../../agent/transcript.ts';
import type { Config } from '../../config/resolve.ts';
import type { Outcome } from '../../results/outcome.ts';
import { fatal } from '../../results/outcome.ts';
import type { BrowserObserver } from './browser-observer.ts';

const UNREACHABLE =
  /extension is not connected|Receiving end does not exist|No tab available|disconnected mid-operation|lookup did not respond/i;
const NO_RESPONSE = /did not respond in time/i;
const SEVERAL_BROWSERS = /Chrome browsers are connected to this account.*none has been selected/i;
const OTHER_PROVIDER = /not available when Claude Code uses a third-party provider/i;
const NOT_PERMITTED = /Claude in Chrome requires permission|^(Error: )?Permission denied|domain is not allowed/i;

/** What kept claude from the browser, judged by the browser tools' own replies. */
export function browserObstacle(
  browser: BrowserObserver,
  transcript: Transcript,
  { appUrl }: Config,
): Outcome | undefined {
  const said = (words: RegExp): string | undefined => browser.replies.findLast((line) => words.test(line));

  if (said(OTHER_PROVIDER)) {
    const remedy =
      'Unset ANTHROPIC_BASE_URL and CLAUDE_CODE_USE_BEDROCK, _VERTEX or _FOUNDRY, and log in with a subscription';
    return fatal(
      `Claude in Chrome is off, as claude uses a third-party provider or a gateway. ${remedy}; or set driver: 'direct'.`,
    );
  }
  if (said(SEVERAL_BROWSERS)) {
    return fatal(
      'Several browsers are connected to your Claude account. Run claude, and pick the one to use under /chrome.',
    );
  }
  const refusal = said(NOT_PERMITTED);
  if (refusal) {
    const remedy = `Allow ${new URL(appUrl).host} in the extension's site permissions, and use a model above Haiku.`;
    return fatal(`Claude in Chrome may not open the app: "${refusal}" ${remedy}`);
  }
  const denied = transcript.deniedTools.find((name) => browser.isNeeded(name));
  if (denied) {
    return fatal(`claude was denied the permission to use ${denied}. Check claude.args, and managed settings.`);
  }

  const silence = said(UNREACHABLE) ?? said(NO_RESPONSE);
  if (!silence) return undefined;
  const detail = `Claude in Chrome cannot be reached: "${silence}"`;
  return { kind: 'incident', cause: 'extension-unreachable', detail, mayBeThePage: !said(UNREACHABLE) };
}
