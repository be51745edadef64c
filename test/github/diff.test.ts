import { expect, test } from 'bun:test';
import { readDiff, readDiffBetween } from '../../src/github/diff.ts';
import { connectTo } from '../rig/github/connect.ts';
import { serveGitHub } from '../rig/github/server.ts';
import { Project } from '../rig/project.ts';

const filesOf = (length) => Array.from({ length }, (_, index) => ({ filename: `${index}.ts`, patch: '@@ -1 +1 @@' }));

test('the diffs of real commits, before and after a forced push', async () => {
  await using project = new Project();
  const git = (...args) =>
    `${Bun.spawnSync(['git', '-c', 'user.name=A', '-c', 'user.email=a@b.test', ...args], { cwd: project.dir, env: project.env }).stdout}`.trim();
  const commit = (files, ...flags) => {
    for (const [file, content] of Object.entries(files)) project.write(file, content);
    git('add', '.');
    git('commit', '-m', 'A change', ...flags);
    return git('rev-parse', 'HEAD');
  };
  git('init');
  const baseCommit = commit({ 'cart.ts': 'one\n', 'old.ts': 'stays the same\n' });
  git('mv', 'old.ts', 'new.ts');
  const first = commit({ 'logo.png': '\0' });
  const headCommit = commit({ 'cart.ts': 'two\n' });
  const amended = commit({ 'cart.ts': 'three\n' }, '--amend');

  await using standIn = serveGitHub({ gitDir: project.dir });
  standIn.addPull({ baseCommit, headCommit });
  const github = await connectTo(standIn);
  const cart = { path: 'cart.ts', status: 'modified', patch: '@@ -1 +1 @@\n-one\n+two' };
  expect(await readDiff(github, 1)).toEqual({
    files: [cart, { path: 'logo.png', status: 'added' }, { path: 'new.ts', formerPath: 'old.ts', status: 'renamed' }],
    isCut: false,
  });
  expect(await readDiffBetween(github, first, headCommit)).toEqual({ files: [cart], isCut: false });
  expect(await readDiffBetween(github, first, first)).toEqual({ files: [], isCut: false });
  expect(await readDiffBetween(github, headCommit, amended)).toBeUndefined();
  expect(await readDiffBetween(github, 'c'.repeat(40), amended)).toBeUndefined();
});

test.each([
  [3000, false],
  [3001, true],
])('of %d files, 3000 are read', async (count, isCut) => {
  await using standIn = serveGitHub();
  standIn.addPull({ files: filesOf(count) });
  const diff = await readDiff(await connectTo(standIn), 1);
  expect([diff.files.length, diff.files.at(-1).path, diff.isCut]).toEqual([3000, '2999.ts', isCut]);
});

test('a comparison is cut at 300 files', async () => {
  await using standIn = serveGitHub();
  standIn.comparisons['a...b'] = { files: filesOf(301) };
  const diff = await readDiffBetween(await connectTo(standIn), 'a', 'b');
  expect([diff.files.length, diff.isCut]).toEqual([300, true]);
});

test('a diff that GitHub cannot work out is empty and cut', async () => {
  await using standIn = serveGitHub();
  standIn.addPull({ isTooLarge: true });
  standIn.comparisons['a...b'] = { isTooLarge: true };
  const github = await connectTo(standIn);
  expect(await readDiff(github, 1)).toEqual({ files: [], isCut: true });
  expect(await readDiffBetween(github, 'a', 'b')).toEqual({ files: [], isCut: true });
  expect(github.said[0]).toMatch(/too large.*taking too long to generate/);
  await expect(readDiff(github, 2)).rejects.toThrow('no pull request #2');
});
