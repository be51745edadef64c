// Tells the secrets among environment variables from ordinary settings, by a variable's name and the form of its value.
import type { Redactor } from '../system/redactor.ts';
import type { Variable } from './dotenv-files.ts';
import { looksRandom, namesInUrl, passwordsInUrl, spellings, tokensInUrl } from './secret-forms.ts';

// Matches variable names that suggest a password. Names are first converted to UPPER_SNAKE_CASE.
const PASSWORD_NAME = /PASS(W(OR)?D|PHRASE|CODE)|SECRET|MNEMONIC|((?<!BY|COM)PASS|CREDENTIALS?)(_|\d|$)|_(PWD?|PIN)$/;
const TOKEN_NAME = /(TOKEN|(API|ACCESS|PRIVATE|SECRET)_?KEYS?|KEY_BASE|_PAT|AUTHORIZATION)(_|\d|$)/;
/** Matches name parts that may mean a secret but also occur in plain settings, as in `CACHE_KEY` and `AUTH_SERVER`. */
const AMBIGUOUS_NAME = /(^|_)(KEYS?|AUTH|SALT|PEPPER|PRIVATE|SIG|SIGNATURE)(_|\d|$)/;
/** Matches the names of plain settings that only mention a secret, such as `TOKEN_TTL` and `PASSWORD_RESET_URL`. */
const SETTING_NAME =
  /(^|_)(UR[IL]|HOST|DOMAIN|PATH|FILE|DIR|SOCK|NAME|USER(NAME)?|EMAIL|(?<!SECRET_)ID|HEADER|PREFIX|TYPE|ALGORITHM|PROVIDER|TTL|TIMEOUT|LENGTH|SHA|COMMIT|VERSION)$/;
const PUBLIC_NAME = /(^|_)(PUBLIC|PUBLISHABLE)(_|$)/;

/** API keys with a recognisable prefix: Stripe, GitHub, GitLab, Slack, Anthropic, OpenAI, npm and AWS. */
export const VENDOR_KEY =
  /\b(?:(?:[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|sk-(?:ant|proj)-)[\w-]{20,}|npm_[A-Za-z\d]{36}|AKIA[A-Z\d]{16})/;
/** Matches the body of a PEM private key, even if it is inside a diff or a JSON string, or is truncated. */
export const PRIVATE_KEY =
  /(?<=-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)(?:(?:[\s"'+-]|\\[rn]){1,40}(?:[A-Za-z\d+/=]{16,}|[A-Za-z\d+/=]+(?=\r?\n|\\n)|[A-Z][\w-]+: [\w,-]+))+/;
/** One line of a private key without its BEGIN line, as a search result or a diff hunk may show it. */
export const KEY_LINE =
  /(?<![^\s+-])(?=[A-Za-z\d+/]{64}(?:[A-Za-z\d+/]{6})?(?:\r?\n|$))(?=\S*\d)(?=\S*[G-Z])(?=\S*[g-z])\S+/;

/** A host, an IP address or an email address. */
const ADDRESS = /^([\w.+-]+@)?(([a-z\d-]+\.)+[a-z]{2,}|localhost|\d+(\.\d+){3})(:\d+)?$/;
/** Matches a short identifier such as `reset-password` or `us-east-1`. A longer value may be a passphrase. */
const IDENTIFIER = /^(?=.{0,23}$)[a-z]+\d?([-_./]([a-z]+\d?|\d))+$/;
/** Matches a name and value nested inside a query string, a connection string, a JSON object or a command line. */
const INNER_VARIABLE = /(?:^|[?&;,{\s])"?([\w.-]{1,60})"?(?:=(?:Bearer |Basic )?([^&;\s]+)|: *"([^"]+)")/g;
/** Values that people use in place of a real secret. Any substring counts too, such as `123456`. */
const PLACEHOLDERS =
  'password postgres localhost database development production changeme placeholder undefined required optional 01234567890';
/** The parts of a secret that are not random: ordinary words, and the header and claims of a JWT. */
const PREDICTABLE = /eyJ[\w-]+\.|(?<![A-Za-z\d])(?:[A-Za-z][a-z]{3,11}|(?:[A-Z][a-z]{1,11}){3,})(?![A-Za-z\d])/;
/** Values are truncated to this length, because searching longer ones would be slow. A private key still fits. */
const MAX_VALUE_LENGTH = 10_000;

export interface FoundSecret {
  name: string;
  value: string;
  /** The value is very short or is an ordinary word, as in `POSTGRES_PASSWORD=postgres`. */
  isWeak: boolean;
}

export function secretsAmong(variables: Variable[]): FoundSecret[] {
  const judged = variables.map(([name, whole]) => {
    const value = whole.trim().slice(0, MAX_VALUE_LENGTH);
    return { value, secrets: secretsIn(name, value) };
  });
  const ordinary = new Set(
    judged.flatMap(({ value, secrets }) => (secrets.length === 0 ? value.toLowerCase() : namesInUrl(value))),
  );
  const isCommon = (word: string): boolean => word.length < 12 && (ordinary.has(word) || PLACEHOLDERS.includes(word));
  return judged
    .flatMap(({ secrets }) => secrets)
    .map(([name, value]) => ({ name, value, isWeak: isWordLike(name, value) || isCommon(value.toLowerCase()) }));
}

/**
 * Adds secrets to a redactor. A weak or public one is masked only after its name or in a URL, since masking it
 * everywhere would make messages unreadable.
 */
export function addFound(redactor: Redactor, secrets: FoundSecret[], isPublic: (text: string) => boolean): void {
  for (const { name, value, isWeak } of secrets) {
    if (isWeak || isPublic(value)) redactor.addLabelled(value, name);
    else redactor.add(value, value.split(PREDICTABLE));
  }
}

/** The secrets in one environment variable, as name and value pairs. A connection string may hold several. */
function secretsIn(name: string, value: string): Variable[] {
  const privateKey = PRIVATE_KEY.exec(value)?.[0];
  if (privateKey) return privateKey.match(/(?<!\\)[A-Za-z\d+/=]{16,}/g)?.map((line) => [name, line]) ?? [];

  const inner = [...value.matchAll(INNER_VARIABLE)].flatMap(([, written = '', plain, quoted = '']) => {
    // In a connection string `Pwd` is the password. In the shell it is the working directory.
    const meaning = written.replace(/^pwd$/i, 'password');
    return spellings(plain ?? quoted).flatMap((text): Variable[] => (isSecret(meaning, text) ? [[written, text]] : []));
  });
  const words = wordsOf(name);
  // A public variable can still contain a password, as `DATABASE_PUBLIC_URL` does.
  if (PUBLIC_NAME.test(words) && !PASSWORD_NAME.test(words) && !/PRIVATE/.test(words)) return passwordsInUrl(value);
  inner.push(...passwordsInUrl(value), ...(value.includes('://') ? tokensInUrl(name, value) : []));
  if (/^[["' ]*[a-z][a-z\d+:]*:\/\//.test(value) || !isSecret(name, value)) return inner;
  // Also mask the secret's parts, as in `Bearer <token>`, `base64:<key>`, `<user>:<password>`, or a list of keys.
  const parts = value
    .split(/^(?:Bearer |Basic |[a-z\d]+[:/])|,/)
    .filter((part) => part !== value && isSecret(name, part));
  return [...inner, ...[value, ...parts].map((text): Variable => [name, text])];
}

function isSecret(name: string, value: string): boolean {
  const words = wordsOf(name);
  const isReference = /^\$(\{.*\}|\(.*|[A-Z_]+)$/.test(value);
  if (isReference || SETTING_NAME.test(words) || /^(true|false|yes|no|on|off|null|none|.{0,3})$/i.test(value))
    return false;
  // File paths are not secrets. But base64 can start with a slash too, so do not mistake it for a path.
  const isBase64 = /^[A-Za-z\d+/]{32,}=*$/.test(value) && /\d/.test(value) && /[A-Z]{2}/.test(value);
  if (/^(~?\/|\.\.?\/|[A-Z]:\\)[^!#$%*?^]*$/.test(value) && !isBase64) return false;
  if (endsInSecret(words) || (/^[\w+/=.:|-]+$/.test(value) && looksRandom(value))) return true;

  // The name is inconclusive: `API_KEY_STAGING` is a secret and `TOKEN_ISSUER` is not. So judge by the value.
  const isAmount = /^\d+ ?[a-z]{0,7}$/.test(value) && value.length < 16;
  if (isAmount || value.split(/, ?/).every((part) => ADDRESS.test(part))) return false;
  if (PASSWORD_NAME.test(words) || AMBIGUOUS_NAME.test(lastWordOf(words))) return true;
  const looksLikeKey = /^(?=.*\d.*\d).{8}|[A-Za-z]{20}/.test(value);
  return looksLikeKey && (TOKEN_NAME.test(words) || AMBIGUOUS_NAME.test(words));
}

/** Whether a secret's value is likely to occur in ordinary text too, as `admin` is. */
function isWordLike(name: string, value: string): boolean {
  const words = wordsOf(name);
  if (value.length < 6 || /^(.)\1*$/.test(value) || (IDENTIFIER.test(value) && !endsInSecret(words))) return true;
  const isPlainWord = /^[a-z_-]+$/i.test(value) && !/[a-z][A-Z]/.test(value);
  return isPlainWord && value.length < (PASSWORD_NAME.test(words) || words === 'PWD' ? 8 : 12);
}

/** Whether a variable's name ends in a word for a secret, as `DB_PASSWORD` and `API_KEY_2` do. */
function endsInSecret(words: string): boolean {
  return PASSWORD_NAME.test(lastWordOf(words)) || new RegExp(`${TOKEN_NAME.source}[_\\d]*$`).test(words);
}

function wordsOf(name: string): string {
  return name.replace(/(?<=[a-z])(?=[A-Z])|[.-]/g, '_').toUpperCase();
}

function lastWordOf(words: string): string {
  return words.replace(/[_\d]+$/, '').replace(/^.*_/, '_');
}
