import type { Config } from '../config/resolve.ts';
import { usesUsersChrome } from '../config/resolve.ts';
import { dotenvNames, shellEnvironment } from '../system/environment.ts';
import type { Environment } from './user-settings.ts';

/** If any of these variables is set, claude silently ignores --chrome and bills the API. */
const DROP_CHROME = ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN'];
const BILLED_BY_USE = /^(ANTHROPIC_(API_KEY|AUTH_TOKEN)|CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY))$/;
const LOOPBACK = ['localhost', '127.0.0.1', '::1'];

/** The environment for claude. Variables from its settings file override the shell's, as they do in claude itself. */
export function claudeEnv(config: Config, withChrome: boolean, fromSettings: Environment): Environment {
  const given = { ...shellEnvironment(), ...fromSettings, ...config.claude.env };
  const inherited = Object.entries(given).filter(([name]) => !(withChrome && DROP_CHROME.includes(name)));
  // The runner's tools are served on loopback. A proxy could not reach them, and must not see their traffic.
  const hosts = [given.NO_PROXY, given.no_proxy].flatMap((list) => list?.match(/[^\s,]+/g) ?? []);
  const noProxy = hosts.includes('*') ? '*' : [...new Set([...hosts, ...LOOPBACK])].join(',');
  return {
    // By default claude retries silently for three minutes. The runner's own retries are logged, and can be
    // interrupted.
    CLAUDE_CODE_MAX_RETRIES: '2',
    CLAUDE_BYTE_STREAM_IDLE_TIMEOUT_MS: '120000',
    MCP_TOOL_TIMEOUT: `${config.navigationTimeout + 60_000}`,
    ...Object.fromEntries(inherited),
    NO_PROXY: noProxy,
    no_proxy: noProxy,
    // An @ in a route must not pull a file into the prompt.
    CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
    CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
    // Otherwise claude adds git's status and commit messages to the prompt, with secrets unmasked.
    CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS: '1',
  };
}

/** Whether claude will use an API key or a cloud provider, and not a subscription. */
export function isBilledByUse(env: Environment): boolean {
  return Object.entries(env).some(([name, value = '']) => BILLED_BY_USE.test(name) && !/^(0|false|)$/i.test(value));
}

/** A warning if the project's .env has variables that look meant for claude, which does not inherit them. */
export function withheldFromClaude(config: Config): string | undefined {
  const isForClaude = (name: string): boolean =>
    /^(ANTHROPIC_|CLAUDE_|HTTPS?_PROXY$)/.test(name) && !(usesUsersChrome(config) && DROP_CHROME.includes(name));
  const names = dotenvNames().filter((name) => isForClaude(name) && !(name in config.claude.env));
  if (names.length === 0) return undefined;
  const remedy = `To pass one on, set claude.env: { ${names[0]}: process.env.${names[0]} }.`;
  return `claude does not get ${names.join(', ')} from .env, because that file belongs to the app. ${remedy}`;
}
