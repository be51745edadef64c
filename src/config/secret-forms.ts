// Finds secrets by the form of a value: random text, and the passwords and tokens in a URL.
import type { Variable } from './dotenv-files.ts';

/** Matches `user:password@` in a URL. The user may be an email address. */
const URL_LOGIN = /:\/\/([^\s:/]*)(?::([^\s?]{0,500}|\S{0,500}))?@/g;

// Finds the passwords in a URL. `URL.parse` is not used, since it rejects host lists and unencoded passwords.
export function passwordsInUrl(url: string): Variable[] {
  // Go's MySQL driver takes `user:password@tcp(host)/database`.
  const logins = url.replace(/^(?=[^\s/:]+:\S{0,500}@(tcp|unix)\()/, '://').matchAll(URL_LOGIN);
  return [...logins].flatMap(([, , password]): Variable[] =>
    !password || /^(\$\{?[A-Z_]+\}?|\d+\/.*)$/.test(password)
      ? []
      : spellings(password).map((text) => ['password', text]),
  );
}

export function tokensInUrl(name: string, url: string): Variable[] {
  const user = /:\/\/([\w-]{20,}):?@/.exec(url)?.slice(1) ?? [];
  const inPath = url.split(/[?#]/)[0]?.split('/').slice(3) ?? [];
  const isToken = (part: string): boolean => looksRandom(part) || (/HOOK/i.test(name) && /^[\w-]{20,}$/.test(part));
  return [...user, ...inPath.filter(isToken)].map((token) => [name, token]);
}

/** The user name and the database name in a URL. A development password is often the same word. */
export function namesInUrl(url: string): string[] {
  return /:\/\/([^\s:/]*):\S{0,500}@[^/]*\/?([^?]*)/.exec(url.toLowerCase())?.slice(1) ?? [];
}

/**
 * Whether a value has a long run of mixed-case letters and digits, or of hex digits. Exactly 40 hex digits is a commit
 * hash, and does not count.
 */
export function looksRandom(value: string): boolean {
  const isMixed = (run: string): boolean => /\d.*[a-z]/.test(run) && /[A-Z]/.test(run) && !/[a-z]{8}/.test(run);
  const isHex = (run: string): boolean => /^[\da-f]{32,}$/.test(run) && run.length !== 40;
  const isBase64url = (run: string): boolean =>
    isMixed(run) && run.split(/[a-z][A-Z\d]|[A-Z]\d/).length > run.length / 5;
  return (
    (value.match(/[A-Za-z\d]{20,}/g) ?? []).some((run) => isMixed(run) || isHex(run)) ||
    (value.match(/[\w-]{30,}/g) ?? []).some(isBase64url)
  );
}

export function spellings(inUrl: string): string[] {
  const decoded = new URLSearchParams(`=${inUrl.replace(/[&+]/g, encodeURIComponent)}`).get('') ?? inUrl;
  return [...new Set([inUrl, decoded])];
}
