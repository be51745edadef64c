// Finds the keys and tokens that some apps put into their links, such as the address of a private feed.

import { MASK, type Redact } from '../system/redactor.ts';
import { decoded, parametersOf } from './address-parts.ts';

/** Parameter names whose value is always a secret. */
const SECRET_NAME =
  /(api|access|auth|secret|private|feed|rss|licen[cs]e|subscription)[_-]?key$|(token|secret|passw(or)?d|pwd|signature|credentials?|jwt)\]?$/i;
/** Parameter names whose value may be a secret or may be harmless, as in `sort_key=name`. */
const DOUBTFUL_NAME = /key|tok|secret|pass|auth(?!or)|(?<![a-z])(sig|sid|code|otp|hmac)|sess|[cx]srf|nonce/i;
/** A JSON web token, or a key with its issuer's prefix, under any name. */
const SECRET_VALUE = /^(eyJ[\w-]{8,}\.[\w-]{8,}\.|[sr]k[_-](live|test|ant|proj)[_-]|gh[pousr]_\w{20}|xox[a-z]-)/;
/** The shortest secret that counts in a URL path. A shorter match may be an ordinary word, such as "password". */
const SHORTEST_SECRET_IN_PATH = 12;
const PARAMETER = /(?<=[?&;#])([^=&?#;/\s]+)=([^&#;?\s]+)/g;

export function holdsSecret(route: string): boolean {
  return [...route.matchAll(PARAMETER)].some(([, name = '', value = '']) => isSecret(name, value));
}

/** Whether a route contains a secret that `redact` masks, under any parameter name. */
export function holdsKnownSecret(route: string, redact: Redact): boolean {
  const masked = route.length - redact(route).replaceAll(MASK, '').length;
  if (masked === 0) return false;
  return masked >= SHORTEST_SECRET_IN_PATH || parametersOf(route).some(([, value]) => redact(value) === MASK);
}

/** Masks a route's secret parameters for printing, including those that only might be secrets. */
export function withSecretsMasked(route: string): string {
  return route.replace(PARAMETER, (pair, name: string, value: string) =>
    isSecret(name, value) || (DOUBTFUL_NAME.test(name) && value.length >= 8) ? `${name}=***` : pair,
  );
}

function isSecret(name: string, encoded: string): boolean {
  const value = decoded(encoded);
  if (SECRET_NAME.test(decoded(name)) || SECRET_VALUE.test(value)) return true;
  // The value may itself be a URL with a secret, as in `?next=`.
  if (value !== encoded && holdsSecret(value)) return true;
  const looksRandom = /^[\w+/=.~-]{12,}$/.test(value) && /\d|[a-z][A-Z].*[a-z][A-Z]/.test(value);
  return DOUBTFUL_NAME.test(name) && looksRandom;
}
