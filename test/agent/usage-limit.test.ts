import { expect, test } from 'bun:test';
import { LIMIT_WORDS, resetTimeIn } from '../../src/agent/usage-limit.ts';

const MONDAY_NIGHT = Date.parse('2026-01-05T22:00:00Z');

test.each([
  ['Claude AI usage limit reached|1767664800', '2026-01-06T02:00:00Z'],
  ["You've hit your limit · resets 3am (Europe/Berlin)", '2026-01-06T02:00:00Z'],
  ['You’ve hit your session limit · resets 11:30pm (UTC)', '2026-01-05T23:30:00Z'],
  ['5-hour limit reached ∙ resets 12am (UTC)', '2026-01-06T00:00:00Z'],
  ["You've hit your weekly limit · resets Thu 9am (America/New_York)", '2026-01-08T14:00:00Z'],
  ["You're out of extra usage · resets Feb 2 at 12pm (UTC)", '2026-02-02T12:00:00Z'],
  ["You've hit your limit · resets 9:55pm (UTC)", '2026-01-05T21:55:00Z'],
  ["You've hit your limit · resets 3am (Mars/Olympus)", undefined],
  ['Usage limit reached', undefined],
])('%s', (text, reset) => {
  expect(text).toMatch(LIMIT_WORDS);
  expect(resetTimeIn(text, MONDAY_NIGHT)).toBe(reset && Date.parse(reset));
});
