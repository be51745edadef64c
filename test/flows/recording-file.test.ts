import { expect, test } from 'bun:test';
import * as fc from 'fast-check';
import { parseRecording, recordingYaml, revisedYaml } from '../../src/flows/files/recording-file.ts';
import { ROLES } from '../../src/flows/files/steps.ts';
import { proofHashOf } from '../../src/flows/proof/proof-hash.ts';
import { forAll } from '../rig/properties.ts';

const AWKWARD = [
  '{unique}',
  '{env.PIN}',
  '30.00',
  '007',
  'null',
  'true',
  '~',
  '#id',
  '*a',
  'a: b',
  '- a',
  'a, b]',
  '"',
];
const piece = fc.oneof(fc.constantFrom(...AWKWARD, ' ', '\n', '\t', 'é😀'), fc.string({ maxLength: 6 }));
const anyText = fc.array(piece, { maxLength: 3 }).map((pieces) => pieces.join(''));
const text = anyText.filter((one) => /\S/.test(one));
const some = (required, optional) =>
  fc.record({ ...required, ...optional }, { requiredKeys: Object.keys(required), noNullPrototype: true });

const { target } = fc.letrec((tie) => ({
  target: fc.oneof(
    { maxDepth: 2 },
    some({ role: fc.constantFrom(...ROLES) }, { name: text, has: text, nth: fc.nat(9) }),
    ...['text', 'label', 'testId', 'css'].map((way) => some({ [way]: text }, { in: tie('target'), frame: text })),
  ),
}));
const options = {
  ...{ for: fc.integer({ min: 1, max: 9 }), timeout: fc.nat(9999), optional: fc.boolean(), opens: fc.boolean() },
  dialog: fc.oneof(fc.constantFrom('accept', 'dismiss'), some({ accept: anyText }, {})),
};
const step = fc.oneof(
  some({ reload: fc.constant(true) }, {}),
  some({ click: target }, options),
  some({ fill: target, value: anyText }, options),
  some({ select: target, value: fc.array(text, { minLength: 1 }) }, options),
  some({ drag: target, to: target }, options),
  some({ expect: fc.constant('text'), value: text }, { target }),
  some({ expect: fc.constant('absent'), target }, {}),
);
const steps = fc.tuple(text, fc.array(step, { maxLength: 5 })).map(([goto, rest]) => [{ goto }, ...rest]);
const recording = some(
  { steps, afterwards: fc.array(step, { maxLength: 2 }) },
  { source: fc.constantFrom('123456789012', '12e456789012', 'abcdef'), as: fc.constant('clerk'), answerOnly: text },
);

test('a recording reads back as it was written', () =>
  forAll(recording, (one) => {
    const read = parseRecording(recordingYaml(one));
    expect([read, proofHashOf(read)]).toEqual([one, proofHashOf(one)]);
  }));

test('a revised file has the new steps, and all else as before', () =>
  forAll(recording, steps, (one, others) => {
    const revised = { ...one, steps: [...others, ...one.steps.slice(1)] };
    expect(parseRecording(revisedYaml(recordingYaml(one), revised))).toEqual(revised);
  }));

const BY_HAND = `# Ask Ada before changing this.
version: 1
lock: stock # the stock is shared
steps:
  # The form
  - goto: /orders
  - fill: { label: Customer }
    value: "{unique}"
  - click: { role: button, name: Save }
  # Three at 10.00
  - expect: text
    value: 30.00 # with its zeros
afterwards:
  # Only its own
  - click: { text: Delete, in: { role: row, has: "{unique}" } }
`;

function withRenamedButton(yaml: string): string {
  const old = parseRecording(yaml);
  return revisedYaml(yaml, { ...old, steps: old.steps.with(2, { click: { role: 'button', name: 'Store' } }) });
}

test('a revision changes only the line of the step that differs', () => {
  expect(withRenamedButton(BY_HAND)).toBe(BY_HAND.replace('Save', 'Store'));
});

test('a revision keeps the comment above the step that it replaces', () => {
  const yaml = BY_HAND.replace('  - click: { role', '  # This also sends a mail\n  - click: { role');
  expect(withRenamedButton(yaml)).toBe(yaml.replace('Save', 'Store'));
});

test('a revision keeps a placeholder that has no quotes', () => {
  const revised = withRenamedButton(BY_HAND.replaceAll('"{unique}"', '{unique}'));
  expect(parseRecording(revised)).toEqual(parseRecording(BY_HAND.replace('Save', 'Store')));
});

test.each([
  ['a weaker value', BY_HAND.replace('30.00 #', 'Total #'), false],
  ['a step less', BY_HAND.replace(/.*name: Save.*\n/, ''), false],
  ['an answerOnly', `${BY_HAND}answerOnly: Nothing is stored.`, false],
  ['another comment', BY_HAND.replace('Ask Ada', 'Ask Bob'), true],
  ['a timeout', BY_HAND.replace('- expect: text', '- timeout: 9000\n    expect: text'), true],
  ['another clean-up', BY_HAND.replace('Delete', 'Remove'), true],
])('whether a proof still counts after an edit with %s', (_, yaml, stillCounts) => {
  expect(proofHashOf(parseRecording(yaml)) === proofHashOf(parseRecording(BY_HAND))).toBe(stillCounts);
});
