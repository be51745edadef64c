import { expect, test } from 'bun:test';
import { withOriginMoved } from '../../src/browser/auth/stored-session.ts';
import { withPortFlag } from '../../src/config/dev-command.ts';
import { commandOnAnyPort, Ports, valueOnAnyPort } from '../../src/config/ports.ts';
import { resolveConfig } from '../../src/config/resolve.ts';
import { pathsNamedBy } from '../../src/copy/named-paths.ts';
import { reachablePortsOf, recipeOfFix, urlOfCopy } from '../../src/copy/recipe.ts';
import { findRegistries } from '../../src/copy/registries.ts';
import { Project } from '../rig/project.ts';

const APP = 'http://localhost:3000/shop';
const configOf = (given) => resolveConfig({ appUrl: APP, routes: { main: ['/'] }, ...given });

// A ? stands for the app's port, and 3000 for another number that happens to equal it.
test.each([
  'serve -p ? --timeout 3000',
  'serve -p? --max=3000 --viewport 3000',
  'serve --port=? --server.port "?" --delay "3000"',
  'PORT=? RATE_LIMIT=3000 REPORT=3000 API_PORT=? node server.js',
  'python manage.py runserver ?',
  'python manage.py runserver --noreload ?',
  'python manage.py runserver 0.0.0.0:?',
  'php -S localhost:? -d max_input_vars=3000',
  'gunicorn -b :? --proxy https://api.shop.test:3000 app',
  'serve --listen [::1]:? --id 30000 --scale 3000.5 v3000',
])('only the port is rewritten in %s', (command) => {
  expect(commandOnAnyPort(command.replaceAll('?', '3000'), APP)).toBe(command.replaceAll('?', '{port}'));
});

test.each([
  ['VITE_PORT', '3000', '{port}'],
  ['RATE_LIMIT', '3000', '3000'],
  ['ORIGIN', 'http://localhost:3000/shop', 'http://localhost:{port}/shop'],
  ['HOSTS', '127.0.0.1:3000,localhost:4000,db:3000', '127.0.0.1:{port},localhost:4000,db:3000'],
])('%s=%s becomes %s', (name, value, rewritten) => {
  expect(valueOnAnyPort(name, value, APP)).toBe(rewritten);
});

test('each name gets a port of its own, and the same one each time', () => {
  const ports = new Ports(4444);
  const [main, api, again, mail] = ports.fill('{port} {port:api} {port:api} {port:mail}').split(' ').map(Number);
  expect([main, again, new Set(ports.all).size]).toEqual([4444, api, 3]);
  expect(ports.all).toEqual([main, api, mail]);
});

test('an app that is swept on another machine is copied to this one', () => {
  expect(urlOfCopy(APP, 4444)).toBe('http://localhost:4444/shop');
  expect(urlOfCopy('https://staging.shop.test', 4444)).toBe('http://localhost:4444');
  expect(() => recipeOfFix(configOf({ appUrl: 'https://staging.shop.test' }))).toThrow('Set fix.devCommand');
});

test('fix.setup takes the place of devServer.setup', () => {
  const devServer = { command: 'serve', setup: 'make' };
  expect(recipeOfFix(configOf({ devServer }))).toMatchObject({ setup: ['make'], setupKey: 'devServer.setup' });
  expect(recipeOfFix(configOf({ devServer, fix: { setup: [] } }))).toMatchObject({ setup: [], setupKey: 'fix.setup' });
});

test("a copy's pages reach its own ports, and those on loopback that the config names", () => {
  const reachable = (sandbox) => {
    const appOrigins = ['http://127.0.0.1:8000', 'https://cdn.shop.test'];
    const config = configOf({ appOrigins, fix: { devCommand: 'serve', sandbox } });
    return reachablePortsOf(config, recipeOfFix(config), [4444]);
  };
  expect(reachable({ connect: ['localhost:5432', 'db.shop.test:3306'] })).toEqual([4444, 5432, 8000]);
  expect(reachable(false)).toBeUndefined();
});

test.each(['localhost', '5432', 'http://localhost:5432', '*:443', 'localhost:99999'])(
  '%s is no address to connect to',
  (address) => {
    expect(() => configOf({ fix: { sandbox: { connect: [address] } } })).toThrow('a host and a port');
  },
);

test('a command may read the files of the checkout that it names, and never all of it', async () => {
  await using project = new Project();
  for (const file of ['web/.env', 'web/.env.test', 'web/my data/a.db', 'web/my data/b.db', 'seed.sql'])
    project.write(file, '');
  const named = (command) =>
    pathsNamedBy(command, { root: project.dir, projectDir: project.path('web') }).map((path) =>
      path.replace(`${project.dir}/`, ''),
    );

  expect(named('cp "$CLAUDE_RUNNER_PROJECT/.env.test" .env;cat .env')).toEqual(['web/.env.test']);
  expect(named('cp "$CLAUDE_RUNNER_PROJECT"/my\\ data/*.db .').sort()).toEqual([
    'web/my data/a.db',
    'web/my data/b.db',
  ]);
  expect(named(`load --from=$CLAUDE_RUNNER_PROJECT/../seed.sql <${project.path('web/.env')}`)).toEqual([
    'seed.sql',
    'web/.env',
  ]);
  expect(
    named('cd "$CLAUDE_RUNNER_PROJECT/" && ls $CLAUDE_RUNNER_PROJECT/.. $CLAUDE_RUNNER_PROJECT/none /etc'),
  ).toEqual([]);
});

test("a set-up gets the addresses of the user's registries, and none of their tokens", async () => {
  await using project = new Project();
  project.write('.npmrc', '@shop:registry = "https://npm.shop.test/"\r\n//npm.shop.test/:_authToken=secret\r\n');
  const variables = { PIP_INDEX_URL: 'https://ana:secret@pip.shop.test:8443/simple', NPM_TOKEN: 'secret' };

  const { addresses, env } = findRegistries(variables, [project.dir]);

  expect(addresses).toContainEqual({ host: 'npm.shop.test', port: 443 });
  expect(addresses).toContainEqual({ host: 'pip.shop.test', port: 8443 });
  expect(env).toEqual({ PIP_INDEX_URL: 'https://pip.shop.test:8443/simple' });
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
