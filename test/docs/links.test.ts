import { expect, test } from 'bun:test';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { configSchema, pageChecksSchema } from '../../src/config/schema.ts';
import { ROOT } from '../rig/project.ts';
import { WORKFLOWS } from '../rig/workflows.ts';
import { PAGES } from './opening-example.ts';

const FILES = ['README.md', ...PAGES.map((page) => `docs/${page}`)];
const read = (file) => readFileSync(join(ROOT, file), 'utf8');
const withoutCode = (file) => read(file).replace(/^```.*?^```/gms, '');

/** As GitHub makes them. */
function anchorsOf(file) {
  return [...withoutCode(file).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

const LINKS = FILES.flatMap((from) =>
  [...withoutCode(from).matchAll(/\]\((?!https?:)([^#)]*)#?([^)]*)\)/g)].map(([, path, anchor]) => ({
    from,
    to: path ? join(dirname(from), path) : from,
    anchor,
  })),
);

test('every link of the manual leads to a file, and to a heading in it', () => {
  const isBroken = ({ to, anchor }) => !existsSync(join(ROOT, to)) || (anchor && !anchorsOf(to).includes(anchor));
  expect(LINKS.length).toBeGreaterThan(100);
  expect(LINKS.filter(isBroken)).toEqual([]);
});

test('the README links to every page, and the page on CI to every recipe', () => {
  const linkedFrom = (file) => LINKS.filter(({ from }) => from === file).map(({ to }) => to);
  expect(linkedFrom('README.md')).toEqual(expect.arrayContaining(FILES.slice(1)));
  expect(linkedFrom('docs/ci.md')).toEqual(expect.arrayContaining(WORKFLOWS.map(({ file }) => `docs/recipes/${file}`)));
});

test.each([
  ['docs/configuration.md', configSchema],
  ['docs/page-checks.md', pageChecksSchema],
])('%s names every key', (file, { shape }) => {
  expect(Object.keys(shape).filter((key) => !new RegExp(`\`${key}[\`.]`).test(read(file)))).toEqual([]);
});
