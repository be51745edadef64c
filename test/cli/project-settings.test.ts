// The settings that Bun takes from the project, which are meant for the app and not for the runner.
import { expect, test } from 'bun:test';
import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { files } from '../../package.json';
import { Project, ROOT } from '../rig/project.ts';

test("what a project's preload script changes is gone from the runner, and .env still reaches only the config", async () => {
  await using project = new Project(`
    import { shellEnvironment } from '${ROOT}/src/system/environment.ts';
    const { FROM_FILE, FROM_SHELL } = shellEnvironment();
    await Bun.write('seen.json', JSON.stringify([typeof fetch, process.env.FROM_FILE, FROM_FILE, FROM_SHELL]));
    export default { appUrl: 'http://127.0.0.1:1', driver: 'direct', routes: { main: ['/'] } };`);
  project.write('bunfig.toml', 'preload = ["./offline.js"]');
  project.write('offline.js', 'globalThis.fetch = undefined;');
  project.write('.env', 'FROM_FILE=file');
  expect(await project.start(['--dry-run'], { env: { FROM_SHELL: 'shell' } }).done).toMatchObject({ code: 0 });
  expect(JSON.parse(project.read('seen.json'))).toEqual(['function', 'file', null, 'shell']);
});

test("a project's tsconfig paths do not redirect the imports of a runner that is installed in it", async () => {
  await using project = new Project();
  const installed = project.path('node_modules/claude-runner');
  for (const name of ['package.json', ...files]) cpSync(join(ROOT, name), join(installed, name), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), join(installed, 'node_modules'));
  project.write('tsconfig.json', JSON.stringify({ compilerOptions: { paths: { commander: ['./commander.js'] } } }));
  project.write('commander.js', "throw new Error('A module of the app');");
  const command = [process.execPath, join(installed, 'bin/cli.ts')];
  expect(await project.start(['--help'], { command }).done).toMatchObject({ code: 0 });
});
