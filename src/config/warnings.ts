import { traitsOf } from './driver-traits.ts';
import { accountsUsedBy } from './flow-files.ts';
import { suggest } from './problems.ts';
import type { ParsedConfig } from './schema.ts';

/** Warnings for settings that are valid but have no effect. */
export function* unusedSettings(config: ParsedConfig, flowFiles: string[]): Generator<string> {
  const { accountMap, logins, storageState } = config.auth;
  const accountsOfFlows = accountsUsedBy(flowFiles, [accountMap, logins, storageState].flatMap(Object.keys));
  const sections = Object.keys(config.routes);
  for (const key of ['accountMap', 'logins', 'storageState'] as const) {
    for (const section of Object.keys(config.auth[key]).filter(
      (name) => !accountsOfFlows.includes(name) && !sections.includes(name),
    )) {
      yield `auth.${key}.${section} names no section of routes. ${sections.length > 0 ? suggest(section, sections) : 'No flow uses that name in its `as` key either.'}`;
    }
  }
  for (const [name, value] of Object.entries(config.headers)) {
    if (!value) yield `headers.${name} is empty and is not sent. Is the environment variable behind it set?`;
  }
  const { enabled, to, webhookUrl } = config.notifications;
  if (enabled && ![to, webhookUrl].flat().join('').trim()) {
    yield 'notifications are enabled, but nothing is sent: set notifications.to or webhookUrl.';
  }

  if (traitsOf(config).hasOwnBrowser) return;
  const directOnly = {
    'auth.logins': config.auth.logins,
    'auth.storageState': config.auth.storageState,
    'auth.basic': config.auth.basic ?? {},
    headers: config.headers,
    browsers: config.browsers,
    devices: config.devices,
  };
  for (const [key, value] of Object.entries(directOnly)) {
    if (flowFiles.length === 0 && Object.keys(value).length > 0) yield `${key} is used by the direct driver only.`;
  }
  for (const key of ['clock', 'timezone'] as const) {
    if (config[key] && Object.values(config.routes).flat().length > 0)
      yield `${key} does not apply to routes under the claude driver, which opens them in your own Chrome.`;
  }
  const routes = Object.values(config.routes).flat();
  for (const key of ['expectText', 'rejectText'] as const) {
    if (routes.some((route) => typeof route === 'object' && route[key]))
      yield `${key} is checked by the direct driver only.`;
  }
  if ((config.workers ?? 1) > 1) yield 'workers is used by the direct driver only; claude takes one route at a time.';
}
