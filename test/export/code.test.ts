// biome-ignore-all lint/suspicious/noTemplateCurlyInString: such text must stay text
import { expect, test } from 'bun:test';
import * as fc from 'fast-check';
import { resolveConfig } from '../../src/config/resolve.ts';
import { objectOf, stringOf } from '../../src/export/code/literals.ts';
import { Names } from '../../src/export/code/names.ts';
import { Secrets } from '../../src/export/code/secrets.ts';
import { formatted } from '../../src/export/code/syntax.ts';
import { Accounts } from '../../src/export/specs/accounts.ts';
import { FlowScope } from '../../src/export/specs/flow-scope.ts';
import { filledIn } from '../../src/flows/files/placeholders.ts';
import { forAll } from '../rig/properties.ts';

const TRICKY = [
  ...'\'"`\\${}\n\r\0\u2028\u202e\xa0',
  '\ud800',
  '${',
  '*/',
  '\\u',
  '\\{',
  '{unique}',
  '{total}',
  '__proto__',
  'class',
];
const text = fc.string({ unit: fc.oneof(fc.constantFrom(...TRICKY), fc.string({ unit: 'binary', maxLength: 2 })) });
const evaluated = (code, variables = {}) =>
  new Function(...Object.keys(variables), `'use strict'; return (${code})`)(...Object.values(variables));

test('any text is the same text in a string, a template and a key, on one line', async () => {
  await forAll(text, text, text, (one, two, three) => {
    const code = stringOf(one, two, { code: 'value' }, three);
    expect(evaluated(code, { value: '!' })).toBe(`${one}${two}!${three}`);
    expect(code).not.toMatch(/[\n\r\u2028\u202e]/);
    expect(Object.entries(evaluated(objectOf({ [one]: stringOf(two) })))).toEqual([[one, two]]);
  });
});

test("a step's text has the value that a replay gives it, also once it is formatted", async () => {
  const config = resolveConfig({ appUrl: 'http://localhost:3000', routes: { main: ['/'] } });
  const scope = new FlowScope({ config, secrets: new Secrets(config), accounts: new Accounts(config) }, undefined);
  // A name that is not remembered is refused when the flow is loaded.
  const written = (await fc.sample(text, { seed: 1, numRuns: 300 })).filter(
    (one) => !/\{(?!unique\}|total\})\p{L}/u.test(one),
  );
  const code = await formatted('texts.ts', `[${written.map((one) => scope.text(one))}]`);

  const values = { unique: 'bcdfghjk', remembered: new Map([['total', [{ text: '$&`' }]]]) };
  expect(evaluated(code.replace(/;\s*$/, ''), { unique: values.unique, total: { text: '$&`' } })).toEqual(
    filledIn(written, values),
  );
});

test('any names give distinct variables, and distinct files in one folder', async () => {
  await forAll(fc.array(text, { maxLength: 6 }), (wanted) => {
    const [variables, files] = [new Names(), new Names()];
    const twice = [...wanted, ...wanted];
    evaluated(`async (page, test) => { ${twice.map((one) => `let ${variables.variable(one)};`).join('')} }`);
    const names = twice.map((one) => files.file(one).toLowerCase());
    expect(new Set(names).size).toBe(twice.length);
    for (const name of names) expect(name).toMatch(/^[^./\\:\s]+$/);
  });
});
