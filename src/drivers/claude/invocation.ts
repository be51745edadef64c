import { type Config, usesUsersChrome } from '../../config/resolve.ts';
import type { StateFolder } from '../../state/folder.ts';
import { dotenvNames, shellEnvironment } from '../../system/environment.ts';

/** Tools that run code or reach files out of the runner's sight, or that choose a browser in the user's place. */
const DENIED = [
  'browser_batch',
  'file_upload',
  'upload_image',
  'gif_creator',
  'shortcuts_execute',
  'list_connected_browsers',
  'select_browser',
  'switch_browser',
  'browser_run_code',
  'browser_run_code_unsafe',
  'browser_file_upload',
];
/** With any of these claude drops --chrome without a word, and bills the API. */
const DROP_CHROME = ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN'];

const ORDINARY_TURNS = 25;
const SCRIPT_RETURNS_EVERY = 25_000;
const ORDINARY_TIME = 5 * 60_000;

/** The least permissions that do the job, and none of the user's or the project's own settings. It runs in the state folder. */
export function claudeArgs(config: Config, state: StateFolder): string[] {
  const { model, args, browserServer, maxTurns } = config.claude;
  const withChrome = usesUsersChrome(config);
  const domain = withChrome ? [`ClaudeInChromeDomain(${new URL(config.appUrl).host})`] : [];
  const flags = {
    '--output-format': 'stream-json',
    '--model': model,
    '--permission-mode': 'dontAsk',
    '--tools': 'Write',
    // Only an Edit rule lets Write through.
    '--allowedTools': [`mcp__${browserServer}`, ...domain, 'Edit(./last-result.json)'].join(','),
    '--disallowedTools': DENIED.map((tool) => `mcp__${browserServer}__${tool}`).join(','),
    '--setting-sources': '',
    '--max-turns': `${maxTurns ?? ORDINARY_TURNS + Math.ceil(config.deadline / SCRIPT_RETURNS_EVERY)}`,
    '--append-system-prompt-file': state.systemPrompt,
  };
  const switches = ['--strict-mcp-config', '--disable-slash-commands', '--no-session-persistence'];
  return [
    '-p',
    ...(withChrome ? ['--chrome'] : []),
    '--verbose',
    ...Object.entries(flags).flat(),
    ...switches,
    ...args,
  ];
}

export function claudeEnv(config: Config): Record<string, string | undefined> {
  const inherited = Object.entries({ ...shellEnvironment(), ...config.claude.env }).filter(
    ([name]) => !(usesUsersChrome(config) && DROP_CHROME.includes(name)),
  );
  return {
    // Left alone it retries for three minutes in silence. The runner's own backoff can be seen, and stopped.
    CLAUDE_CODE_MAX_RETRIES: '2',
    CLAUDE_BYTE_STREAM_IDLE_TIMEOUT_MS: '120000',
    MCP_TOOL_TIMEOUT: `${config.navigationTimeout + 60_000}`,
    ...Object.fromEntries(inherited),
    // An @ in a route must not pull a file into the prompt.
    CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
    CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
  };
}

/** Says so if the project's .env has settings that look meant for claude, since it does not get them. */
export function withheldFromClaude(config: Config): string | undefined {
  const isOfUse = (name: string): boolean =>
    /^(ANTHROPIC_|CLAUDE_|HTTPS?_PROXY$)/.test(name) && !(usesUsersChrome(config) && DROP_CHROME.includes(name));
  const names = dotenvNames().filter((name) => isOfUse(name) && !(name in config.claude.env));
  if (names.length === 0) return undefined;
  const remedy = `To pass one on, set claude.env: { ${names[0]}: process.env.${names[0]} }.`;
  return `claude does not get ${names.join(', ')} from .env, which is the app's. ${remedy}`;
}

export function claudeTimeout({ claude, deadline }: Config): number {
  return claude.timeout ?? deadline + ORDINARY_TIME;
}
