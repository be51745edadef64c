import { Secret, TOTP, URI } from 'otpauth';
import { totpKeyIn } from '../../config/secrets.ts';
import { sleep } from '../../system/waiting.ts';

/** At least 80 bits, the shortest key that apps use. This also rejects a one-time code that was pasted by mistake. */
const KEY = /^[A-Z2-7]{16,}$/;
/** The share of its period that a code must have left, to be typed and to reach the app. */
const MIN_TIME_LEFT = 1 / 6;

/** Undefined if `secret` is neither a base32 key nor an `otpauth://totp/` address. */
export function parseTotp(secret: string): TOTP | undefined {
  const key = totpKeyIn(secret);
  if (!KEY.test(key)) return undefined;
  if (!/^\s*otpauth:/i.test(secret)) return new TOTP({ secret: Secret.fromBase32(key) });
  try {
    const parsed = URI.parse(secret.trim().replace(/([?&]secret=)[^&#]*/i, `$1${key}`));
    return parsed instanceof TOTP ? parsed : undefined;
  } catch {
    return undefined;
  }
}

/** The longest that one sign-in waits for codes: for one that is unused, and for another if the app refuses it. */
export function longestWaitForCodes(secret = ''): number {
  return 2.5 * 1000 * (parseTotp(secret)?.period ?? 0);
}

/** Hands out each code once, because apps refuse one that was used before. */
export class OneTimeCodes {
  /** For each key, the time at which its latest code expires. */
  readonly #usedUntil = new Map<string, number>();

  async next(totp: TOTP, signal: AbortSignal): Promise<string> {
    const period = totp.period * 1000;
    const key = totp.secret.base32;
    const earliest = Math.max(Date.now() + period * MIN_TIME_LEFT, this.#usedUntil.get(key) ?? 0);
    const timestamp = earliest - (earliest % period);
    this.#usedUntil.set(key, timestamp + period);
    await sleep(timestamp - Date.now(), signal);
    return totp.generate({ timestamp });
  }
}
