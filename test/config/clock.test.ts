import { expect, test } from 'bun:test';
import { browserTimeOf } from '../../src/config/clock.ts';
import { resolveConfig } from '../../src/config/resolve.ts';

const configWith = (settings) =>
  resolveConfig({ appUrl: 'http://app.test', driver: 'direct', routes: { main: ['/'] }, ...settings });

test.each([
  ['2027-03-14', '2027-03-14T00:00:00+01:00'],
  ['2027-03-14 09:30', '2027-03-14T09:30:00+01:00'],
  ['2027-07-14T09:30:15', '2027-07-14T09:30:15+02:00'],
  ['2027-03-14T09:30Z', '2027-03-14T10:30:00+01:00'],
  ['2027-03-14 09:30 -05:00', '2027-03-14T15:30:00+01:00'],
  [new Date(Date.UTC(2027, 2, 14, 9)), '2027-03-14T10:00:00+01:00'],
  // The clocks skip this half hour, and repeat the next one.
  ['2027-03-28 02:30', '2027-03-28T03:30:00+02:00'],
  ['2027-10-31 02:30', '2027-10-31T02:30:00+02:00'],
])('in Berlin, the clock %p starts at %s', (clock, start) => {
  const { startsAt, timezone } = browserTimeOf(configWith({ clock, timezone: 'europe/berlin' }));
  expect([`${startsAt}`, timezone]).toEqual([`${start}[Europe/Berlin]`, 'Europe/Berlin']);
});

test("each key of a flow wins over the config's", () => {
  const config = { clock: '2027-03-14', timezone: 'UTC' };
  const startOf = (flow) => `${browserTimeOf(config, flow).startsAt}`;
  expect(startOf({ timezone: 'Asia/Tokyo' })).toBe('2027-03-14T00:00:00+09:00[Asia/Tokyo]');
  expect(startOf({ clock: '2020-01-01' })).toBe('2020-01-01T00:00:00+00:00[UTC]');
  expect(browserTimeOf({}, {})).toEqual({});
});

test.each([
  [{ clock: '14.03.2027' }, 'clock: 14.03.2027 is not in a known format. Write it as 2027-03-14'],
  [{ clock: '2027-02-29' }, 'does not exist'],
  [{ clock: '2027-03-14 25:00' }, 'does not exist'],
  [{ clock: new Date('soon') }, /^clock .*date/i],
  [{ timezone: 'Europe/Berln' }, 'Did you mean Europe/Berlin?'],
  [{ timezone: 'new york' }, 'Did you mean America/New_York?'],
  [{ timezone: '+02:00' }, 'is not the name of a time zone'],
])('%j is refused', (settings, message) => {
  expect(() => configWith(settings)).toThrow(message);
});

test("the claude driver warns that it cannot move the user's own Chrome", () => {
  expect(configWith({ driver: 'claude', clock: '2027-03-14' }).warnings).toEqual([
    expect.stringContaining('clock does not apply to routes'),
  ]);
});
