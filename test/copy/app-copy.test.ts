import { expect, test } from 'bun:test';
import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { copyProject } from '../rig/copy.ts';
import { gitIn } from '../rig/git.ts';
import { until } from '../rig/project.ts';

const serving = (expression) =>
  `Bun.serve({ hostname: '127.0.0.1', port: process.env.PORT, fetch: async () => new Response(${expression}) });`;
const IGNORED = { '.gitignore': '.*\n!.gitignore\n!.gitmodules\nnode_modules\ndist\n' };

async function page(copy) {
  expect((await copy.start()).failure).toBeUndefined();
  return (await fetch(copy.config.appUrl)).text();
}

/** Switches the copy to a patch, as `fix` does. */
async function patch(copy, files) {
  await copy.stop();
  for (const [file, content] of Object.entries(files)) writeFileSync(join(copy.worktree.dir, file), content);
  return copy.switchTo(await copy.worktree.snapshot());
}

/** Sets variables of this process, until it is disposed of. */
function exporting(variables) {
  const before = { ...process.env };
  Object.assign(process.env, variables);
  return {
    [Symbol.dispose]() {
      for (const name of Object.keys(variables)) delete process.env[name];
      Object.assign(process.env, before);
    },
  };
}

/** The app is in `web/`, and shows a word from the package `words`. */
function workspace(words = {}) {
  const project = copyProject({
    ...IGNORED,
    'package.json': '{ "private": true, "workspaces": ["web", "words"] }',
    'web/package.json': '{ "name": "web", "dependencies": { "words": "*" } }',
    'web/server.js': `import { word } from 'words'; ${serving('word')}`,
    'words/package.json': JSON.stringify({ name: 'words', version: '1.0.0', ...words }),
    'words/index.js': "export const word = 'old';",
  });
  const env = { ...project.env, npm_config_update_notifier: 'false' };
  Bun.spawnSync(['npm', 'install', '--offline', '--no-audit'], { cwd: project.dir, env });
  project.commit('Install', { '.npmrc': 'offline=true\naudit=false\nupdate-notifier=false\n' });
  project.git('add', '--force', '.npmrc');
  project.commit('Stay off the network');
  return project;
}

test('a copy lies outside the checkout, on a path with no dot folder, and is gone when it is closed', async () => {
  await using project = copyProject({ 'server.js': serving('process.cwd()') });
  const [one, other] = [await project.open(), await project.open()];

  const folders = [await page(one), await page(other)];
  for (const copy of [one, other]) await copy[Symbol.asyncDispose]();

  expect(new Set(folders).size).toBe(2);
  for (const folder of folders) {
    expect(folder).not.toStartWith(project.dir);
    expect(folder).not.toContain('/.');
    expect(existsSync(join(folder, '..'))).toBe(false);
  }
  expect(project.git('worktree', 'list').split('\n')).toHaveLength(1);
});

test('an API beside the app gets a port of its own, which the runner reaches too', async () => {
  await using project = copyProject({ 'server.js': serving('process.env.API'), 'api.js': serving("'rows'") });
  const devServer = {
    command: 'PORT={port:api} bun api.js & sleep 0.1; bun server.js',
    env: { API: 'http://127.0.0.1:{port:api}' },
  };
  await using copy = await project.open({ devServer });

  const api = await page(copy);

  await until(async () => (await fetch(api).catch(() => {}))?.ok);
  expect(copy.app.reachablePorts).toContain(Number(new URL(api).port));
});

test('a workspace is installed whole, runs its own packages, and is reopened with no install unless that has changed', async () => {
  await using project = workspace();
  const installs = () => project.said.filter((text) => text.includes('npm ci')).length;
  {
    await using copy = await project.open({ projectDir: 'web' });
    expect(await page(copy)).toBe('old');
    await patch(copy, { 'words/index.js': "export const word = 'new';" });
    expect(await page(copy)).toBe('new');
    await copy.check(['touch ../node_modules/added']);
  }
  {
    await using copy = await project.open({ projectDir: 'web' });
    expect([await page(copy), installs()]).toEqual(['old', 1]);
    expect(existsSync(join(copy.worktree.dir, 'node_modules/added'))).toBe(false);
    await copy.check(['echo >> ../node_modules/.package-lock.json']);
  }
  await (await project.open({ projectDir: 'web' }))[Symbol.asyncDispose]();
  expect(installs()).toBe(2);

  project.commit('Change a manifest', {
    'words/package.json': '{ "name": "words", "version": "1.0.0", "type": "module" }',
  });
  await using _copy = await project.open({ projectDir: 'web' });
  expect(installs()).toBe(3);
});

test('what one patch has written among the packages is gone for the next', async () => {
  await using project = workspace();
  await using copy = await project.open({ projectDir: 'web' });
  const manifest = '../node_modules/.package-lock.json';

  await copy.check(['touch ../node_modules/helper.js "$TMPDIR/left"']);
  await patch(copy, { 'words/index.js': '// One' });
  const afterAdding = await copy.check([
    'test ! -e ../node_modules/helper.js -a ! -e "$TMPDIR/left"',
    `echo > ${manifest}`,
  ]);
  await patch(copy, { 'words/index.js': '// Two' });
  const afterChanging = await copy.check([`grep words ${manifest} && grep Two ../node_modules/words/index.js`]);

  expect([afterAdding, afterChanging]).toEqual([{ changed: [] }, { changed: [] }]);
});

test("a command that names a tracked file of the checkout runs the copy's", async () => {
  await using project = copyProject({ ...IGNORED, 'api/server.js': serving("'old'"), 'word.txt': 'old' });
  project.write('.env.test', 'old');
  const devServer = { command: `bun ${project.path('api/server.js')}`, env: { WORD: project.path('word.txt') } };
  await using copy = await project.open({ devServer });

  await patch(copy, { 'api/server.js': serving("'new'"), 'word.txt': 'new' });

  expect(await page(copy)).toBe('new');
  const checks = [
    'grep new "$WORD"',
    'grep new "$CLAUDE_RUNNER_PROJECT"/word.txt',
    'grep old "$CLAUDE_RUNNER_PROJECT"/.env.test',
  ];
  expect(await copy.check(checks)).toEqual({ changed: [] });
});

test("a linked Python environment that imports the user's own source is refused", async () => {
  await using project = copyProject({ ...IGNORED, 'src/shop.py': '' });
  project.write('.venv/lib/site-packages/shop.pth', `${project.path('src')}\n`);

  const opening = project.open({ fix: { setup: 'ln -s "$CLAUDE_RUNNER_PROJECT/.venv" .' } });

  await expect(opening).rejects.toThrow(/shop.pth leads to .*src, so the copy would run your checkout's code/);
});

test("a set-up gets the shell's registry, and not what npx exports for itself", async () => {
  await using project = copyProject();
  const exported = {
    npm_config_registry: 'http://127.0.0.1:9/',
    npm_config_allow_scripts: 'bun',
    npm_config_local_prefix: project.dir,
  };
  using _shell = exporting(exported);

  await using copy = await project.open({ fix: { setup: 'env | grep ^npm_ > seen', sandbox: false } });

  const seen = readFileSync(join(copy.worktree.dir, 'seen'), 'utf8');
  expect(Object.keys(exported).filter((name) => seen.includes(`${name}=`))).toEqual(['npm_config_registry']);
});

test('a command that misses a variable of the shell is told where to get it', async () => {
  await using project = copyProject();
  await using copy = await project.open();
  using _shell = exporting({ SHOP_REGION: 'north' });

  const { failure } = await copy.check(['set -u; echo "$SHOP_REGION"']);

  expect(failure).toContain('does not inherit SHOP_REGION. Set what it needs in devServer.env');
});

test('a server that ignores its port is told about PORT, unless a patch may be the cause', async () => {
  await using project = copyProject({ 'server.js': 'setInterval(() => {}, 1000);' });
  await using copy = await project.open({ devServer: { command: 'bun server.js', readyTimeout: 100 } });

  expect((await copy.start()).failure).toContain('listen on the port in PORT');
  await patch(copy, { 'server.js': 'setInterval(() => {}, 2000);' });
  expect((await copy.start()).failure).not.toContain('PORT');
});

test('a package that the install builds is built again for a patch', async () => {
  await using project = workspace({
    main: 'dist/index.js',
    scripts: { prepare: 'mkdir -p dist && cp index.js dist/' },
  });
  await using copy = await project.open({ projectDir: 'web' });

  expect(await patch(copy, { 'words/index.js': "export const word = 'new';" })).toBeUndefined();

  expect(await page(copy)).toBe('new');
});

test("a set-up that links to the user's own code is refused", async () => {
  await using project = workspace();
  const setup = 'ln -s "$CLAUDE_RUNNER_PROJECT/../node_modules" ..';

  const opening = project.open({ projectDir: 'web', fix: { setup, sandbox: false } });

  await expect(opening).rejects.toThrow(/node_modules.(web|words) leads to .* your checkout's code/);
  expect(project.git('worktree', 'list').split('\n')).toHaveLength(1);
});

test('the server reads what the set-up has linked to, and cannot change it or read what was only copied', async () => {
  await using project = copyProject(IGNORED);
  for (const file of ['.venv/lib.py', '.env.test']) project.write(file, 'mine');
  const setup = ['ln -s "$CLAUDE_RUNNER_PROJECT/.venv" .', 'cp "$CLAUDE_RUNNER_PROJECT/.env.test" .env'];
  await using copy = await project.open({ fix: { setup } });
  const failureOf = async (command) => (await copy.check([command])).failure;

  expect(await failureOf('cat .venv/lib.py .env && git rev-parse HEAD')).toBeUndefined();
  expect(await failureOf('echo theirs > .venv/lib.py')).toContain('fix.sandbox.write');
  expect(await failureOf('cat "$(dirname "$(readlink .venv)")/.env.test"')).toContain('fix.sandbox.read');
  expect(await failureOf('cat "$(git rev-parse --git-common-dir)/config"')).toContain('No such file');
  expect(await failureOf('rm .git || echo > .git')).toBeString();
  expect(project.read('.venv/lib.py')).toBe('mine');
});

test('a set-up that the sandbox would refuse is found out before any patch is blamed', async () => {
  await using project = copyProject({ ...IGNORED, 'setup.sh': 'cp "$CLAUDE_RUNNER_PROJECT/.env" .' });
  project.write('.env', '');

  await expect(project.open({ fix: { setup: 'sh setup.sh' } })).rejects.toThrow(
    /not work in the sandbox.*fix.sandbox.read/s,
  );

  await using _copy = await project.open({ fix: { setup: 'sh setup.sh', sandbox: { read: ['.env'] } } });
});

test("a write to an installed file does not reach the package manager's store", async () => {
  await using project = copyProject(IGNORED);
  // As pnpm and Bun do. The store has to be on the copy's disk.
  const preinstall = 'mkdir -p node_modules ../store && echo clean > ../store/lib.js';
  const postinstall = 'mkdir -p node_modules && ln ../store/lib.js node_modules/';
  project.commit('Add packages', {
    'package.json': JSON.stringify({ scripts: { preinstall, postinstall } }),
    'package-lock.json': '{ "lockfileVersion": 3, "packages": {} }',
  });
  const env = { npm_config_offline: 'true', npm_config_audit: 'false', npm_config_update_notifier: 'false' };
  await using copy = await project.open({ devServer: { command: 'true', env } });

  expect(await copy.check(['grep clean node_modules/lib.js && echo changed > node_modules/lib.js'])).toEqual({
    changed: [],
  });

  expect(readFileSync(join(copy.worktree.dir, '../store/lib.js'), 'utf8')).toBe('clean\n');
});

test("submodules are filled from the user's clones, and a link in their place leads to no harm", async () => {
  await using project = copyProject(IGNORED);
  project.write('.tmp/theme/style.css', 'red');
  const theme = gitIn(project.path('.tmp/theme'));
  for (const command of ['init', 'add --all', 'commit -m Start']) theme(...command.split(' '));
  project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', project.path('.tmp/theme'), 'vendor/theme');
  const head = project.commit('Add the theme', { 'server.js': serving("Bun.file('vendor/theme/style.css')") });
  project.write('vendor/theme/style.css', 'my edit');
  await using copy = await project.open({ fix: { setup: 'true' } });

  expect(await page(copy)).toBe('red');
  expect(await copy.worktree.snapshot()).toBe(project.git('rev-parse', `${head}^{tree}`));

  await copy.stop();
  rmSync(join(copy.worktree.dir, 'vendor'), { recursive: true });
  symlinkSync(project.path('vendor'), join(copy.worktree.dir, 'vendor'));
  await copy.switchTo(project.base);
  await copy.switchTo(head);
  expect([await page(copy), project.read('vendor/theme/style.css')]).toEqual(['red', 'my edit']);
});
