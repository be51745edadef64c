// Files within the limits on size, on which a careless pattern or the YAML parser takes minutes, and so times the test out.
import { expect, test } from 'bun:test';
import { resolveConfig } from '../../src/config/resolve.ts';
import { parseAppUrl, placeholderIn } from '../../src/config/routes.ts';
import { ticketBlock } from '../../src/criteria/ticket.ts';
import { fileRoutes } from '../../src/discover/file-routers.ts';
import { scopeOf } from '../../src/discover/scope.ts';
import { parseSitemap } from '../../src/discover/sitemap-file.ts';
import { loadFlows } from '../../src/flows/files/load.ts';
import { parseKnowledge, screensIn } from '../../src/state/knowledge.ts';
import { Project } from '../rig/project.ts';

const many = (piece) => piece.repeat(196_000 / piece.length);
const keys = Array.from({ length: 24_000 }, (_, index) => `${index.toString(36)}: a`).join('\n');

test.each([
  ['comments that never end', 'md', many('<!--'), 'expects nothing'],
  ['stars', 'md', `1. _${many('*')}!`, 'expects nothing'],
  ['braces', 'md', many('{'), 'expects nothing'],
  ['a placeholder that never ends', 'md', `{env${many(' ')}`, 'expects nothing'],
  ['keys', 'yaml', keys, 'over 8,000 keys and values'],
  ['keys in its front matter', 'md', `---\n${keys}\n---`, 'over 8,000 keys and values'],
  ['aliases', 'yaml', `a: &a b\nb: [${many('*a,')}]`, 'over 400 aliases'],
  ['elements in elements', 'yaml', `steps:\n- click: ${many('{ css: a, in: ')}`, ':2: The YAML is nested over 40'],
  ['an element in itself', 'yaml', 'steps:\n- click: &a { css: a, in: *a }', 'inside the value that it names'],
])('a flow of %s is refused', async (_, ending, text, words) => {
  await using project = new Project();
  project.write(`flows/a.flow.${ending}`, text);
  const written = { appUrl: 'http://localhost:3000', routes: { main: ['/'] } };
  const config = resolveConfig(written, { configFile: project.path('runner.config.ts') });
  expect(() => loadFlows(config)).toThrow(words);
});

test.each([
  ['blank lines', `a${many('\n')}`],
  ['a heading of spaces', `## a${many(' ')}b`],
  ['a role of spaces', `## Screens\n- \`/b\` as${many(' ')}`],
  ['one long hash', `<!-- claude-runner learn wrote these entries, and changes no others: ${many('a')} -->`],
  ['blank front matter', `---\n${many('\n')}---`],
])('knowledge with %s is read', (_, text) => {
  const screens = screensIn(parseKnowledge(`${text}\n## Screens\n- \`/a\` as clerk: Orders`));
  expect(screens.at(-1)).toEqual({ route: '/a', as: 'clerk', files: [] });
});

test('a ticket keeps a comment that never ends, and loses one that does', () => {
  const text = `Pay<!-- Describe it --> later ${many('<!--').repeat(5)}`;
  expect(ticketBlock([{ source: 'issue', text }], (one) => one)).toContain('Pay later <!--<!--');
});

test('a sitemap with many comments, or a long run of spaces, is read', () => {
  const xml = `${'<!---->'.repeat(140)}<urlset><url><loc>http://a/b</loc></url></urlset>`;
  expect(parseSitemap(Buffer.from(xml)).pages).toEqual(['http://a/b']);
  expect(parseSitemap(Buffer.from(`http://a/b${many(' ').repeat(5)}c\nhttp://a/d`)).pages.at(-1)).toBe('http://a/d');
});

test('an address or a pattern with a long run of slashes or brackets is read', () => {
  const path = `/a${many('/').repeat(5)}b`;
  expect(parseAppUrl(`http://a${path}/`)).toBe(`http://a${path}`);
  expect(placeholderIn(`${many('/[').repeat(5)}/:id`)).toBe(':id');
  const { isExcluded } = scopeOf({ appUrl: 'http://a', discover: { include: [], exclude: [`${path}/**/`] } });
  expect([isExcluded('/a/b/c'), isExcluded('/a/c')]).toEqual([true, false]);
});

test("a framework's config with a long run of spaces, or lists that never end, is read", async () => {
  await using project = new Project();
  project.write('package.json', '{ "dependencies": { "next": "15" } }');
  project.write('next.config.js', `pageExtensions:${many(' ').repeat(5)}! ${many('pageExtensions:[')}`);
  project.write('pages/cart.tsx', '');
  expect(fileRoutes(project.dir)).toEqual(['/cart']);
});
