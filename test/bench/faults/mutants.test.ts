import { expect, test } from 'bun:test';
import { mutantsOf } from './mutants.ts';

function mutate(file: string, source: string, seed = '1', lines = source.split('\n').map((_, index) => index + 1)) {
  return [...mutantsOf([{ file, source, lines }], seed)].map(({ edits: [{ find, replace }] }) => {
    expect(source.split(find)).toHaveLength(2);
    return source.replace(find, () => replace);
  });
}

test.each([
  ['a.py', 'if a == b:', 'if a != b:'],
  ['a.py', 'if a not in b:', 'if a in b:'],
  ['a.py', 'x = a or "b and c"  # not d', 'x = a and "b and c"  # not d'],
  ['a.py', 'f(safe=True)', 'f(safe=False)'],
  ['a.rb', 'save! if a <= b', 'save! if a > b'],
  ['a.rb', 'a ||= !b', 'a ||= b'],
  ['a.php', 'if ($a->b!==$c) $d = [$e => $f];', 'if ($a->b===$c) $d = [$e => $f];'],
  ['a.js', 'const f = (a) => a && /b||1/; // true', 'const f = (a) => a || /b||1/; // true'],
])('%s: %s', (file, source, mutated) => {
  expect(mutate(file, source)).toEqual([mutated]);
});

test.each([
  ['a.py', '"""\nnot 1\n"""'],
  ['a.rb', 'class A < B'],
  ['a.rb', 'a <=> b'],
  ['a.php', '?>\n<p>1 or 2</p>\n<?php'],
  ['a.js', 'a = `\ntrue\n` + 1.5'],
])('%s has nothing to change in %j', (file, source) => {
  expect(mutate(file, source)).toEqual([]);
});

test('a number moves by one, in either direction', () => {
  const mutants = Array.from({ length: 20 }, (_, seed) => mutate('a.py', 'size = 25', `${seed}`)).flat();
  expect(new Set(mutants)).toEqual(new Set(['size = 24', 'size = 26']));
});

test('only covered lines change, even if another line has the same text', () => {
  expect(mutate('a.py', 'a = True\nb()\na = True', '1', [3])).toEqual(['a = True\nb()\na = False']);
});

test('the seed decides the order', () => {
  const source = Array.from({ length: 12 }, (_, index) => `a${index} = True`).join('\n');
  expect(mutate('a.py', source, '1')).toEqual(mutate('a.py', source, '1'));
  expect(mutate('a.py', source, '1')).not.toEqual(mutate('a.py', source, '2'));
});
