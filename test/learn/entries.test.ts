import { expect, test } from 'bun:test';
import * as fc from 'fast-check';
import { isLearned, putEntry, removeEntry, SECTIONS } from '../../src/learn/entries.ts';
import { bodyOf, filesIn, knowledgeText, parseKnowledge, screensIn } from '../../src/state/knowledge.ts';
import { forAll } from '../rig/properties.ts';

const OWN = '# Shop\n\nOur own words.\n\n## Tips\n\n- **Banner**: Ours,\n  on two lines.\n\n## Ours\n\n1. A list';
const saved = (knowledge) => parseKnowledge(knowledgeText(knowledge));
const ORDERS = {
  section: 'screens',
  name: '/orders',
  as: 'clerk',
  text: 'Lists all_orders.',
  files: ['src/a.ts', 'lib/'],
};

const text = fc.string({
  unit: fc.constantFrom('a', 'Banner', ' ', '\n', '## ', '- ', '**', '`', '<!--', '-->', ':'),
  minLength: 1,
});
const entry = fc
  .record({ section: fc.constantFrom(...SECTIONS), name: fc.constantFrom('Banner', 'Search', 'A: b'), text })
  .map((one) => (one.section === 'screens' ? { ...one, name: `/${one.name[0]}` } : one));

test("whatever claude writes and removes again, a person's lines stay, and none of claude's does", () => {
  forAll(fc.array(entry, { maxLength: 8 }), (entries) => {
    let knowledge = parseKnowledge(OWN);
    for (const change of [putEntry, removeEntry]) {
      for (const one of entries) {
        change(knowledge, one);
        knowledge = saved(knowledge);
      }
    }
    const lines = (body) => body.split('\n').filter((line) => line && !/^## (Modules|Screens|Roles)$/.test(line));
    expect(lines(bodyOf(knowledge))).toEqual(lines(OWN));
  });
});

test('a formatter makes no edit, and a person does', () => {
  const knowledge = parseKnowledge('');
  putEntry(knowledge, ORDERS);
  const isStillLearnt = (edit) => {
    const edited = parseKnowledge(edit(knowledgeText(knowledge)));
    return edited.blocks.some((block) => isLearned(block, edited));
  };
  expect(isStillLearnt((text) => text.replace('- `', '* `').replace(' Files', '\n  Files').replace('_', '\\_'))).toBe(
    true,
  );
  expect(isStillLearnt((text) => text.replace('Lists', 'Shows'))).toBe(false);
});

test('a screen gives its route, role and files, and a selector is no file', () => {
  const knowledge = parseKnowledge('');
  putEntry(knowledge, ORDERS);
  expect(screensIn(saved(knowledge))).toEqual([{ route: '/orders', as: 'clerk', files: ['src/a.ts', 'lib/'] }]);
  expect(filesIn('- Close `div.banner` or `text/html`, see `docs/a.md`. Files: `./Makefile`')).toEqual([
    'docs/a.md',
    'Makefile',
  ]);
});
