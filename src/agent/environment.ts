import type { Config } from '../config/resolve.ts';
import { usesUsersChrome } from '../config/resolve.ts';
import { dotenvNames, shellEnvironment } from '../system/environment.ts';

/** With any of these claude drops --chrome silently, and bills the API. */
const DROP_CHROME = ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN'];

export function claudeEnv(config: Config, withChrome: boolean): Record<string, string | undefined> {
  const inherited = Object.entries({ ...shellEnvironment(), ...config.claude.env }).filter(
    ([name]) => !(withChrome && DROP_CHROME.includes(name)),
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
