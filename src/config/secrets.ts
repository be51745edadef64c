import { Redactor } from '../system/redactor.ts';
import { basicToken } from './accounts.ts';
import { dotenvFolders, dotenvVariables, type Variable } from './dotenv-files.ts';
import { addFound, type FoundSecret, KEY_LINE, PRIVATE_KEY, secretsAmong, VENDOR_KEY } from './environment-secrets.ts';
import type { Config } from './resolve.ts';
import type { Login } from './schema.ts';

/** A shorter header value, as in `X-Preview: 1`, is not a secret. Masking it would make messages unreadable. */
const SHORTEST_HEADER_SECRET = 6;
/** The variables that hold the runner's own tokens. The dev server inherits them, and so could print them. */
const OWN_TOKENS = ['GITHUB_TOKEN', 'GH_TOKEN', 'ANTHROPIC_API_KEY', 'CLAUDE_CODE_OAUTH_TOKEN'];
export const PUBLIC_HEADER = /^(accept(-\w+)?|content-type|user-agent|cache-control|origin|referer)$/i;

/**
 * Creates a redactor for the secrets in the config, the shell and the project's `.env*` files. Session secrets are
 * added later.
 */
export function createRedactor(config: Config, found: FoundSecret[] = environmentSecrets(config)): Redactor {
  const { notifications, auth, headers, devServer, claude, endpoints } = config;
  const redactor = new Redactor();
  const logins: Login[] = [...Object.values(auth.logins), auth.basic ?? {}];
  const allHeaders = [headers, ...endpoints.map((one) => one.headers)].flatMap((some) => Object.entries(some));
  const variables = [devServer?.env ?? {}, claude.env].flatMap((env) => Object.entries(env));
  const tokens = [
    ...OWN_TOKENS.map((name) => process.env[name] ?? ''),
    ...allHeaders.flatMap(([name, value = '']) => headerSecrets(name, value.trim())),
    ...variables.flatMap(([name, value = '']) => (/pass|secret|token|key/i.test(name) ? value : [])),
  ];
  const secrets = [
    notifications.smtp.pass,
    ...logins.map(({ password = '' }) => password),
    ...logins.flatMap(({ totpSecret = '' }) => totpSpellings(totpSecret)),
    // In basic auth with an empty password, the user name is an API token.
    auth.basic?.password === '' ? (auth.basic.username ?? '') : '',
    ...endpoints.flatMap(({ endpoint = '' }) => tokensIn(endpoint)),
    ...tokens.filter(({ length }) => length >= SHORTEST_HEADER_SECRET),
  ];

  addSecrets(redactor, secrets, config);
  for (const login of logins.filter(({ password }) => password)) redactor.addWhole(basicToken(login));
  const addresses = [notifications.webhookUrl, ...endpoints.map(({ endpoint }) => endpoint)];
  for (const address of addresses) if (address) addAddress(redactor, address);

  addFound(redactor.environment, found, publicWords(config));
  for (const form of [VENDOR_KEY, PRIVATE_KEY, KEY_LINE]) redactor.environment.addForm(form);
  return redactor;
}

/** Finds the secrets in the shell's environment and the project's files, as they are now. */
export function environmentSecrets(config: Config): FoundSecret[] {
  const given = [process.env, config.devServer?.env ?? {}, config.claude.env].flatMap((env) => Object.entries(env));
  const variables = given.map(([name, value = '']): Variable => [name, value]);
  return secretsAmong([...variables, ...dotenvFolders(config).flatMap(dotenvVariables)]);
}

/** Adds the secrets in the `.env*` files of further folders, such as those of a copy of the app. */
export function addDotenvSecrets(redactor: Redactor, folders: string[], config: Config): void {
  addFound(redactor.environment, secretsAmong(folders.flatMap(dotenvVariables)), publicWords(config));
}

/**
 * Adds secrets to a redactor. Short or word-like ones are masked only in some contexts, to keep ordinary text readable.
 */
export function addSecrets(redactor: Redactor, secrets: string[], config: Config): void {
  const isPublic = publicWords(config);
  for (const secret of secrets.map((written) => written.trim()).filter(Boolean)) {
    if (secret.length < 4 || isPublic(secret)) redactor.addLabelled(secret);
    else if (/^[a-z]{4,8}$/.test(secret)) redactor.addWord(secret);
    else redactor.add(secret);
  }
}

/** Extracts the parts of a cookie or a browser storage item that look like session tokens. */
export function sessionSecrets(name: string, value: string): string[] {
  const decoded = new URLSearchParams(`=${value.replace(/[&+]/g, encodeURIComponent)}`).get('') ?? value;
  const isToken = (text: string): boolean =>
    !/^\/|^\d{4}-\d\d-\d\d/.test(text) && /[a-z]/i.test(text) && /\d|[A-Z].*[A-Z].*[A-Z]/.test(text);
  const isNamedSecret = /sess|token|auth|jwt|sid|secret|key/i.test(name) && /^[^\s{[/][^\s"]{7,}$/.test(decoded);
  const parts = decoded.replace(/https?:\/\/[^\s"]+/g, ' ').match(/[\w+/=.~-]{12,}/g) ?? [];
  return [...(isNamedSecret ? [value, decoded] : []), ...parts.filter(isToken)];
}

/** The base32 key in a `totpSecret`, which may be in groups, in lower case, padded, or an `otpauth://` address. */
export function totpKeyIn(secret: string): string {
  const key = /^\s*otpauth:/i.test(secret) ? (/[?&]secret=([^&#]*)/i.exec(secret)?.[1] ?? '') : secret;
  return key.replace(/[\s=+-]|%20|%3D/gi, '').toUpperCase();
}

// The ways that a TOTP key can be written. The rest of an `otpauth://` URL names the app and the user, which are not
// secret.
function totpSpellings(secret: string): string[] {
  const key = totpKeyIn(secret);
  const spellings = [key, key.replace(/.{4}/g, '$& ')].flatMap((one) => [one, one.toLowerCase()]);
  return [/[?&]secret=([^&#]*)/i.exec(secret)?.[1] ?? secret, ...spellings];
}

function headerSecrets(name: string, value: string): string[] {
  if (PUBLIC_HEADER.test(name)) return [];
  if (/^cookie$/i.test(name)) return value.split(';').map((cookie) => cookie.replace(/^[^=]*=/, ''));
  const [, scheme, credentials = value] = /^(Bearer|Basic|Token|ApiKey) +(.+)/is.exec(value) ?? [];
  const password = /basic/i.test(scheme ?? '')
    ? Buffer.from(credentials, 'base64').toString().replace(/^.*?:/, '')
    : '';
  return [credentials, password];
}

/** The credentials in a URL, and the values of parameters with a name such as `token`, however short. */
function tokensIn(address: string): string[] {
  const { username = '', password = '', searchParams = [] } = URL.parse(address) ?? {};
  const named = [...searchParams].flatMap(([name, value]) => (/pass|secret|token|key/i.test(name) ? value : []));
  return [new URLSearchParams(`=${password || username}`).get('') ?? '', ...named];
}

// Masks a secret URL, such as a webhook's. Its host alone is not masked, since that may be the app's own.
function addAddress(redactor: Redactor, address: string): void {
  const url = URL.parse(address);
  if (url?.pathname !== '/' || url.search) redactor.addWhole(address);
  const parts = url ? [url.password, ...url.pathname.split('/'), ...url.searchParams.values()] : [];
  for (const part of parts.filter(({ length }) => length >= 12)) redactor.add(part);
}

/**
 * Returns a test for whether a short secret is also part of a name that every report shows, such as a route or a user
 * name.
 */
function publicWords({ appName, appUrl, routes, auth }: Config): (secret: string) => boolean {
  const usernames = Object.values(auth.logins).map(({ username = '' }) => username);
  const names = [appName, appUrl, ...Object.keys(routes), ...usernames, ...Object.values(auth.accountMap)];
  const isInPath = (secret: string): boolean =>
    Object.values(routes).some((section) => section.some(({ path }) => path.split('?')[0]?.includes(secret)));
  return (secret) => secret.length < 12 && (names.some((name) => name.includes(secret)) || isInPath(secret));
}
