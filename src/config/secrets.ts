import type { Config } from './resolve.ts';

/** Replaces the config's secrets in a text that is about to be stored, shown or sent. */
export type Redact = (text: string) => string;

// A header such as `X-Preview: 1` is no secret, and masking it would shred every message.
const SHORTEST_HEADER_SECRET = 6;

export function redactorFor({ notifications, auth, headers, devServer, claude }: Config): Redact {
  const headerValues = Object.values(headers).flatMap((value = '') => [value, value.replace(/^\w+ /, '')]);
  const serverSecrets = [devServer?.env ?? {}, claude.env]
    .flatMap((env) => Object.entries(env))
    .filter(([name]) => /pass|secret|token|key/i.test(name));
  const secrets = [
    notifications.smtp.pass,
    notifications.webhookUrl,
    ...Object.values(auth.logins).map((login) => login.password),
    ...[...headerValues, ...serverSecrets.map(([, value = '']) => value)].filter(
      (value) => value.length >= SHORTEST_HEADER_SECRET,
    ),
  ];
  const spellings = secrets.flatMap((secret) => (secret ? spellingsOf(secret) : []));
  if (spellings.length === 0) return (text) => text;

  const longestFirst = spellings.toSorted((a, b) => b.length - a.length);
  const pattern = new RegExp(longestFirst.map((spelling) => RegExp.escape(spelling)).join('|'), 'g');
  return (text) => text.replace(pattern, '[secret]');
}

function spellingsOf(secret: string): string[] {
  const asFormField = new URLSearchParams({ '': secret }).toString().slice(1);
  return [secret, encodeURIComponent(secret.toWellFormed()), asFormField, JSON.stringify(secret).slice(1, -1)];
}
