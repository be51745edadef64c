import { expect, test } from 'bun:test';
import { mkdirSync, symlinkSync } from 'node:fs';
import { connect } from 'node:net';
import { startProxy } from '../../src/sandbox/proxy.ts';
import { Sandbox } from '../../src/sandbox/sandbox.ts';
import { listeningPorts, seatbeltProfile } from '../../src/sandbox/seatbelt.ts';
import { whyNoSandbox } from '../../src/sandbox/system-sandbox.ts';
import { toolchainsOn } from '../../src/sandbox/toolchains.ts';
import { Children } from '../../src/system/children.ts';
import { waitForCommand } from '../../src/system/run-command.ts';
import { freePort } from '../rig/app.ts';
import { Project, until } from '../rig/project.ts';

const NOTHING = { read: [], write: [], readOnly: [], hide: [], connect: [], listen: [] };
const bun = (script) => `${process.execPath} -e "${script}"`;
const serve = (text) => Bun.serve({ hostname: '127.0.0.1', port: 0, fetch: () => new Response(text) });

function sandboxIn(project, policy = {}) {
  const cwd = project.path('work');
  mkdirSync(cwd);
  const given = { ...NOTHING, read: [process.execPath], write: [cwd], ...policy };
  const sandbox = new Sandbox(project.path('sandbox'), given, new Children());
  const spawn = (command, more = {}) => sandbox.spawn(command, { cwd, env: { PATH: process.env.PATH }, ...more });
  async function output(command) {
    await using child = await spawn(`${command}; exit 1`);
    return (await waitForCommand(child, { timeout: 60_000 }, new AbortController().signal)).failure.output;
  }
  return { spawn, output, explain: async (command) => sandbox.explain(await output(command)).join(' ') };
}

test('this machine has a sandbox', async () => {
  expect(await whyNoSandbox()).toBeUndefined();
});

test('a command reaches the ports that are listed, and no other', async () => {
  await using project = new Project();
  await using allowed = serve('allowed');
  await using other = serve('other');
  const { output, explain } = sandboxIn(project, { connect: [{ host: 'localhost', port: allowed.port }] });
  const get = ({ port }) => bun(`console.log(await (await fetch('http://localhost:${port}')).text())`);

  expect(await output(get(allowed))).toBe('allowed\n');
  expect(await explain(get(other))).toContain('fix.sandbox.connect');
});

test("a command sees neither the user's processes nor a socket of theirs", async () => {
  await using project = new Project();
  const unix = project.path('database.sock');
  await using _database = Bun.serve({ unix, fetch: () => new Response('rows') });
  const { output } = sandboxIn(project);

  expect(await output(`kill -0 ${process.pid} 2>/dev/null || echo hidden`)).toBe('hidden\n');
  expect(await output(bun(`console.log(await fetch('http://db', { unix: '${unix}' }).catch(() => 'hidden'))`))).toBe(
    'hidden\n',
  );
});

test('a failure that is no refusal is not explained as one', async () => {
  await using project = new Project();
  const { explain } = sandboxIn(project);
  expect(
    await explain(
      `cat ${project.path('work/none')} ${project.path('none')}; echo 'ModuleNotFoundError, and a test of what it says when it cannot connect'`,
    ),
  ).toBe('');
});

test('many large answers at once come through whole, and the port closes with the server', async () => {
  await using project = new Project();
  const port = await freePort();
  const echo = `Bun.serve({ hostname: '127.0.0.1', port: ${port}, fetch: async (request) => new Response(await request.bytes(), { headers: { connection: 'close' } }) })`;
  const post = async (body) => (await fetch(`http://127.0.0.1:${port}`, { method: 'POST', body })).text();
  const bodies = Array.from({ length: 30 }, (_, index) => `${index}`.repeat(300_000));
  {
    await using _server = await sandboxIn(project).spawn(bun(echo), { listen: [port] });
    await until(() => post('up').catch(() => false));

    const answers = await Promise.all(bodies.map(post));

    expect(answers.every((answer, index) => answer === bodies[index])).toBe(true);
  }
  await expect(post('')).rejects.toThrow('Unable to connect');
});

test('the proxy passes on what is listed, and names the key for the rest', async () => {
  await using allowed = serve('allowed');
  await using other = serve('other');
  await using proxy = await startProxy([{ host: '127.0.0.1', port: allowed.port }], {});
  const get = async ({ port }) => {
    const socket = connect(proxy.port, '127.0.0.1');
    socket.write(`GET http://127.0.0.1:${port}/ HTTP/1.0\r\nHost: 127.0.0.1:${port}\r\n\r\n`);
    return `${Buffer.concat(await socket.toArray())}`;
  };

  expect(await get(allowed)).toEndWith('allowed');
  expect(await get(other)).toMatch(/403.*Add it to fix.sandbox.connect/s);
});

test('toolchains in the home folder are shown, and what lies beside them is not', async () => {
  await using project = new Project();
  const shown = [
    ...['.nvm/versions/node/v22/bin/node', '.nvm/versions/node/v22/lib/node_modules/npm/cli.js'],
    ...['.pyenv/shims/python', '.pyenv/versions/3.13/bin/python', '.cargo/bin/cargo', '.rustup/settings.toml'],
    ...[
      '.local/share/pipx/poetry/bin/poetry',
      '.local/share/pipx/poetry/lib/poetry.py',
      'bin/deploy',
      'tool.sh',
      'dotfiles/bin/hi',
    ],
    ...['code/shop/bin/setup', 'code/shop/tools/bin/seed', 'code/shop/.venv/bin/pip', 'code/shop/.venv/pyvenv.cfg'],
  ];
  const hidden = [
    '.cargo/credentials.toml',
    '.local/share/keyrings/login',
    '.ssh/id_rsa',
    'lib/notes',
    'taxes.pdf',
    'dotfiles/ssl/key.pem',
    'code/shop/conf/local.json',
    'code/shop/tools/lib/local.json',
  ];
  for (const file of [...shown, ...hidden]) project.write(file, '');
  mkdirSync(project.path('.local/bin'));
  symlinkSync(project.path('.local/share/pipx/poetry/bin/poetry'), project.path('.local/bin/poetry'));
  symlinkSync(project.path('tool.sh'), project.path('.local/bin/tool'));
  symlinkSync(project.path('.ssh'), project.path('.local/bin/keys'));
  const path = [
    '.nvm/versions/node/v22/bin',
    '.pyenv/shims',
    '.cargo/bin',
    '.local/bin',
    'bin',
    '',
    'none',
    'dotfiles/bin',
    'code/shop/bin',
    'code/shop/tools/bin',
    'code/shop/.venv/bin',
  ];

  const places = toolchainsOn(
    path.map((folder) => project.path(folder)),
    { home: project.dir, checkout: project.path('code/shop') },
  );

  const isShown = (file) => places.some((place) => `${project.path(file)}/`.startsWith(`${place}/`));
  expect([...shown, ...hidden].filter(isShown)).toEqual(shown);
});

test("macOS's profile closes the ports that are taken, and keeps a path as text", () => {
  const netstat = [
    'tcp4       0      0  127.0.0.1.5432         *.*                    LISTEN',
    'tcp46      0      0  *.6379                 *.*                    LISTEN',
    'tcp4       0      0  127.0.0.1.50123        127.0.0.1.5432         ESTABLISHED',
  ].join('\n');
  const policy = { ...NOTHING, write: ['/copy") (allow default'], connect: [{ host: 'localhost', port: 6379 }] };

  const profile = seatbeltProfile(policy, listeningPorts(netstat));

  expect(profile).toContain('(deny network-outbound (remote ip "localhost:5432"))');
  expect(profile).toContain('(subpath "/copy\\") (allow default")');
});
