// claude runs without the user's settings, since they would load hooks, tools and plugins. The settings for its login,
// gateway and proxy must still apply, or source code would bypass a company's gateway.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { describeReadError } from '../config/problems.ts';
import { SetupError } from '../system/errors.ts';
import { readText } from '../system/files.ts';

export type Environment = Record<string, string | undefined>;

const CONNECTION_KEYS = [
  'apiKeyHelper',
  'awsAuthRefresh',
  'awsCredentialExport',
  'gcpAuthRefresh',
  'proxyAuthHelper',
  'otelHeadersHelper',
  'forceLoginMethod',
  'forceLoginOrgUUID',
  'modelOverrides',
];
/**
 * Variables that change claude's tools and behaviour, and are dropped. All others are kept, since a cloud provider or a
 * key helper may need any of them.
 */
const TUNING = /^(CLAUDE_|MCP_|ENABLE_|BASH_|MAX_)/;
const CONNECTION = /^CLAUDE_CODE_(USE_|SKIP_\w+_AUTH$|CLIENT_|OAUTH_|API_|CERT_|PROXY_|DISABLE_|\w*TELEMETRY)/;

const settingsSchema = z.looseObject({ env: z.record(z.string(), z.coerce.string()).default({}) });
export type ClaudeSettings = z.infer<typeof settingsSchema>;

/** The login, gateway and proxy in the `settings.json` that a claude with this environment would read. */
export function connectionSettings({ CLAUDE_CONFIG_DIR, HOME, USERPROFILE }: Environment): ClaudeSettings {
  const home = process.platform === 'win32' ? USERPROFILE : HOME;
  const folder = CLAUDE_CONFIG_DIR || (home && join(home, '.claude'));
  const file = folder && join(folder, 'settings.json');
  if (!file || !existsSync(file)) return { env: {} };

  const { env, ...others } = readSettings(file);
  const variables = Object.entries(env).filter(([name]) => !TUNING.test(name) || CONNECTION.test(name));
  const keys = Object.entries(others).filter(([key]) => CONNECTION_KEYS.includes(key));
  return { ...Object.fromEntries(keys), env: Object.fromEntries(variables) };
}

/** Parses claude settings. `source` is a file path or a JSON string, as for claude's `--settings` flag. */
export function readSettings(source: string): ClaudeSettings {
  const isJson = source.trimStart().startsWith('{');
  try {
    return settingsSchema.parse(Bun.JSONC.parse((isJson ? source : readText(source)).trim() || '{}'));
  } catch (error) {
    const name = isJson ? '--settings in claude.args' : source;
    throw new SetupError(
      `${name} cannot be read (${describeReadError(error)}). Fix it first: it may set a gateway that claude has to use.`,
    );
  }
}
