// Sets the date that pages see. Playwright's own clock would also replace the timers, which `timers.ts` has to record.

import type { BrowserContext, Disposable } from 'playwright-core';

// biome-ignore lint/suspicious/noExplicitAny: it wraps built-ins of every signature
type Wrapper = ProxyHandler<(...args: any[]) => any>['apply'];

const scripts = new WeakMap<BrowserContext, Disposable>();

/** Makes it `time` now for every document that the context opens from here on. From there, time runs on as usual. */
export async function startClock(context: BrowserContext, time: Temporal.ZonedDateTime): Promise<void> {
  await scripts.get(context)?.dispose();
  scripts.set(context, await context.addInitScript(shiftClock, time.epochMilliseconds - Date.now()));
}

// Runs inside each frame, before the page's own scripts. It works whether `recordTimers` has run yet or not.
function shiftClock(shift: number): void {
  // A popup can keep the window of its first, blank document, and then gets this script twice.
  const mark = Symbol.for('claude-runner.clock');
  if (mark in window) return;
  Object.defineProperty(window, mark, { value: true });

  const RealDate = Date;
  const realNow = Date.now;
  const now = (): number => RealDate.now();
  const wrap = (owner: object | undefined, name: string, apply: Wrapper, part = 'value'): void => {
    const property = owner && Object.getOwnPropertyDescriptor(owner, name);
    if (property) Object.defineProperty(owner, name, { [part]: new Proxy(Reflect.get(property, part), { apply }) });
  };

  wrap(Date, 'now', () => realNow() + shift);
  window.Date = new Proxy(RealDate, {
    construct: (original, args, kind) => Reflect.construct(original, args.length > 0 ? args : [now()], kind),
    apply: () => new RealDate(now()).toString(),
  });
  Date.prototype.constructor = Date;
  wrap(Performance.prototype, 'timeOrigin', (get, self) => get.call(self) + shift, 'get');

  const formats = Intl.DateTimeFormat.prototype;
  wrap(formats, 'formatToParts', (original, self, [date = now()]) => original.call(self, date));
  wrap(
    formats,
    'format',
    (get, self) => {
      const format = get.call(self);
      return (date = now()) => format(date);
    },
    'get',
  );

  const { Now, Instant } = window.Temporal ?? {};
  const instant = (): Temporal.Instant => Instant.fromEpochMilliseconds(now());
  const zoned = (zone = Now.timeZoneId()): Temporal.ZonedDateTime => instant().toZonedDateTimeISO(zone);
  wrap(Now, 'instant', instant);
  wrap(Now, 'zonedDateTimeISO', (_original, _self, [zone]) => zoned(zone));
  wrap(Now, 'plainDateTimeISO', (_original, _self, [zone]) => zoned(zone).toPlainDateTime());
  wrap(Now, 'plainDateISO', (_original, _self, [zone]) => zoned(zone).toPlainDate());
  wrap(Now, 'plainTimeISO', (_original, _self, [zone]) => zoned(zone).toPlainTime());

  // The browser expires cookies by the real time. Unless it is shifted back, "until tomorrow" could be long past.
  const unshifted = (whole: string, key: string, date: string): string => {
    const time = RealDate.parse(date);
    return Number.isNaN(time) ? whole : key + new RealDate(Math.max(0, time - shift)).toUTCString();
  };
  wrap(
    Document.prototype,
    'cookie',
    (set, self, [cookie]) => set.call(self, `${cookie}`.replace(/(;\s*expires\s*=)([^;]*)/i, unshifted)),
    'set',
  );
  wrap(window.CookieStore?.prototype, 'set', (original, self, args) =>
    original.apply(self, args[0]?.expires ? [{ ...args[0], expires: Math.max(0, args[0].expires - shift) }] : args),
  );
}
