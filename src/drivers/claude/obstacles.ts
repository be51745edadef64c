import { type Config, usesUsersChrome } from '../../config/resolve.ts';
import type { Outcome } from '../../results/driver.ts';
import { cut, oneLine } from '../../results/wording.ts';
import type { Exit } from './spawn-claude.ts';
import type { Transcript } from './transcript.ts';
import { LIMIT_WORDS, resetTimeIn } from './usage-limit.ts';

const UNREACHABLE =
  /extension is not connected|Receiving end does not exist|No tab available|disconnected mid-operation|lookup did not respond/i;
const NO_RESPONSE = /did not respond in time/i;
const SEVERAL_BROWSERS = /Chrome browsers are connected to this account.*none has been selected/i;
const OTHER_PROVIDER = /not available when Claude Code uses a third-party provider/i;
const NOT_PERMITTED = /Claude in Chrome requires permission|^(Error: )?Permission denied|domain is not allowed/i;
const LOG_IN = 'Run claude, and /login with a Claude subscription.';

/** What stood in claude's way that is no fault of the route. */
export function obstacleIn(transcript: Transcript, exit: Exit, config: Config): Outcome | undefined {
  return setupFault(transcript, exit, config) ?? serviceFault(transcript) ?? browserFault(transcript, config);
}

function setupFault({ lacksBrowser, init }: Transcript, { mishap, stderr }: Exit, config: Config): Outcome | undefined {
  const { command, browserServer } = config.claude;
  if (lacksBrowser && !usesUsersChrome(config)) {
    return fatal(`claude has no working MCP server named ${browserServer}. Check --mcp-config in claude.args.`);
  }
  if (lacksBrowser) {
    const source = init?.apiKeySource ?? 'none';
    const cause = source === 'none' ? 'it is logged out, or has no subscription' : `it uses an API key (${source})`;
    return fatal(`claude started without Claude in Chrome: ${cause}. ${LOG_IN}`);
  }
  if (!init && mishap && /unknown option|invalid mcp config|ENOENT|EACCES/i.test(stderr + mishap)) {
    return fatal(`${command} does not start: ${stderr || mishap}. Run claude update, and check claude.args.`);
  }
  return undefined;
}

function serviceFault({ limit, apiError, result, steps }: Transcript): Outcome | undefined {
  // Before any tool has been called, no page can have put words into the model's mouth.
  const isOwnWords = result?.is_error || steps.every(({ kind }) => kind === 'says');
  const text = cut(oneLine(apiError?.text ?? (isOwnWords ? (result?.result ?? '') : '')), 300);
  const status = result?.api_error_status ?? 0;

  // With extra usage, a run goes on past a rejected limit and ends well.
  const hasEndedWell = result && !isOwnWords && !apiError;
  if ((limit?.status === 'rejected' && !hasEndedWell) || LIMIT_WORDS.test(text)) {
    const told = limit?.status === 'rejected' && limit.resetsAt;
    const resetsAt = told ? told * 1000 : resetTimeIn(text, Date.now());
    return { kind: 'incident', cause: 'usage-limit', detail: "The plan's usage limit is reached.", resetsAt };
  }
  if (apiError?.kind === 'authentication_failed' || status === 401)
    return fatal(`claude is logged out (${text}). ${LOG_IN}`);
  if (apiError?.kind === 'billing_error') return fatal(`claude's account cannot pay: ${text}`);
  if (status === 403 || status === 404) return fatal(`claude was refused: ${text} Check claude.model.`);
  if (/^(rate_limit|server_error|overloaded)/.test(apiError?.kind ?? '') || status === 429 || status >= 500) {
    return { kind: 'incident', cause: 'api-trouble', detail: `Claude is overloaded or out of reach: ${text}` };
  }
  return undefined;
}

function browserFault(transcript: Transcript, { appUrl }: Config): Outcome | undefined {
  const said = (words: RegExp): string | undefined => transcript.browserSaid.findLast((line) => words.test(line));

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
  const denied = transcript.deniedTools.find((name) => transcript.isNeeded(name));
  if (denied) {
    return fatal(`claude was denied the permission to use ${denied}. Check claude.args, and managed settings.`);
  }

  const silence = said(UNREACHABLE) ?? said(NO_RESPONSE);
  if (!silence) return undefined;
  const detail = `Claude in Chrome cannot be reached: "${silence}"`;
  return { kind: 'incident', cause: 'extension-unreachable', detail, mayBeThePage: !said(UNREACHABLE) };
}

function fatal(detail: string): Outcome {
  return { kind: 'fatal', detail };
}
