// claude runs without the user's settings, since they bring hooks, tools and plugins. The keys that say how it signs in
// and where its requests go still have to apply, or code would go past a company's gateway.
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
/** These tune claude's tools and habits. Other variables stay, since a provider or a key helper may need any of them. */
const TUNING = /^(CLAUDE_|MCP_|ENABLE_|BASH_|MAX_)/;
const CONNECTION = /^CLAUDE_CODE_(USE_|SKIP_\w+_AUTH$|CLIENT_|OAUTH_|API_|CERT_|PROXY_|DISABLE_|\w*TELEMETRY)/;

const settingsSchema = z.looseObject({ env: z.record(z.string(), z.coerce.string()).default({}) });
export type Settings = z.infer<typeof settingsSchema>;

/** The login, gateway and proxy in the `settings.json` that a claude with this environment would read. */
export function connectionSettings({ CLAUDE_CONFIG_DIR, HOME, USERPROFILE }: Environment): Settings {
  const home = process.platform === 'win32' ? USERPROFILE : HOME;
  const folder = CLAUDE_CONFIG_DIR || (home && join(home, '.claude'));
  const file = folder && join(folder, 'settings.json');
  if (!file || !existsSync(file)) return { env: {} };

  const { env, ...others } = readSettings(file);
  const variables = Object.entries(env).filter(([name]) => !TUNING.test(name) || CONNECTION.test(name));
  const keys = Object.entries(others).filter(([key]) => CONNECTION_KEYS.includes(key));
  return { ...Object.fromEntries(keys), env: Object.fromEntries(variables) };
}

/** `source` is a path or JSON, as for `--settings`. */
export function readSettings(source: string): Settings {
  const isJson = source.trimStart().startsWith('{');
  try {
    return settingsSchema.parse(Bun.JSONC.parse((isJson ? source : readText(source)).trim() || '{}'));
  } catch (error) {
    const name = isJson ? '--settings in claude.args' : source;
    throw new SetupError(
      `${name} cannot be read (${describeReadError(error)}). It may name claude's gateway, so fix it first.`,
    );
  }
}
