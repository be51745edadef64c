import { expect, test } from 'bun:test';
import { findSentence, saysNothingChanges } from '../../src/review/intent/sentences.ts';

const ticketOf = (...texts: string[]) => texts.map((text, index) => ({ source: `commit message ${index + 1}`, text }));
const TAX =
  'Show prices with tax\n\nEvery **total** now includes\n20% VAT. Fix some small bugs.\n- Drop the `fax` column\n- Tidy up';

test.each([
  ['the title', TAX, 'Show prices with tax', 'Show prices with tax'],
  ['part of a wrapped sentence', TAX, 'every total now includes 20%', 'Every **total** now includes 20% VAT.'],
  ['an item of a list', TAX, 'Drop the fax column.', 'Drop the `fax` column'],
  ['a script with no spaces', '合計金額に消費税を含める。', '合計金額に消費税を含める', '合計金額に消費税を含める。'],
  [
    'a sentence beside a limited promise',
    'Totals are rounded up. No other change in behaviour.',
    'Totals are rounded up',
    'Totals are rounded up.',
  ],
  [
    'an exception',
    'No change in behaviour, except that totals are rounded.',
    'totals are rounded',
    'No change in behaviour, except that totals are rounded.',
  ],
  [
    'a sentence beside an unticked box',
    'Totals are rounded up.\n\n- [ ] No change in behaviour',
    'Totals are rounded up',
    'Totals are rounded up.',
  ],
])('a quote of %s counts', (_, text, quote, sentence) => {
  expect(findSentence(quote, ticketOf(text))).toEqual({ sentence, source: 'commit message 1' });
});

test.each([
  ['words that are not there', TAX, 'Totals are lower now', 'No single sentence'],
  ['part of a word', TAX, 'how prices with ta', 'No single sentence'],
  ['words of two sentences', TAX, '20% VAT. Fix some', 'No single sentence'],
  [
    'a comment that people cannot see',
    'Tidy <!-- Totals are lower now -->',
    'Totals are lower now',
    'No single sentence',
  ],
  ['nothing', TAX, ' ', 'No single sentence'],
  ['two words', TAX, 'with tax', 'no particular behaviour'],
  ['words that fit any change', TAX, 'Fix some small bugs.', 'no particular behaviour'],
  [
    '"no change in behaviour"',
    'Add a tax. Elsewhere, no change in behaviour.',
    'no change in behaviour',
    'excuses no difference',
  ],
  [
    'the rest of that sentence',
    'Add a tax. Moving the ledger makes no change in behavior.',
    'Moving the ledger',
    'excuses no difference',
  ],
  [
    'another sentence of a refactoring',
    'Move payments into the ledger\n\nNo change in behaviour.',
    'Move payments into the ledger',
    'excuses no difference',
  ],
])('a quote of %s does not count', (_, text, quote, refusal) => {
  expect(findSentence(quote, ticketOf(text)).refusal).toContain(refusal);
});

test.each([
  [['No change in behaviour'], true],
  [['Extract transfer(), no change in behavior'], true],
  [['Tidy the views (no functional changes intended)'], true],
  [['Tidy\n\nThis should not change behaviour.', 'Rename\n\nBehaviour is unchanged.'], true],
  [['Tidy\n\nNo change in behaviour.', 'Add an export'], false],
  [['Add an export. No other change in behaviour.'], false],
  [['Add an export. Existing behaviour is unchanged.'], false],
  [['Add an export. No change in behaviour for clerks.'], false],
  [['No change in behaviour, except for the export'], false],
  [['Stop double clicks\n\nNo change on the server.'], false],
  [['Add an export\n\n- [ ] No change in behaviour'], false],
  [[], false],
])('%j says that nothing changes: %p', (texts, expected) => {
  expect(saysNothingChanges(ticketOf(...texts))).toBe(expected);
});
