// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the texts are generated code
import { afterEach, expect, test } from 'bun:test';
import { mkdirSync, mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { resolveConfig } from '../../src/config/resolve.ts';
import { exportProject } from '../../src/export/export-project.ts';
import { DIFFERENCES } from '../../src/export/project/left-out.ts';
import { writeFolder } from '../../src/export/write-folder.ts';
import { typeErrorsIn } from '../rig/exported.ts';

let folders = new DisposableStack();
afterEach(() => {
  folders.dispose();
  folders = new DisposableStack();
});

/** Exports a project with these settings and files. `text` is a file of the export, with its line breaks taken out. */
async function exported(settings, files = {}, env = {}) {
  const { path: dir } = folders.use(mkdtempDisposableSync(join(tmpdir(), 'export-')));
  for (const [path, content] of Object.entries({ 'runner.config.ts': '', ...files })) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), typeof content === 'string' ? content : JSON.stringify(content));
  }
  Object.assign(process.env, env);
  folders.defer(() => {
    for (const name of Object.keys(env)) delete process.env[name];
  });
  const given = { appUrl: 'http://localhost:3000', driver: 'direct', routes: { main: ['/'] }, ...settings };
  const folder = join(dir, 'playwright-export');
  const project = await exportProject(resolveConfig(given, { configFile: join(dir, 'runner.config.ts') }), folder);
  const text = (path) => `${project.files.get(path)}`.replace(/\n\s*(?=\.)/g, '').replace(/\s+/g, ' ');
  return { ...project, folder, text, paths: [...project.files.keys()], all: [...project.files.values()].join('\n') };
}

const HOME = [{ goto: '/' }, { expect: 'text', value: 'Home' }];
const flow = (steps, more = {}) => ({ steps: [{ goto: '/' }, ...steps, HOME[1]], ...more });

test('no secret is written, whether it stands in the config, the environment, a route or a flow', async () => {
  const secrets = {
    ...{ password: 'correct horse 9', totp: 'JBSWY3DPEHPK3PXP', basic: 'pr3view-pass', header: 'Bearer hdr-91xKq7Lm2' },
    ...{ server: 'db-Pa55word-x', command: 'cmd-T0ken-88172x', route: 'rt9Xk2mQ7vB4nL1z', shell: 'shell-pw-44x' },
  };
  const { all, text, variables } = await exported(
    {
      routes: { admin: [`/feed?token=${secrets.route}`, `/x?p=${encodeURIComponent(secrets.password)}`], shop: ['/'] },
      headers: { authorization: secrets.header, 'accept-language': 'de' },
      devServer: {
        command: `API_TOKEN=${secrets.command} npm start`,
        env: { DB_PASSWORD: secrets.server, PORT: '3000' },
      },
      pageChecks: { ignore: [new RegExp(secrets.basic)] },
      auth: {
        basic: { username: 'preview', password: secrets.basic },
        logins: {
          admin: { username: 'ada', password: secrets.password, totpSecret: secrets.totp },
          shop: { username: 'sam', password: secrets.shell },
        },
      },
    },
    {
      'runner.config.ts': 'process.env.SHOP_LOGIN_PW',
      'flows/login.flow.md': `# Type ${secrets.password}\n\n1. Type ${secrets.password}.\n2. Expect: home.`,
      'flows/login.flow.yaml': flow([
        { fill: { label: 'Password' }, value: secrets.password, for: 1 },
        { upload: { label: 'Key' }, value: 'key.txt', for: 1 },
      ]),
      'flows/key.txt': secrets.password,
    },
    { SHOP_LOGIN_PW: secrets.shell },
  );

  for (const secret of Object.values(secrets)) {
    expect(all).not.toContain(secret.replace('Bearer ', ''));
    expect(all).not.toContain(encodeURIComponent(secret));
  }
  expect([...variables.keys()].sort()).toEqual([
    ...['ADMIN_PASSWORD', 'ADMIN_TOTP_SECRET', 'API_TOKEN', 'AUTHORIZATION_HEADER', 'BASIC_AUTH_PASSWORD'],
    ...['DB_PASSWORD', 'SECRET_TEXT', 'SHOP_LOGIN_PW', 'TOKEN'],
  ]);
  expect(text('tests/flows/login.spec.ts')).toContain("fill(env('ADMIN_PASSWORD'))");
  expect(text('tests/flows/login.spec.ts')).toContain("file('../flows/key.txt')");
  expect(text('playwright.config.ts')).toContain("'accept-language': 'de'");
});

test('routes alone bring no code for flows, sign-in or mail', async () => {
  const { paths, all, text } = await exported({ inbox: { port: 2525 } });

  expect(
    paths.filter((path) => /accounts|setup|clean-up|mail|inbox|readings|sign-in|actions|headers/.test(path)),
  ).toEqual([]);
  expect(Object.keys(JSON.parse(text('package.json')).devDependencies)).toEqual([
    '@playwright/test',
    '@types/node',
    'tldts',
  ]);
  expect(all).not.toMatch(/from '(claude-runner|playwright-core|bun)|\bBun\./);
});

test('odd names, browsers, devices and a dev server give a project that type-checks', async () => {
  const names = ['class', 'page', 'visit', 'a-b', 'a_b', 'größe'];
  const { files, folder, paths, text } = await exported(
    {
      routes: { '../x': ['/'], X: ['/'], x: ["/it's`${a}`*/"], 'two words': ['/logout'], default: ['/a'] },
      browsers: ['edge', 'firefox'],
      devices: ['iphone 15', { width: 800, height: 600 }],
      devServer: { command: 'serve -p {port}', cwd: 'web' },
      clock: '2027-03-14',
      timezone: 'Europe/Berlin',
      auth: {
        basic: { username: 'preview', password: 'pr3view-pass', origins: ['https://api.example.com'] },
        accountMap: { 'two words': 'ADMIN' },
        storageState: { default: 'state.json' },
      },
    },
    {
      'flows/con.flow.yaml': flow([
        ...names.map((remember) => ({ remember, target: { role: 'mark' } })),
        { goto: '/search?q={a-b}&r={class}' },
        { run: './class.js' },
        { run: './class.js#delete' },
        { click: { text: 'Help' }, opens: true, optional: true },
      ]),
      'flows/class.js': 'export default (page) => page; const remove = (page) => page; export { remove as delete };',
    },
  );
  writeFolder(folder, files);

  expect(await typeErrorsIn(folder)).toBe('');
  expect(
    paths.filter((path) => path.endsWith('.spec.ts')).map((path) => path.slice('tests/'.length, -'.spec.ts'.length)),
  ).toEqual([...['routes/x', 'routes/X-2', 'routes/x-3', 'routes/two-words', 'routes/default', 'flows/con-tests']]);
  expect(text('tests/flows/con-tests.spec.ts')).toContain(
    'q=${encodeURIComponent(aB.text)}&r=${encodeURIComponent(classValue.text)}',
  );
  expect(text('tests/routes/x.spec.ts')).toContain("clock.install({ time: new Date('2027-03-14T00:00:00+01:00') })");
  expect(text('playwright.config.ts').match(/(?<= name: ')[^']+/g)).toEqual([
    ...['setup', 'edge-iphone-15', 'edge-800x600', 'firefox-iphone-15', 'firefox-800x600'],
  ]);
  expect(text('playwright.config.ts')).toContain("command: 'serve -p 3000', cwd: '../web'");
  expect(text('accounts.ts')).toContain("file('../state.json')");
});

test('a lock stays, and a flow that compares runs alone', async () => {
  const { text } = await exported(
    {},
    {
      'flows/locked.flow.yaml': flow([], { lock: 'prices' }),
      'flows/alone.flow.yaml': flow([
        { remember: 'n', target: { css: 'p' } },
        { expect: 'change', of: 'n', by: 1, target: { css: 'p' } },
      ]),
    },
  );

  expect(text('tests/flows/locked.spec.ts')).toContain("{ lock: 'prices' }");
  expect(text('tests/flows/alone.spec.ts')).toContain("{ lock: '-exclusive-' }");
});

test('a flow that signs out gets a session of its own', async () => {
  const auth = { logins: { main: { username: 'ada', password: 'ada-s3cret' } } };
  const { text } = await exported(
    { auth },
    { 'flows/out.flow.yaml': flow([{ click: { text: 'Sign out' } }], { as: 'main' }) },
  );

  expect(text('tests/flows/out.spec.ts')).toContain('await accounts.main.signIn(page);');
  expect(text('tests/flows/out.spec.ts')).not.toContain('storageState');
});

test.each([
  ['it has no recording', {}, { 'flows/a.flow.md': '1. Order.\n2. Expect: it is there.' }],
  ['it is a draft', {}, { 'flows/a.flow.yaml': flow([], { draft: true }) }],
  ['it needs the data to be reset', {}, { 'flows/a.flow.yaml': flow([], { fromSeed: true }) }],
  ['it changes data', { appUrl: 'https://shop.example.com' }, { 'flows/a.flow.yaml': flow([]) }],
  [
    "b.js uses Bun's",
    {},
    { 'flows/a.flow.yaml': flow([{ run: 'b.js' }]), 'flows/b.js': 'export default () => Bun.sleep(1)' },
  ],
  ['b.js exports no function', {}, { 'flows/a.flow.yaml': flow([{ run: 'b.js#gone' }]), 'flows/b.js': 'export {}' }],
])('a flow is test.fixme, and named, if %s', async (reason, settings, files) => {
  const { text, notes } = await exported(settings, files);

  expect(text('tests/flows/a.spec.ts')).toContain('test.fixme(');
  expect(text('tests/flows/a.spec.ts')).not.toContain('files/');
  expect(notes).toContainEqual(expect.stringContaining(`The flow a is marked test.fixme, since ${reason}`));
  expect(text('README.md')).toContain(reason);
});

test('each setting that is not carried over is named, in the README too', async () => {
  const { notes, text } = await exported(
    {
      routes: { main: [{ path: '/', pageChecks: { visual: true } }] },
      ...{ driver: 'claude', resetData: 'npm run reset', retries: 1, reporters: [() => {}] },
      ...{ browsers: [{ endpoint: 'ws://127.0.0.1:1' }, 'firefox'], headers: { 'x-key': 'abc' } },
    },
    { 'flows/a.flow.yaml': flow([], { as: 'main' }), 'runner.known.json': '{}', '.runner/logins/main.json': '{}' },
  );

  const named = [
    'looksBroken, outline, visual',
    'audit extension',
    'resetData',
    'retries',
    'reporters',
    'runner.known.json',
  ];
  for (const words of [...named, 'saved login of main', 'endpoints', 'Firefox is left out']) {
    expect(notes.join()).toContain(words);
    expect(text('README.md')).toContain(words);
  }
});

test('the manual lists the same differences as the README', async () => {
  const manual = (await Bun.file(join(import.meta.dir, '../../docs/export.md')).text())
    .replace(/\s+/g, ' ')
    .replaceAll('`', '');
  for (const difference of DIFFERENCES) expect(manual).toContain(difference);
});

const ROW = { role: 'row', has: '{unique}' };
const button = (name, more = {}) => ({ click: { role: 'button', name, ...more } });
test.each([
  ['its own row, and then a dialog', [button('Delete', { in: ROW }), button('Yes')], ['find', 'safe']],
  [
    'a search alone',
    [{ fill: { label: 'Search' }, value: '{unique}' }, button('Search'), button('Delete')],
    ['safe', 'safe', 'findOwn'],
  ],
  ['a deletion before its row is picked', [button('Delete all'), button('Edit', { in: ROW })], ['findOwn']],
  ['a tab before its row is picked', [button('Archive tab'), button('Delete', { in: ROW })], ['safe', 'find']],
  ["its own record's address", [{ goto: '/orders/{unique}' }, button('Delete')], ['open', 'safe']],
])('a clean-up that goes by %s is guarded', async (_, steps, guards) => {
  const made = [{ fill: { label: 'Name' }, value: '{unique}' }];
  const { text } = await exported(
    {},
    { 'flows/a.flow.yaml': flow(made, { afterwards: [{ goto: '/orders' }, ...steps] }) },
  );

  expect(text('tests/flows/a.spec.ts').match(/(?<=cleanUp\.)(find\w*|open|safe)/g)).toEqual(guards);
});
