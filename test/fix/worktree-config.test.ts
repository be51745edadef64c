import { expect, test } from 'bun:test';
import { withOriginMoved } from '../../src/browser/auth/stored-session.ts';
import { withPortFlag } from '../../src/config/dev-command.ts';
import { resolveConfig } from '../../src/config/resolve.ts';
import { worktreeConfig } from '../../src/fix/app/config.ts';
import { Project } from '../rig/project.ts';

const PLACE = { root: process.cwd(), worktree: '/worktree', port: 4444, scratch: '/scratch' };
const moved = (given) => worktreeConfig(resolveConfig({ routes: { main: ['/'] }, ...given }), PLACE);

test("the copy runs in the worktree, and never on the user's port", () => {
  const env = { ORIGIN: 'http://localhost:3000/shop', LIMIT: '30000', API: 'http://localhost:4000' };
  const { appUrl, devServer } = moved({
    appUrl: 'http://localhost:3000/shop',
    devServer: { command: 'serve -p 3000', cwd: 'src', env },
  });
  expect(appUrl).toBe('http://localhost:4444/shop');
  expect(devServer).toMatchObject({ command: 'serve -p 4444', cwd: '/worktree/src' });
  expect(devServer.env).toMatchObject({ ...env, ORIGIN: 'http://localhost:4444/shop', PORT: '4444' });
});

test('an app that is swept on another machine is fixed on this one', () => {
  const { appUrl, devServer } = moved({
    appUrl: 'https://staging.shop.test',
    fix: { devCommand: 'vite --port {port}' },
  });
  expect([appUrl, devServer.command]).toEqual(['http://localhost:4444', 'vite --port 4444']);
  expect(() => moved({ appUrl: 'https://staging.shop.test' })).toThrow('Set fix.devCommand');
});

test("a saved session's storage follows the app to its other port", () => {
  const session = { cookies: [], origins: [{ origin: 'http://localhost:3000' }, { origin: 'http://localhost:9000' }] };
  const { origins } = withOriginMoved(session, 'http://localhost:3000/shop', 'http://localhost:4444/shop');
  expect(origins).toEqual([{ origin: 'http://localhost:4444' }, { origin: 'http://localhost:9000' }]);
});

test.each([
  ['vite', 'npm run dev -- --port {port}'],
  ['prisma generate && next dev -p 3000', 'npm run dev -- --port {port}'],
  ['node server.js', 'npm run dev'],
  ['vite & node api.js', 'npm run dev'],
])('the dev script %j is started as %j', async (dev, command) => {
  await using project = new Project();
  project.write('package.json', `\uFEFF${JSON.stringify({ scripts: { dev } })}`);
  expect(withPortFlag('npm run dev', project.dir)).toBe(command);
});
