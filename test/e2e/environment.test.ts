// What the runner takes from its surroundings: .env files, the Bun that runs it, and a dev server's overlays.
import { expect, test } from 'bun:test';
import { join } from 'node:path';
import { outdatedBun } from '../../src/system/bun-version.ts';
import { freePort, serveApp, serveGuardedApp } from '../rig/app.ts';
import { inProcess } from '../rig/in-process.ts';
import { Project, ROOT } from '../rig/project.ts';

test("the dev server gets the shell's variables and devServer.env, so that its own env file decides the rest", async () => {
  const port = await freePort();
  const devServer = { command: 'node --env-file=.env.test server.js', env: { GIVEN: 'config' } };
  await using project = new Project({
    appUrl: `http://127.0.0.1:${port}`,
    driver: 'direct',
    devServer,
    routes: { main: ['/'] },
  });
  project.write('.env', 'DATABASE=live\nONLY_HERE=1\n');
  project.write('.env.test', 'DATABASE=test\nSTRIPE_KEY=a1b2c3d4e5\n');
  project.write(
    'server.js',
    `require('fs').writeFileSync('seen.json', JSON.stringify(process.env));
     console.log('Paying with', process.env.STRIPE_KEY, 'in', process.env.DATABASE);
     require('http').createServer((_, response) => response.end('<!doctype html><h1>Hello</h1>')).listen(${port}, '127.0.0.1')`,
  );
  expect((await project.start([], { env: { FROM_SHELL: 'yes' } }).done).code).toBe(0);
  const { DATABASE, ONLY_HERE, GIVEN, FROM_SHELL } = JSON.parse(project.read('seen.json'));
  expect([DATABASE, ONLY_HERE, GIVEN, FROM_SHELL]).toEqual(['test', undefined, 'config', 'yes']);
  expect(project.read('.runner/dev-server.log')).toBe('Paying with [secret] in test\n');
});

test('a refused password says how to quote it in .env, and that way works', async () => {
  await using app = serveGuardedApp();
  await using project = new Project(`export default {
    appUrl: '${app.url}', driver: 'direct', routes: { main: ['/'] },
    auth: { logins: { main: { username: 'night$s#1', password: process.env.PW } } },
  };`);
  project.write('.env', 'PW=night$s#1-s3cret\n');
  expect((await project.run()).stderr).toContain("PW='pa\\$s#1'");
  project.write('.env', "PW='night\\$s#1-s3cret'\n");
  expect((await project.run()).code).toBe(0);
});

test('the command starts with a plain shebang, installs nothing, and names the Bun that it needs', async () => {
  expect((await Bun.file(join(ROOT, 'bin/cli.ts')).text()).split('\n')[0]).toBe('#!/usr/bin/env bun');
  expect(outdatedBun('1.2.23')).toContain('needs Bun 1.5.0 or later, and this is 1.2.23');
  expect(outdatedBun('1.10.0')).toBeUndefined();
  await using project = new Project("import pad from 'left-pda'; export default { appUrl: pad };");
  expect(await project.run()).toMatchObject({ code: 2, stderr: expect.stringContaining('cannot import left-pda') });
});

test("a dev server's overlay is a build error only if it says so", async () => {
  const webpack = (text) => `<h1>Hi</h1><iframe id=webpack-dev-server-client-overlay srcdoc="${text}"></iframe>`;
  const shadow = (tag, inside) => `<h1>Hi</h1><${tag}><template shadowrootmode=open>${inside}</template></${tag}>`;
  const pages = {
    '/warning': webpack('<p>Compiled with problems:<p>WARNING in ./a.js<p>An ERROR may follow'),
    '/invite': shadow('nextjs-portal', '<div data-nextjs-dialog><p>Runtime Error<p>The invite is gone</div>'),
    '/webpack': webpack('<p>Compiled with problems:<p>ERROR in ./a.js'),
    '/next': shadow('nextjs-portal', '<div data-nextjs-dialog><p>Build Error<p>Unexpected token</div>'),
    '/vite': shadow('vite-error-overlay', '<div class=window>Unexpected token</div>'),
  };
  await using app = serveApp({ ...pages, '/': 'Up' });
  await using project = inProcess(
    new Project({ appUrl: app.url, driver: 'direct', routes: { main: Object.keys(pages) } }),
  );
  await project.run();
  const isBuildError = ([, { errors }]) => errors?.[0]?.startsWith('Build error');
  const broken = Object.entries(project.summary.results).filter(isBuildError);
  expect(broken.map(([route]) => route)).toEqual(['/webpack', '/next', '/vite']);
});
