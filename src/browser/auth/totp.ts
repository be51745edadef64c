import { Secret, TOTP, URI } from 'otpauth';
import { totpKeyIn } from '../../config/secrets.ts';
import { sleep } from '../../system/waiting.ts';

/** A base32 TOTP key of at least 80 bits, the shortest in use. A one-time code pasted by mistake does not match. */
const KEY = /^[A-Z2-7]{16,}$/;
/** The fraction of its validity period that a one-time code must have left, to be typed and reach the app in time. */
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

/** The most milliseconds that a sign-in waits for one-time codes: for an unused code, and again if it is rejected. */
export function longestWaitForCodes(secret = ''): number {
  return 2.5 * 1000 * (parseTotp(secret)?.period ?? 0);
}

/** Generates one-time codes, and never the same code twice, because apps reject a reused code. */
export class OneTimeCodes {
  /** For each TOTP key, the time at which the code that was handed out last expires. */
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
