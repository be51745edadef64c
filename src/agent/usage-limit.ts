import type { EventOfClaude } from './stream.ts';

export type LimitInfo = EventOfClaude<'rate_limit_event'>['rate_limit_info'];

/** Matches claude's usage-limit message. Use it only on claude's own errors, since a page could have the same words. */
export const LIMIT_WORDS =
  /^(You['’]ve (hit|reached) your .{0,40}limit|You['’]re out of .{0,20}usage|.{0,30}\blimit reached)/i;
/** Matches claude's errors about missing usage credits. Waiting for the limit to reset would not fix those. */
export const NEEDS_CREDITS =
  /credits_required|requires usage credits|credits are required|^Your (seat type|org is out of|usage allocation|group's usage)/i;

const RESETS =
  /resets (?:(?<weekday>Mon|Tue|Wed|Thu|Fri|Sat|Sun)\w*,? |(?<month>[A-Z][a-z]{2})\w* (?<day>\d+),? )?(?:at )?(?<hour>\d\d?)(?::(?<minute>\d\d))? ?(?<half>[ap]m)(?: \((?<zone>[\w/+-]+)\))?/;
/** A reset time up to this long ago has just passed, and is not read as the same time tomorrow. */
const JUST_NOW = 15 * 60_000;

/** Whether the subscription's limit is reached, and further usage is billed to the user. */
export function isOnExtraUsage({ isUsingOverage, status, overageStatus = '' }: LimitInfo): boolean {
  return isUsingOverage ?? (status === 'rejected' && overageStatus.startsWith('allowed'));
}

/**
 * How much of the subscription's fullest limit is used (0 to 1). Undefined once a limit blocks claude, since the runner
 * then waits for the reset.
 */
export function planShareIn(limit: LimitInfo): number | undefined {
  if (isOnExtraUsage(limit)) return 1;
  const shares = [limit, ...Object.values(limit.unifiedWindows ?? {})].flatMap((window) => window?.utilization ?? []);
  return limit.status === 'rejected' || shares.length === 0 ? undefined : Math.max(...shares);
}

/** The reset time in a usage-limit message, if the message has one. */
export function resetTimeIn(text: string, now: number): number | undefined {
  const epochSeconds = /\|(\d{10})\b/.exec(text)?.[1];
  if (epochSeconds) return Number(epochSeconds) * 1000;
  const said = RESETS.exec(text)?.groups;
  if (!said) return undefined;

  try {
    const time = { hour: (Number(said.hour) % 12) + (said.half === 'pm' ? 12 : 0), minute: Number(said.minute ?? 0) };
    const today = Temporal.Instant.fromEpochMilliseconds(now).toZonedDateTimeISO(
      said.zone ?? Temporal.Now.timeZoneId(),
    );
    for (let days = 0; days <= 366; days++) {
      const reset = today.add({ days }).withPlainTime(time);
      const named = (part: Intl.DateTimeFormatOptions): string => reset.toLocaleString('en-US', part);
      if (said.weekday && named({ weekday: 'short' }) !== said.weekday) continue;
      if (said.month && (reset.day !== Number(said.day) || named({ month: 'short' }) !== said.month)) continue;
      if (reset.epochMilliseconds > now - JUST_NOW) return reset.epochMilliseconds;
    }
  } catch {
    // The message names a time zone that this machine does not know, so the reset time is unknown.
  }
  return undefined;
}
