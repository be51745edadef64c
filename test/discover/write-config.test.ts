import { expect, test } from 'bun:test';
import { chmodSync, lstatSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import * as fc from 'fast-check';
import { loadConfig } from '../../src/config/load.ts';
import { insertRoutes } from '../../src/discover/insert-routes.ts';
import { addToConfig } from '../../src/discover/write-config.ts';
import { earlierConfig } from '../../src/init/earlier-config.ts';
import { Project } from '../rig/project.ts';

const NEW = { main: ['/new'] };

/** In each source, «…» is what gets inserted. */
test.each([
  ["export default { routes: { main: ['/'«, '/new'»] } };"],
  ['export default { routes: { "main": ["/",« "/new",»] } } satisfies Config;'],
  ["export default defineConfig({ routes: { main: ['/'«,» /* home, */« '/new'» ] } as const });"],
  [
    "\ufeffexport default {\r\n\troutes: {\r\n\t\tmain: [\r\n\t\t\t'/'«,» // it's home, ]\r\n\t\t\t// '/old',\r\n«\t\t\t'/new'\r\n»\t\t]\r\n\t}\r\n}",
  ],
  [
    "// é 😀\nconst main = [...more, ('/')«, '/new'»];\nconst routes = { main };\nconst config: Config = { ...base, routes };\nexport default config;",
  ],
  [
    "const shared = { main: [«\n  '/new',\n»] };\nconst config = { routes: { ...shared } };\nexport { config as default };",
  ],
  [
    "module.exports = {\n    routes: {\n        admin: ['/a'],\n«        main: [\n            '/new',\n        ],\n»    },\n};",
  ],
  ['export default {\n  appUrl: "x", // mine\n«  routes: {\n    main: [\n      "/new",\n    ],\n  },\n»};'],
  ["export default { appUrl: 'x'«, routes: { main: ['/new'] }» };"],
])('routes are inserted into %j', async (marked) => {
  expect(await insertRoutes(marked.replace(/«[^»]*»/g, ''), NEW)).toBe(marked.replace(/[«»]/g, ''));
});

test('whatever the layout and the routes, it only inserts, and the result holds the old routes and the new', async () => {
  const gap = fc.constantFrom('', ' ', '\n', '\r\n\t', ' /* ], " */ ', " // it's, ]\n  ");
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom("'", '"', '\\', '\\"', '$&', '*/', '\u2028'));
  const sections = (minLength) =>
    fc.dictionary(fc.constantFrom('main', 'a-b', '7', 'constructor'), fc.array(text, { minLength, maxLength: 3 }));
  const check = async (old, added, gaps, hasComma) => {
    let turn = 0;
    const space = () => gaps[turn++ % gaps.length];
    const list = (items) =>
      space() + items.map((item) => item + space()).join(',') + (hasComma && items[0] ? `,${space()}` : '');
    const properties = Object.entries(old).map(
      ([name, routes]) => `"${name}": [${list(routes.map((route) => JSON.stringify(route)))}]`,
    );
    const source = `export default {${list([`routes: {${list(properties)}}`])}}`;
    const result = await insertRoutes(source, added);

    const expected = new Map(Object.entries(old));
    for (const [name, routes] of Object.entries(added)) expected.set(name, [...(expected.get(name) ?? []), ...routes]);
    expect(new Function(result.replace('export default', 'return'))().routes).toEqual(Object.fromEntries(expected));
    const unmatched = [...result].reduce(
      (rest, character) => (rest[0] === character ? rest.slice(1) : rest),
      [...source],
    );
    expect(unmatched).toEqual([]);
  };
  const property = fc.asyncProperty(sections(0), sections(1), fc.array(gap, { minLength: 1 }), fc.boolean(), check);
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test.each([
  ["export default { appUrl: 'app.test', routes: { main: ['a'].map((name) => '/' + name) } };"],
  ["import routes from './routes.ts'; export default { appUrl: 'app.test', routes };"],
  ["import routes from './routes.ts'; export default { appUrl: 'app.test', routes: { ...routes } };"],
  ["import routes from './routes.ts'; export default { appUrl: 'app.test', routes: { main: ['/b'], ...routes } };"],
  ["const pages = ['/']; export default { appUrl: 'app.test', routes: { main: pages, other: pages } };"],
  ["export default (() => ({ appUrl: 'app.test', routes: { main: ['/'] } }))();"],
])('where it cannot be sure it changes nothing: %s', async (source) => {
  await using project = new Project(source);
  project.write('routes.ts', "export default { main: ['/a'] };");
  const [file, before] = [project.path('runner.config.ts'), readdirSync(project.dir)];
  expect(await addToConfig(await loadConfig(file), file, NEW)).toContain('computed or imported');
  expect([project.read('runner.config.ts'), readdirSync(project.dir)]).toEqual([source, before]);
});

test('a config that is a link stays one, and keeps its mode', async () => {
  await using project = new Project("export default { appUrl: 'app.test', routes: { main: ['/'] } };");
  const [file, link] = [project.path('runner.config.ts'), project.path('link.ts')];
  symlinkSync(file, link);
  chmodSync(file, 0o640);
  expect(await addToConfig(await loadConfig(link), link, NEW)).toBeUndefined();
  expect(project.read('runner.config.ts')).toContain("['/', '/new']");
  expect([lstatSync(link).isSymbolicLink(), statSync(file).mode & 0o777]).toEqual([true, 0o640]);
});

const LOGINS = "{ logins: { boss: { username: 'boss', password: process.env.PASS } } }";

test.each([
  ['takes it over', `const auth = ${LOGINS}; export default { appUrl: 'app.test', auth };`, LOGINS, []],
  [
    'cannot take what needs a variable',
    "const boss = {}; export default { appUrl: 'app.test', auth: { logins: { boss } } };",
    undefined,
    ['auth'],
  ],
  ["does not take another app's", `export default { appUrl: 'other.test', auth: ${LOGINS} };`, undefined, ['auth']],
  ['cannot take what does not load', 'export default { discover: {}, auth: {', undefined, ['auth', 'discover']],
])('of an earlier auth, init %s', async (_, source, taken, lost) => {
  await using project = new Project(source);
  const earlier = await earlierConfig(project.path('runner.config.ts'), 'http://app.test');
  expect([earlier.auth?.source, earlier.lost]).toEqual([taken, lost]);
});
