import { expect, test } from 'bun:test';
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Repository } from '../../src/agent/repository.ts';
import { resolveConfig } from '../../src/config/resolve.ts';
import { editTools } from '../../src/fix/claude/edit-tools.ts';
import { commitMessage } from '../../src/fix/commit-message.ts';
import { Protection } from '../../src/fix/proof/protection.ts';
import { removeWorktree, Worktree } from '../../src/git/worktree.ts';
import { withGit } from '../rig/git.ts';
import { Project } from '../rig/project.ts';

async function openWorktree(files) {
  const project = withGit(new Project());
  const head = project.commit('Add the app', files);
  const worktree = await Worktree.create(project.dir, project.path('.tmp/worktree'), head);
  const write = (file, content) => {
    mkdirSync(dirname(join(worktree.dir, file)), { recursive: true });
    writeFileSync(join(worktree.dir, file), content);
  };
  const read = (file) => existsSync(join(worktree.dir, file)) && readFileSync(join(worktree.dir, file), 'utf8');
  return Object.assign(project, { head, worktree, inWorktree: { write, read } });
}

test('what the set-up has written stays in the worktree, and out of every tree', async () => {
  await using project = await openWorktree({ 'app.js': 'old', 'lock.json': 'old', '.gitignore': '.*\n*cache' });
  const { worktree, head, inWorktree } = project;
  for (const file of ['lock.json', 'vendor [1]/lib.js', 'cache/page']) inWorktree.write(file, 'set up');
  await worktree.keepSetup();
  for (const file of ['app.js', 'new/größe.js']) inWorktree.write(file, 'new');

  const tree = await worktree.snapshot();
  inWorktree.write('build.cache', 'built');
  await worktree.restore(head, { removeIgnored: true });

  expect(project.git('-c', 'core.quotePath=false', 'diff', '--name-only', head, tree)).toBe('app.js\nnew/größe.js');
  const files = ['app.js', 'new/größe.js', 'build.cache', 'lock.json', 'vendor [1]/lib.js', 'cache/page'];
  expect(files.map(inWorktree.read)).toEqual(['old', false, false, 'set up', 'set up', 'set up']);
  const reasons = await Promise.all(
    ['app.js', 'vendor [1]/x.js', 'cache/x'].map((path) => worktree.whyNotCommittable(path)),
  );
  expect(reasons).toEqual([undefined, 'the set-up writes it', 'git ignores it']);
});

test("a worktree that has lost its .git file cannot reach the user's checkout", async () => {
  await using project = await openWorktree({ 'app.js': 'old' });
  project.write('app.js', 'my edit');
  project.write('mine.txt', 'untracked');
  rmSync(join(project.worktree.dir, '.git'));

  await project.worktree.snapshot();
  await project.worktree.restore(project.head);
  await removeWorktree(project.dir, project.worktree.dir);

  expect(project.git('status', '--porcelain')).toBe('M app.js\n?? mine.txt');
  expect(project.git('worktree', 'list').split('\n')).toHaveLength(1);
});

test('all that a try is judged by is protected, and the rest is not', async () => {
  const tests = ['web/src/cart.test.ts', 'web/tests/data.json', 'api/test_cart.py', 'web/test.js', 'api/CartTest.java'];
  await using project = await openWorktree(Object.fromEntries(tests.map((file) => [file, ''])));
  project.write(
    'web/package.json',
    JSON.stringify({ scripts: { test: 'npm run unit', unit: 'CI=1 npx tsx ci/unit.ts' } }),
  );
  const fix = {
    protect: ['*.sql', 'src/legal/', './LICENSE', '../api/billing/**'],
    verify: ['bash -e ci/check.sh && eslint src/app.js', 'npm test', 'cd ../api && .venv/bin/python manage.py test'],
  };
  const given = {
    appUrl: 'http://localhost:1',
    routes: { main: ['/'] },
    extensionDir: 'audit',
    snapshotDir: 'shots',
    fix,
  };
  const config = resolveConfig(given, { configFile: project.path('web/runner.config.ts') });
  const protection = new Protection(config, await Repository.open(config, 'fix'));
  const isProtected = async (path) => (await protection.whyProtected(path, project.head)) !== undefined;

  const ofRunner = [
    'runner.config.ts',
    'Runner.Config.ts',
    'runner.known.json',
    'flows/new.flow.md',
    'shots/a.json',
    'audit/checks.js',
  ];
  const others = [
    '.env.local',
    'vitest.config.ts',
    'db/1.sql',
    'src/legal/terms.js',
    'LICENSE',
    'ci/check.sh',
    'ci/unit.ts',
    '.gitignore',
  ];
  const all = [
    ...tests,
    ...[...ofRunner, ...others].map((path) => `web/${path}`),
    'api/billing/tax.py',
    'api/manage.py',
    '.github/workflows/ci.yml',
  ];
  for (const path of all) expect(await isProtected(path), path).toBe(true);
  const free = [
    'web/src/app.js',
    'web/src/new.test.ts',
    'web/src/latest.js',
    'web/src/legalese.js',
    'web/package.json',
    'api/1.sql',
  ];
  for (const path of free) expect(await isProtected(path), path).toBe(false);
});

test('the packages are protected, unless a set-up of the user installs them for each patch', async () => {
  await using project = await openWorktree({ 'package.json': '{"version":"1"}', 'package-lock.json': '{}' });
  project.inWorktree.write('package.json', '{"version":"2","dependencies":{"dayjs":"1"}}');
  project.inWorktree.write('package-lock.json', '{"packages":{}}');
  const tree = await project.worktree.snapshot();
  const protection = async (fix) => {
    const given = { appUrl: 'http://localhost:1', routes: { main: ['/'] }, fix };
    const config = resolveConfig(given, { configFile: project.path('runner.config.ts') });
    return new Protection(config, await Repository.open(config, 'fix'));
  };
  const violations = async (fix) => (await protection(fix)).violations(project.head, tree);

  expect(await violations({})).toEqual([
    'package-lock.json may not be changed: packages are not installed again, so the change would go untested.',
    'The "dependencies" of package.json may not be changed.',
  ]);
  expect(await violations({ setup: 'npm install' })).toEqual([]);
  // claude may not write it, but an install in fix.verify may.
  expect(await (await protection({})).whyNotEditable('package-lock.json', project.head)).toContain(
    'not installed again',
  );
  expect(await (await protection({})).whyProtected('package-lock.json', project.head)).toBeUndefined();
});

test("claude's words in a commit message close no issue, notify nobody and skip no CI", () => {
  const words = {
    subject: 'Fixes #1 [skip ci]',
    explanation: 'Closes: shop/api#2, as @ana asked.\n\nCo-authored-by: Ana',
  };
  const message = commitMessage(words, [{ kind: 'flow', id: 'hours' }], { checks: [], flags: [] });
  expect(message).toStartWith('Fixes issue #1 (skip ci)\n\nclaude says: Closes: issue shop/api#2, as `@ana` asked.');
  expect(message).not.toMatch(/^Co-authored-by/m);
});

test("an edit keeps a file's line endings and byte-order mark, and one that could do damage is refused", async () => {
  const files = {
    'windows.js': '\uFEFFlet a;\r\nlet b;\r\n',
    'latin.js': Buffer.from('größe', 'latin1'),
    'twice.js': 'a a',
  };
  await using project = await openWorktree(files);
  const { worktree, head, inWorktree } = project;
  symlinkSync(project.dir, join(worktree.dir, 'link'));
  const config = resolveConfig(
    { appUrl: 'http://localhost:1', routes: { main: ['/'] } },
    { configFile: project.path('runner.config.ts') },
  );
  const repository = await Repository.open(config, 'fix');
  const context = { repository, protection: new Protection(config, repository), record: { fix: { head } } };
  const [edit, write] = editTools({ ...context, app: { worktree, stop() {} } }).map(({ call }) => call);

  await edit({ path: './windows.js', old: 'let a;\nlet b;', new: 'let $&;\nlet c;' });

  expect(inWorktree.read('windows.js')).toBe('\uFEFFlet $&;\r\nlet c;\r\n');
  await expect(edit({ path: 'latin.js', old: 'gr', new: 'x' })).rejects.toThrow('not UTF-8');
  await expect(edit({ path: 'twice.js', old: 'a', new: 'b' })).rejects.toThrow('2 times');
  await expect(write({ path: 'twice.js', content: 'key = "[secret]"' })).rejects.toThrow('stands for a secret');
  await expect(write({ path: 'link/twice.js', content: '' })).rejects.toThrow('inside a linked folder');
  await expect(write({ path: 'twice.js/inner.js', content: '' })).rejects.toThrow('one of its folders is a file');
  expect(project.git('status', '--porcelain')).toBe('');
});

test("a set-up that is forgotten leaves nothing behind, and takes nothing of the user's with it", async () => {
  await using project = await openWorktree({ 'schema.txt': 'old', 'packages/lib.js': 'mine' });
  const { worktree, inWorktree } = project;
  project.git('update-index', '--add', '--cacheinfo', `160000,${project.head},web`);
  const tree = project.git('write-tree');
  await worktree.restore(tree);
  symlinkSync(project.path('packages'), join(worktree.dir, 'web/packages'));
  project.git('init', join(worktree.dir, 'theme'));
  mkdirSync(join(worktree.dir, 'logs'));
  inWorktree.write('schema.txt', 'generated');
  const left = () => ['web/packages', 'theme', 'logs'].filter((path) => existsSync(join(worktree.dir, path)));

  expect(await worktree.keepSetup()).toEqual(['schema.txt']);
  await worktree.restore(tree, { removeIgnored: true });
  expect(left()).toHaveLength(3);

  await worktree.forgetSetup();
  await worktree.restore(tree, { removeIgnored: true });
  expect([left(), inWorktree.read('schema.txt'), project.read('packages/lib.js')]).toEqual([[], 'old', 'mine']);
});
