// Finds the dates, clock times and ages ("3 minutes ago") in a text, and measures how far two of them are apart.

/** Two copies of an app are seeded a few minutes apart, so times that are closer than this are the same. */
export const TOLERANCE_MINUTES = 15;

/** A comparison begins with the seed, so that is seldom longer ago than this. */
const MINUTES_SINCE_SEED = 30;
const DAY = 24 * 60;
const UNITS = { second: 1 / 60, minute: 1, hour: 60, day: DAY, week: 7 * DAY, month: 30 * DAY, year: 365 * DAY };
export const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl', 'sv', 'pl', 'ru'];

type CalendarDay = [year: number | undefined, month: number, day: number | undefined];

interface Moment {
  kind: 'moment';
  text: string;
  /** The ways to read the date: `01/02/2027` has two. Empty for a clock time alone. */
  days: CalendarDay[];
  /** The minutes since midnight. */
  clock?: number;
}

interface Age {
  kind: 'age';
  text: string;
  /** Negative for the future. */
  minutes: number;
  /** The smallest unit in the text, in minutes. */
  precision: number;
  /** False for a bare "3 minutes", which may be a duration. */
  isRelative: boolean;
}

export type Time = Moment | Age;

const monthNumbers = new Map<string, number>([['sept', 9]]);
const unitMinutes = new Map<string, number>(Object.entries({ secs: 1 / 60, mins: 1, hrs: 60, h: 60, d: DAY }));
for (const language of LANGUAGES) {
  for (const month of ['long', 'short'] as const) {
    const format = new Intl.DateTimeFormat(language, { month, day: 'numeric', timeZone: 'UTC' });
    for (let number = 1; number <= 12; number++) {
      const name = format.formatToParts(Date.UTC(2000, number - 1)).find(({ type }) => type === 'month')?.value ?? '';
      if (/^\p{L}{3}/u.test(name)) monthNumbers.set(name.toLowerCase().replace('.', ''), number);
    }
  }
  const relative = new Intl.RelativeTimeFormat(language);
  for (const [unit, minutes] of Object.entries(UNITS)) {
    for (const count of [-1, -2, -5]) {
      const name = /\d (\p{L}+)/u.exec(relative.format(count, unit as Intl.RelativeTimeFormatUnit))?.[1];
      if (name) unitMinutes.set(name.toLowerCase(), minutes);
    }
  }
}
for (const [unit, minutes] of Object.entries(UNITS)) {
  const format = new Intl.NumberFormat('en', { style: 'unit', unit });
  for (const count of [1, 2]) unitMinutes.set(format.format(count).slice(2), minutes);
}

const anyOf = (words: Iterable<string>): string => [...words].sort((a, b) => b.length - a.length).join('|');
const MONTH = `(?:${anyOf(monthNumbers.keys())})(?!\\p{L})\\.?`;
const YEAR = '(?:19|20)\\d\\d';
const DAY_OF_MONTH = '\\d\\d?(?:st|nd|rd|th|\\.)?';
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)/i;
const DATE = `(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?,? )?(?:${[
  `${YEAR}[-/.]\\d\\d?[-/.]\\d\\d?`,
  `\\d\\d?[-/.]\\d\\d?[-/.]${YEAR}|\\d\\d?/\\d\\d?/\\d\\d`,
  '[0-3]\\d\\.(?:0[1-9]|1[0-2])\\.\\d\\d(?!\\.\\d)',
  `${DAY_OF_MONTH}[ -](?:of |de )?${MONTH}(?:,?[ -](?:de )?${YEAR})?`,
  `${MONTH} (?:${YEAR}|${DAY_OF_MONTH}(?![\\d:])(?:,? ${YEAR})?)`,
].join('|')})`;
const HALF_OF_DAY = '\\s?[ap]\\.?m(?!\\p{L})\\.?';
const CLOCK = `(?:[01]?\\d|2[0-3]):[0-5]\\d(?::\\d\\d(?:\\.\\d+)?)?(?:${HALF_OF_DAY})?(?:Z| ?[+-]\\d\\d:?\\d\\d(?!\\d)(?<=[03]0|45)(?<=:\\d\\d:.{8,18}))?|\\d\\d?${HALF_OF_DAY}`;
const COUNT = '\\d+(?:[.,]\\d\\d?)?';
const AMOUNT = `(?:(?:${COUNT}\\s?|(?:an?|a few|half a)\\s(?!\\p{L}\\b))(?:${anyOf(unitMinutes.keys())})|\\d+[sm])(?!\\p{L})`;
const TIME = new RegExp(
  `(?<![\\p{L}\\d#]|\\d[.,:])(?:${[
    `(?<date>${DATE})(?:(?:T|,? (?:at |um |à |- )?)(?<dateClock>${CLOCK}|noon|midnight))?`,
    `(?<clock>${CLOCK})`,
    `(?<lead>(?:in|vor|il y a|hace|há) )?(?:(?:about|over|almost|less than) )?(?<amounts>${AMOUNT}(?:,? ?${AMOUNT})*)(?<tail> ago| from now| fa| geleden| sedan| temu| назад)?`,
    '(?<now>(?:just |right )?now|(?:moments|seconds) ago)(?!\\p{L})',
  ].join('|')})(?!\\d)`,
  'giu',
);
/** Match two days that share a month, as in "Mar 2 – 6, 2026" and "2–6 March 2026". */
const MONTH_THEN_DAYS = new RegExp(`(?<!\\p{L})(${MONTH}) (\\d\\d?)\\s?–\\s?(\\d\\d?)(,? ${YEAR})`, 'giu');
const DAYS_THEN_MONTH = new RegExp(
  `(?<![\\d:.]|${MONTH} )(\\d\\d?\\.?)\\s?–\\s?(\\d\\d?\\.?)( ${MONTH} ${YEAR})`,
  'giu',
);
/** A time of day has two digits for its hour, or an AM or PM. */
const DURATION = /^\d:\d\d(:\d\d)?$/;
const ROUND_CLOCK = /^\d\d?:\d[05](:00)?(?![:\d])/;

/** Replaces each time in the text with what `replace` returns. */
export function replaceTimes(text: string, replace: (time: Time) => string): string {
  if (!/\d|now|ago|minute|second|hour/i.test(text)) return text;
  const spelledOut = text.replace(MONTH_THEN_DAYS, '$1 $2$4 – $1 $3$4').replace(DAYS_THEN_MONTH, '$1$3 – $2$3');
  return spelledOut.replace(TIME, (match, ...rest) => {
    const { date, dateClock, clock = dateClock, amounts, lead, tail } = rest.at(-1) as Partial<Record<string, string>>;
    if (date || clock)
      return replace({ kind: 'moment', text: match, days: date ? daysOf(date) : [], clock: clockOf(clock) });
    const parts = [
      ...(amounts ?? '').toLowerCase().matchAll(/(\d+(?:[.,]\d+)?|a few|half a|an?(?=\s))\s?(\p{L}+)/gu),
    ].map(([, count = '', name = '']) => ({
      count: /\d/.test(count) ? Number(count.replace(',', '.')) : 1,
      unit: unitOf(name),
    }));
    const sign = /^in /i.test(lead ?? '') || tail === ' from now' ? -1 : 1;
    const minutes = sign * parts.reduce((sum, { count, unit }) => sum + count * unit, 0);
    const isRelative = !amounts || Boolean(lead || tail) || !/^\d/.test(match);
    return replace({ kind: 'age', text: match, minutes, precision: parts.at(-1)?.unit ?? 1, isRelative });
  });
}

/** How many minutes later `after` is. Undefined if the two cannot be compared, as a date and an age. */
export function minutesBetween(before: Time, after: Time): number | undefined {
  if (before.kind === 'age' && after.kind === 'age') {
    const gap = before.minutes - after.minutes;
    // "50 minutes" may be rounded to "about 1 hour".
    const rounding = before.precision === after.precision ? 0 : Math.max(before.precision, after.precision) / 2;
    return Math.abs(gap) <= rounding ? 0 : gap;
  }
  if (before.kind === 'age' || after.kind === 'age') return undefined;
  const byClock = before.clock === undefined || after.clock === undefined ? undefined : after.clock - before.clock;
  const gaps = before.days.flatMap((one) => after.days.map((other) => daysBetween(one, other) * DAY + (byClock ?? 0)));
  if (gaps.length === 0 && byClock !== undefined) gaps.push(byClock, byClock - DAY, byClock + DAY);
  return gaps.sort((a, b) => Math.abs(a) - Math.abs(b))[0];
}

/** Whether two times are equal, or differ only as those of two healthy copies do. */
export function isSameTime(before: Time, after: Time): boolean {
  const gap = Math.abs(minutesBetween(before, after) ?? Number.POSITIVE_INFINITY);
  if (gap >= 1e-6) return gap < TOLERANCE_MINUTES && mayFollowSeed(before, after);
  const [weekday, newWeekday] = [before, after].map(({ text }) => WEEKDAY.exec(text)?.[0].toLowerCase());
  return !weekday || !newWeekday || weekday === newWeekday;
}

/** Whether the times may depend on when each copy was seeded. A duration, or a time in a schedule, does not. */
function mayFollowSeed(before: Time, after: Time): boolean {
  if (before.kind === 'age' && after.kind === 'age') {
    if (before.isRelative || after.isRelative) return true;
    const [count, newCount] = [before, after].map(({ minutes, precision }) => Math.round(minutes / precision));
    if (count === newCount || Math.max(before.precision, after.precision) > UNITS.minute) return false;
    // A feed may write "3m" for "3 minutes ago".
    return Math.min(before.minutes, after.minutes) < MINUTES_SINCE_SEED;
  }
  // Even a date that is long past may be counted back from the seed, as "400 days ago".
  return [before, after].some((time) => time.kind === 'age' || time.days.length > 0 || !isFixedClock(time));
}

/** The app's time zone is unknown, so any clock could be the present. A duration or a round time hardly is. */
function isFixedClock({ text, clock = 0 }: Moment): boolean {
  const now = new Date();
  const presents = [now.getHours() * 60 + now.getMinutes(), now.getUTCHours() * 60 + now.getUTCMinutes()];
  const agesOf = (present: number): number[] => [present - clock, present - clock + DAY, present - clock - DAY];
  const isPresent = presents.flatMap(agesOf).some((age) => age > -TOLERANCE_MINUTES && age < 2 * MINUTES_SINCE_SEED);
  return !isPresent && (DURATION.test(text) || ROUND_CLOCK.test(text));
}

/** A shift in words, such as `5 hours later`. It is rounded, since the copies' own times are a little apart. */
export function describeShift(minutes: number): string {
  const size = Math.abs(minutes);
  if (size < TOLERANCE_MINUTES) return minutes > 0 ? 'higher' : 'lower';
  const hours = Math.round(size / 30) / 2;
  const [count, unit] = hours >= 24 ? [Math.round(size / DAY), 'day'] : [hours, 'hour'];
  return `${count} ${unit}${count === 1 ? '' : 's'} ${minutes > 0 ? 'later' : 'earlier'}`;
}

function unitOf(name: string): number {
  return unitMinutes.get(name) ?? (name === 's' ? UNITS.second : UNITS.minute);
}

function daysOf(date: string): CalendarDay[] {
  const numbers = (date.match(/\d+/g) ?? []).map(Number);
  const names = date.toLowerCase().match(/\p{L}+/gu) ?? [];
  const month = names.map((name) => monthNumbers.get(name)).findLast(Boolean);
  if (month) return [[numbers.find((number) => number > 31), month, numbers.find((number) => number <= 31)]];
  const [first = 0, second = 0, third = 0] = numbers;
  if (first > 31) return [[first, second, third]];
  const year = third < 100 ? 2000 + third : third;
  const readings: CalendarDay[] = [
    [year, first, second],
    [year, second, first],
  ];
  return readings.filter(([, number]) => number <= 12);
}

function clockOf(clock: string | undefined): number | undefined {
  if (!clock) return undefined;
  if (!/\d/.test(clock)) return /noon/i.test(clock) ? DAY / 2 : 0;
  const [, hour, minute = 0] = /(\d+)(?::(\d+))?/.exec(clock) ?? [];
  const half = /([ap])\.?m/i.exec(clock)?.[1]?.toLowerCase();
  return (half ? (Number(hour) % 12) + (half === 'p' ? 12 : 0) : Number(hour)) * 60 + Number(minute);
}

/** Compares only the parts that both dates have. */
function daysBetween(one: CalendarDay, other: CalendarDay): number {
  const timeOf = ([year, month, day]: CalendarDay, [otherYear, , otherDay]: CalendarDay): number =>
    Date.UTC(year ?? otherYear ?? 2000, month - 1, day ?? otherDay ?? 1);
  return (timeOf(other, one) - timeOf(one, other)) / (DAY * 60_000);
}
