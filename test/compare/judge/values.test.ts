// Which numbers and times are the same value in another form.
import { afterEach, beforeEach, expect, setSystemTime, test } from 'bun:test';
import { changedValue, isOnlyReformatted, isSameText } from '../../../src/compare/judge/values.ts';

// A clock that is near the present may be the seed's.
beforeEach(() => setSystemTime(new Date('2026-03-02T20:10:00Z')));
afterEach(() => setSystemTime());

test.each([
  ['1480', '1.5K'],
  ['1480', '1.4k'],
  ['1.5K', '1,480'],
  ['2300000', '2,3 Mio.'],
  ['$1,250,000', '$1.3 million'],
  ['1536000', '1.5 MB'],
  ['1536000 bytes', '1.46 MiB'],
  ['1500 g', '1.5 kg'],
  ['12 kg', '12 kilograms'],
  ['12 lbs', '12 pounds'],
  ['12', '12 kg'],
  ['3 in stock', '3 kg left'],
  ['0.25', '25%'],
  ['66.67%', '67%'],
  ['4.27', '4.3'],
  ['90 minutes', '1.5 hours'],
  ['1.50', '1h 30m'],
  ['3 h', '3 hours'],
  ['2 wks', '14 days'],
  ['Step 2', 'Second step'],
])('%s may become %s', (before, after) => {
  expect(changedValue(before, after)).toBeUndefined();
});

test.each([
  ['1480', '2.5K'],
  ['1480', '1.6K'],
  ['1480', '1.5M'],
  ['12', '12K'],
  ['1.5K', '1.4K'],
  ['1.5 MB', '1.5 GB'],
  ['1000 MB', '1024 MB'],
  ['1480', '1500'],
  ['34', '99+'],
  ['18+', '16+'],
  ['25%', '0.25'],
  ['19.99', '20'],
  ['0.4', '0'],
  ['4.27', '4.2'],
  ['4.3', '4.26667'],
  ['12 kg', '12 lb'],
  ['12 kg', '12 g'],
  ['20 °C', '20 °F'],
  ['3 hours', '3 days'],
  ['3 h', '3 d'],
  ['5 seconds', '5 minutes'],
  ['0:45', '0:40'],
  ['3:47', '3:42'],
  ['Opens at 09:30', 'Opens at 09:35'],
  ['1h 30m', '1h 25m'],
  ['1.50 hours', '1.45 hours'],
  ['0.50 hours', '0.42 hours'],
  ['Step 2', 'Third step'],
])('%s is not %s', (before, after) => {
  expect(isSameText(before, after)).toBe(false);
  expect(changedValue(before, after)).toBeDefined();
});

test.each([
  ['20:00', '20:05'],
  ['10:46', '10:48'],
  ['2:46 PM', '2:50 PM'],
  ['10:45:17', '10:50:02'],
  ['45 minutes ago', '40 minutes ago'],
  ['Up 3 minutes, 5 seconds', 'Up 1 minute, 5 seconds'],
  ['2019-03-02 09:15', '2019-03-02 09:20'],
])('two healthy copies may show %s and %s', (before, after) => {
  expect(isSameText(before, after) || !changedValue(before, after)).toBe(true);
});

test('a field may format its value, but not round it', () => {
  expect([isOnlyReformatted('1200.5', '1,200.50'), isOnlyReformatted('4.267', '4.3')]).toEqual([true, false]);
});
