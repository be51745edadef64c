// Reads `clock` and `timezone`, which are keys of both the config and a flow.

import { suggest } from './problems.ts';

export interface ClockSettings {
  clock?: string;
  timezone?: string;
}

/** A browser's time zone, and the moment at which its clock starts. What is missing stays as on the browser's machine. */
export interface BrowserTime {
  timezone?: string;
  startsAt?: Temporal.ZonedDateTime;
}

const CLOCK = /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(?<offset> ?(Z|[+-]\d\d(:?\d\d)?))?)?$/;

/** Each key of the flow wins over the config's. Both must have passed `mistakeInClock` and `mistakeInTimezone`. */
export function browserTimeOf(config: ClockSettings, flow: ClockSettings = {}): BrowserTime {
  const { clock = config.clock, timezone = config.timezone } = flow;
  if (!clock) return { timezone: timezone && zoneNamed(timezone) };
  // The zone is always set along with a clock, so that a remote browser shows the same time of day as a local one.
  const startsAt = momentOf(clock, timezone ?? Temporal.Now.timeZoneId());
  return { timezone: startsAt.timeZoneId, startsAt };
}

export function mistakeInClock(clock: string | undefined): string | undefined {
  if (clock === undefined) return undefined;
  if (!CLOCK.test(clock))
    return `${clock} is not in a known format. Write it as 2027-03-14, 2027-03-14 09:30 or 2027-03-14T09:30+01:00.`;
  try {
    momentOf(clock, 'UTC');
    return undefined;
  } catch {
    return `${clock} does not exist. The order is year, month and day, and hours run from 00 to 23.`;
  }
}

export function mistakeInTimezone(timezone: string | undefined): string | undefined {
  if (timezone === undefined || zoneNamed(timezone)) return undefined;
  const zones = Intl.supportedValuesOf('timeZone');
  const ofCity = zones.find((zone) => zone.toLowerCase().endsWith(`/${timezone.toLowerCase().replaceAll(' ', '_')}`));
  const hint = ofCity || timezone.includes('/') ? ` ${suggest(ofCity ?? timezone, zones)}` : '';
  return `${timezone} is not the name of a time zone, such as Europe/Berlin or UTC.${hint}`;
}

function momentOf(clock: string, timezone: string): Temporal.ZonedDateTime {
  const offset = CLOCK.exec(clock)?.groups?.offset;
  if (!offset) return Temporal.PlainDateTime.from(clock).toZonedDateTime(timezone);
  return Temporal.Instant.from(clock.slice(0, -offset.length) + offset.trim()).toZonedDateTimeISO(timezone);
}

/** The zone's name in its proper case, which browsers insist on. Undefined for an unknown name, or a bare offset. */
function zoneNamed(name: string): string | undefined {
  try {
    return /^[a-z]/i.test(name) ? Temporal.Now.zonedDateTimeISO(name).timeZoneId : undefined;
  } catch {
    return undefined;
  }
}
