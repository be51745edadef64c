import { type Config, usesUsersChrome } from '../../config/resolve.ts';
import type { Outcome } from '../../results/driver.ts';
import { cut, oneLine } from '../../results/wording.ts';
import type { Exit } from './spawn-claude.ts';
import type { Transcript } from './transcript.ts';
import { LIMIT_WORDS, resetTimeIn } from './usage-limit.ts';

const ASLEEP = /extension is not connected|Receiving end does not exist|No tab available/i;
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
  const { browserSaid, deniedTools } = transcript;
  const denied = deniedTools.find((name) => transcript.isNeeded(name));
  if (NOT_PERMITTED.test(browserSaid)) {
    const remedy = `Allow ${new URL(appUrl).host} in the extension's site permissions, and use a model above Haiku.`;
    return fatal(`Claude in Chrome may not open the app: "${browserSaid}" ${remedy}`);
  }
  if (denied)
    return fatal(`claude was denied the permission to use ${denied}. Check claude.args, and managed settings.`);
  if (ASLEEP.test(browserSaid)) {
    return {
      kind: 'incident',
      cause: 'extension-unreachable',
      detail: `Claude in Chrome cannot be reached: "${browserSaid}"`,
    };
  }
  return undefined;
}

function fatal(detail: string): Outcome {
  return { kind: 'fatal', detail };
}
