import { expect, test } from 'bun:test';
import { symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { resolveConfig } from '../../src/config/resolve.ts';
import { mustRunAlone } from '../../src/flows/files/flow.ts';
import { loadFlows } from '../../src/flows/files/load.ts';
import { filledIn } from '../../src/flows/files/placeholders.ts';
import { account } from '../rig/app.ts';
import { Project, ROOT } from '../rig/project.ts';

/** The flows in a folder with these files. */
async function load(files, prepare = (_project) => {}) {
  await using project = new Project();
  for (const [name, content] of Object.entries(files)) project.write(`flows/${name}`, content);
  prepare(project);
  const config = {
    appUrl: 'http://localhost:3000',
    routes: { main: ['/'] },
    auth: { logins: { clerk: account('c') } },
  };
  return loadFlows(resolveConfig(config, { configFile: project.path('runner.config.ts') }));
}

const lines = (...all) => `${all.join('\n')}\n`;
const ITEMS = ['1. Order a widget.', '2. Expect: the list shows it.', '3. Afterwards: delete it.'];
const TEXT = lines('---', 'as: clerk', 'start: /orders', '---', '# Order', '', ...ITEMS);
/** A recording whose third step, on line 5, is this one. */
const withStep = (...step) =>
  lines('version: 1', 'steps:', '  - goto: /', '  - { expect: text, value: Hi }', `  - ${step.join('\n    ')}`);
const at = (file, line, words) => new RegExp(`flows/${file}:${line}: .*${RegExp.escape(words)}`);

test.each([
  ['no expectation', lines('# Order', '', '1. Order a widget.'), 3, 'expects nothing'],
  ['nothing at all', '', 1, 'expects nothing'],
  ['an expectation only in a comment', lines('1. Order.', '<!--', '2. Expect: it shows.', '-->'), 1, 'expects nothing'],
  ['an expectation with no number', lines('1. Order.', '', 'Expect: it shows.'), 3, 'Begin it with a number'],
  ['an expectation inside an item', lines('1. Order. Expect: it shows.'), 1, 'an item of its own'],
  ['an empty expectation', lines('1. Order.', '2. Expect:'), 2, 'says nothing'],
  ['an item after the clean-up', lines(...ITEMS, '4. Order again.'), 4, 'has to be last'],
  ['a misspelt setting', lines('---', 'as: clerk', 'strat: /', '---', ...ITEMS), 3, 'start'],
  ['a misspelt role', lines('', '---', 'start: /', 'as: clerc', '---', ...ITEMS), 4, 'clerk'],
  ['a start on another site', lines('---', 'start: http://localhost:4000/', '---', ...ITEMS), 2, 'outside the app'],
  ['a draft that is no flag', lines('---', 'draft: perhaps', '---', ...ITEMS), 2, 'true or false'],
  ['front matter that never ends', lines('---', 'as: clerk', ...ITEMS), 1, 'no closing line'],
  ['a setting with no front matter', lines('# Order', 'as: clerk', ...ITEMS), 2, 'between two lines of ---'],
  ['a misspelt placeholder', lines('1. Order for {Unique}.', ...ITEMS), 1, '{Unique} is not a placeholder'],
  ['doubled braces', lines(ITEMS[0], '2. Expect: {{unique}} shows.'), 2, 'is not a placeholder'],
  ['an unknown placeholder', lines(ITEMS[0], '2. Expect: it is due {today}.'), 2, 'write \\{today}'],
  [
    'a name before it is remembered',
    lines('1. Open {id}.', '2. Remember it as {id}.', ITEMS[1]),
    1,
    'is not a placeholder',
  ],
  ['a comment that cuts a setting', lines('---', 'ignore:', '  - Error #12', '---', ...ITEMS), 3, '"Error #12"'],
  ['a merge conflict', lines(ITEMS[0], '<<<<<<< HEAD', ITEMS[1]), 2, 'merge conflict'],
  ['UTF-16', Buffer.from(`\uFEFF${TEXT}`, 'utf16le'), 1, 'UTF-8'],
])('a text with %s is reported with its line', async (_, text, line, words) => {
  await expect(load({ 'a.flow.md': text })).rejects.toThrow(at('a.flow.md', line, words));
});

test.each([
  ['a misspelt action', withStep('clik: { text: Go }'), 5, 'click'],
  ['a misspelt option', withStep('click: { text: Go }', 'optinal: true'), 6, 'optional'],
  ['two actions in one step', withStep('click: { text: Go }', 'hover: { text: Go }'), 5, 'both click and hover'],
  ['an element that is only a word', withStep('click: Save'), 5, '{ role: button, name: Save }'],
  ['an element found in two ways', withStep('click: { text: Go, css: a }'), 5, 'exactly one of'],
  ['a name with no role', withStep('click: { css: a, name: Go }'), 5, 'name can only be used with role'],
  ['a selector that YAML takes for a comment', withStep('click:', '  css: #save'), 6, 'needs quotes'],
  ['a fill with no value', withStep('fill: { label: Name }'), 5, 'fill needs a value'],
  ['a click with a value', withStep('click: { text: Go }', 'value: 3'), 5, 'takes no value'],
  [
    'a name that was not remembered',
    withStep('expect: change', 'of: sum', 'target: { css: a }', 'by: 1'),
    5,
    'No earlier step has remember: sum',
  ],
  [
    'a name before its remember',
    withStep('goto: /{id}\n  - { remember: id, target: { css: a } }'),
    5,
    'No earlier step',
  ],
  [
    'a name in a selector',
    withStep('{ remember: id, target: { css: a } }\n  - click: { css: "#row-{id}" }'),
    6,
    'part of a selector',
  ],
  ['a name in braces', withStep('remember: {id}', 'target: { css: a }'), 5, 'one word with no braces'],
  [
    'a name in the clean-up',
    withStep('{ remember: id, target: { css: a } }\nafterwards:\n  - goto: /{id}'),
    7,
    'A clean-up cannot',
  ],
  ['a remember of nothing', withStep('remember: id'), 5, 'needs a target'],
  ['a pattern without its name', withStep('remember: id', 'pattern: Order'), 5, 'needs {id} once'],
  ['a change by money', withStep('expect: change', 'of: sum', 'target: { css: a }', 'by: $1,234'), 8, 'plain number'],
  ['a change by nothing', withStep('expect: change', 'of: sum', 'target: { css: a }'), 5, 'needs by:'],
  [
    'unchanged right after remember',
    withStep('{ remember: a, target: { css: a } }\n  - { expect: unchanged, of: a, target: { css: a } }'),
    6,
    'Nothing happens between',
  ],
  [
    'an order of one text',
    withStep('expect: order', 'target: { css: a }', 'value: Ada, Bob'),
    5,
    'a list of at least two',
  ],
  ['a mail with no inbox', withStep('mail: { to: a@example.com }'), 5, 'needs an inbox'],
  ['a drag to nowhere', withStep('drag: { text: Card }'), 5, 'drag needs to'],
  ['an unknown expectation', withStep('expect: shown', 'target: { text: Go }'), 5, 'visible, absent'],
  ['an expectation with no element', withStep('expect: visible'), 5, 'needs a target'],
  ['an empty expected text', withStep('expect: text', 'value: ""'), 5, 'needs a value'],
  ['a count that is no number', withStep('expect: count', 'target: { css: a }', 'value: few'), 5, 'whole number'],
  ['an optional expectation', withStep('expect: text', 'value: Hi', 'optional: true'), 5, 'is for actions'],
  ['a timeout with a unit', withStep('click: { text: Go }', 'timeout: 5s'), 6, 'whole number'],
  ['an unknown answer to a dialog', withStep('click: { text: Go }', 'dialog: yes'), 6, 'accept, dismiss'],
  ['a placeholder with no quotes', withStep('fill: { label: Name }', 'value: {unique} Ltd'), 6, 'in quotes'],
  ['a number sign with no quotes', withStep('expect: text', 'value: Order #12'), 6, 'quotes: "Order #12"'],
  ['a number sign and a space', withStep('expect: text', 'value: Order # 12'), 6, 'quotes: "Order # 12"'],
  ['a value that is all comment', withStep('fill: { label: Colour }', 'value: #fff'), 6, 'quotes: "#fff"'],
  ['a selector that is cut', withStep('click:', '  css: form #save'), 6, 'quotes: "form #save"'],
  ['a number sign between braces', withStep('click: { text: Order #12 }'), 5, 'quotes: "Order #12'],
  ['an unknown placeholder', withStep('expect: text', 'value: Due {today}'), 6, '{today} is not a placeholder'],
  ['an unknown placeholder alone', withStep('expect: text', 'value: {today}'), 6, '{today} is not a placeholder'],
  ['a placeholder inside braces', withStep('click: { text: Open {unique} }'), 5, 'in quotes'],
  ['a misspelt secret', withStep('goto: /?key={ env.KEY }'), 5, 'is not a placeholder'],
  ['a no-break space', withStep('goto:\u00a0/a'), 5, 'no-break space'],
  ['a no-break space on a later line', withStep('expect: text', 'value:\u00a0Hi'), 6, 'no-break space'],
  ['a Markdown fence', `\`\`\`yaml\n${withStep('reload')}\`\`\``, 1, 'Markdown fence'],
  [
    'a missing upload, and no goto',
    lines('steps:', '  - reload', '  - { upload: { css: a }, value: a }'),
    3,
    'no file',
  ],
  ['a goto to another site', withStep('goto: //localhost:4000/'), 5, 'outside the app'],
  ['a goto to a file', withStep('goto: file:///tmp/page.html'), 5, 'outside the app'],
  ['a missing upload', withStep('upload: { css: input }', 'value: a.png'), 5, 'no file a.png'],
  ['a missing function', withStep('run: ./steps.ts#pay'), 5, 'no file ./steps.ts'],
  ['a mistake in its clean-up', `${withStep('reload')}afterwards:\n  - fill: { label: A }\n`, 7, 'needs a value'],
  ['a key twice', withStep('goto: /a', 'goto: /b'), 6, 'unique'],
  ['no expectation', lines('version: 1', 'steps:', '  - goto: /'), 2, 'No step expects anything'],
  ['no steps', lines('version: 1'), 1, 'steps'],
  ['a later version', withStep('reload').replace('1', '2'), 1, 'Upgrade'],
  ['an unknown role', `${withStep('reload')}as: boss\n`, 6, 'boss names no section'],
])('a recording with %s is reported with its line', async (_, yaml, line, words) => {
  await expect(load({ 'a.flow.yaml': yaml })).rejects.toThrow(at('a.flow.yaml', line, words));
});

test('the mistakes of all flows are reported at once', async () => {
  const loading = load({ 'a.flow.md': '1. Order.', 'b.flow.md': TEXT, 'c.flow.yaml': withStep('clik: a') });
  await expect(loading).rejects.toThrow(/a\.flow\.md:1: .*\n.*c\.flow\.yaml:5: /);
});

test('a file with nearly the right ending, or the name of another flow, is not overlooked', async () => {
  await expect(load({ 'a.flow.yml': withStep('reload') })).rejects.toThrow('End its name with .flow.md or .flow.yaml');
  await expect(load({ 'x/a.flow.md': TEXT, 'y/a.flow.md': TEXT })).rejects.toThrow('Another flow is named a');
});

test.each(['../private.txt', 'link.txt'])('the upload %s is refused, as it is outside flows.dir', async (name) => {
  const loading = load({ 'a.flow.yaml': withStep('upload: { css: input }', `value: ${name}`) }, (project) => {
    project.write('private.txt', 'Private');
    symlinkSync(project.path('private.txt'), project.path('flows/link.txt'));
  });
  await expect(loading).rejects.toThrow(`There is no file ${name} in flows.dir`);
});

test('a text gives its settings, its title and its items, however its list is written', async () => {
  const text = lines(
    ...['---', 'as: clerk', 'lock: stock', 'draft: true', '---', '# Order', 'Widgets cost 10.', ''],
    ...['1) Order a widget', '   for {unique}.', '1) **Expect:** it shows.', '- Afterwards: delete it.'],
  );
  expect(await load({ 'sales/order.flow.md': text })).toMatchObject([
    {
      ...{ name: 'order', as: 'clerk', lock: 'stock', draft: true },
      text: {
        ...{ title: 'Order', notes: 'Widgets cost 10.' },
        items: [
          { number: 1, kind: 'action', text: 'Order a widget for {unique}.' },
          { number: 2, kind: 'expect' },
          { number: 3, kind: 'afterwards' },
        ],
      },
    },
  ]);
});

const hashOf = async (text) => (await load({ 'a.flow.md': text }))[0].text.hash;

test.each([
  ['a byte order mark', `\uFEFF${TEXT}`],
  ['Windows line endings', `\uFEFF${TEXT.replaceAll('\n', '\r\n')}`],
  ['a wrapped line', TEXT.replace('a widget', 'a\n   widget')],
  ['a comment', `${TEXT}<!-- Ask Ada. -->\n`],
  ['a lock', TEXT.replace('as:', 'lock: stock\nas:')],
])('%s does not outdate a recording', async (_, text) => {
  expect(await hashOf(text)).toBe(await hashOf(TEXT));
});

test.each([
  ['an item', TEXT.replace('a widget', 'two widgets')],
  ['the start', TEXT.replace('/orders', '/')],
  ['the role', TEXT.replace('as: clerk\n', '')],
  ['a note', TEXT.replace('# Order', '# Order\nUse the old form.')],
])('a change of %s outdates the recording, whose missing files are then no mistake', async (_, text) => {
  const yaml = `source: ${await hashOf(TEXT)}\n${withStep('upload: { css: input }', 'value: gone.png')}`;
  const [flow] = await load({ 'a.flow.md': text, 'a.flow.yaml': yaml });
  expect(flow.recording).toBeUndefined();
});

test('values are read as they are written, and a recording with no goto starts at start', async () => {
  const fills = ['30.00', '007', 'no', '{unique}'].map((value) => `  - { fill: { label: A }, value: ${value} }`);
  const yaml = lines('\uFEFFstart: /orders', 'steps:', ...fills, '  - { expect: text, value: 1e3 }');
  const [{ recording }] = await load({ 'a.flow.yaml': yaml.replaceAll('\n', '\r\n') });
  expect(recording.steps.map(({ goto, value }) => goto ?? value)).toEqual([
    '/orders',
    '30.00',
    '007',
    'no',
    '{unique}',
    '1e3',
  ]);
});

test.each([
  ['"Order #12"', 'Order #12'],
  ['Order#12 # a comment about {today}', 'Order#12'],
  ['Order\n    #timeout: 300', 'Order'],
  ['Note:\u00a0paid', 'Note:\u00a0paid'],
  ['Hello \\{name}', 'Hello {name}'],
  ['"Hello \\{name\\}"', 'Hello {name}'],
  ["'\\{\\{unique}} is {unique}'", '{{unique}} is bcd'],
  ['\\{env.HOME}', '{env.HOME}'],
  [`'{"id": {unique}} {3} {} {two words}'`, '{"id": bcd} {3} {} {two words}'],
])('the value %s is typed as %s', async (written, typed) => {
  const [{ recording }] = await load({ 'a.flow.yaml': withStep('fill: { label: A }', `value: ${written}`) });
  expect(filledIn(recording.steps[2], { unique: 'bcd' }).value).toBe(typed);
});

test("a recording with no goto begins at the text's start", async () => {
  const [flow] = await load({ 'a.flow.md': TEXT, 'a.flow.yaml': lines('steps:', '  - { expect: text, value: Hi }') });
  expect(flow.recording.steps[0]).toEqual({ goto: '/orders' });
});

test('a misspelt role, which would always be absent, is reported', async () => {
  const yaml = withStep('expect: absent', 'target: { role: buton }');
  await expect(load({ 'a.flow.yaml': yaml })).rejects.toThrow(at('a.flow.yaml', 6, 'Did you mean button?'));
});

test("a linked file is a flow, and another tool's file is none", async () => {
  const files = { 'a.txt': TEXT, 'maestro.flow.yaml': lines('appId: com.example', '---', '- launchApp') };
  const flows = await load(files, (project) => symlinkSync('a.txt', project.path('flows/linked.flow.md')));
  expect(flows.map(({ name }) => name)).toEqual(['linked']);
});

test('a download that may be skipped is nothing to expect', async () => {
  const yaml = lines('steps:', '  - { click: { text: Export }, download: true, optional: true }');
  await expect(load({ 'a.flow.yaml': yaml })).rejects.toThrow(at('a.flow.yaml', 1, 'No step expects anything'));
});

const MAKES = [
  'steps:',
  '  - goto: /orders',
  '  - { fill: { label: Name }, value: "{unique}" }',
  '  - { expect: text, value: Hi }',
];
const withCleanUp = (...steps) => lines(...MAKES, 'afterwards:', ...steps.map((step) => `  - ${step}`));

test.each([
  ['takes the last row', withCleanUp('goto: /orders', 'click: { css: "tr:last-child button" }'), 7, 'by position'],
  [
    'searches, and takes the first row',
    withCleanUp('goto: /orders?q={unique}', 'click: { text: Delete, nth: 0 }'),
    7,
    'by position',
  ],
  [
    'takes a row of the table that has {unique}',
    withCleanUp('click: { text: Delete, nth: 0, in: { role: table, has: "{unique}" } }'),
    6,
    'Pick the row by {unique}',
  ],
  ['opens an address that deletes', withCleanUp('goto: /orders/3/delete'), 6, 'looks like an action'],
  [
    'removes a row by a fixed name',
    withCleanUp('click: { text: Delete, in: { role: row, has: Test } }').replace('{unique}', 'Test'),
    6,
    'has no {unique} in its name',
  ],
  [
    'claude recorded, and goes by position',
    `source: abc\n${withCleanUp('click: { text: Delete, nth: 0 }')}`,
    7,
    'claude records the flow again',
  ],
])('a clean-up that %s is refused with its line', async (_, yaml, line, words) => {
  await expect(load({ 'a.flow.yaml': yaml })).rejects.toThrow(at('a.flow.yaml', line, words));
});

test.each([
  [
    'confirms by position after its pick',
    withCleanUp('click: { role: link, name: "{unique}" }', 'click: { text: Delete, nth: 1 }'),
  ],
  [
    'empties its row from the trash',
    withCleanUp('goto: /trash', 'click: { text: Purge, in: { role: row, has: "{unique}" } }'),
  ],
  ['can only be judged on its page', withCleanUp('click: { text: Delete }')],
  [
    'puts a setting back',
    withCleanUp('goto: /orders', '{ fill: { label: Name }, value: Carla }').replace('{unique}', 'Boris'),
  ],
])('a clean-up that %s loads', async (_, yaml) => {
  expect((await load({ 'a.flow.yaml': yaml }))[0].recording.afterwards).not.toBeEmpty();
});

test('the recordings of the demo and of the benchmarks load', () => {
  const files = [...new Bun.Glob('{src,test}/**/*.flow.yaml').scanSync({ cwd: ROOT, absolute: true })];
  const logins = Object.fromEntries(
    ['agent', 'boss', 'clerk', 'customer', 'main'].map((role) => [role, account(role)]),
  );
  const flows = [...new Set(files.map(dirname))].flatMap((dir) =>
    loadFlows(
      resolveConfig({ appUrl: 'http://localhost:3000', auth: { logins }, inbox: { port: 2525 }, flows: { dir } }),
    ),
  );
  expect(files.length).toBeGreaterThan(15);
  expect(flows.filter(({ recording }) => recording)).toHaveLength(files.length);
});

test('a text may use a name once an item has remembered it, also on a wrapped line', async () => {
  const [flow] = await load({
    'a.flow.md': lines('1. Remember the number', '   as {id}.', '2. Expect: it shows {id}.'),
  });
  expect(flow.text.items[1].text).toBe('Expect: it shows {id}.');
});

test.each([
  [{ expect: 'change', of: 'sum' }, true],
  [{ mail: { to: 'admin@example.com' } }, true],
  [{ mail: { to: '{unique}@example.com' } }, false],
  [{ remember: 'id' }, false],
])('a flow with %j runs alone: %p', (step, isAlone) => {
  expect(mustRunAlone({ steps: [step] })).toBe(isAlone);
});
