import { install, type Server } from './server.ts';

const VERSION = '1.25.5';
const BOSS = { username: 'boss', password: 'boss-pass-1' };
const REPO = '/repos/boss/shop';

const MANUAL = `# Troubleshooting

## 404 Not Found

The page does not exist, or you are not allowed to see it. If a total reads NaN or undefined, check the currency.

## Something went wrong

\`\`\`
TypeError: Cannot read properties of undefined (reading 'price')
    at total (cart.js:12:9)
    at render (app.js:40:3)
\`\`\`

Templates use \`{{ user.name }}\`.
`;

export const gitea = {
  name: 'gitea',
  version: VERSION,
  config: { auth: { authPaths: ['/user/login'], logins: { main: { ...BOSS, path: '/user/login' } } } },
  // Gitea logs this as an error whenever the machine is busy.
  ignore: ['slow init functions'],
  routes: [
    '/-/admin',
    '/-/admin/users',
    '/-/admin/repos',
    '/-/admin/orgs',
    '/-/admin/emails',
    '/explore/repos',
    '/explore/users',
    '/user/settings',
    '/user/settings/account',
    '/user/settings/keys',
    '/repo/create',
    '/boss',
    '/boss/shop',
    '/boss/shop/issues',
    '/boss/shop/issues/1',
    '/boss/shop/pulls',
    '/boss/shop/labels',
    '/boss/shop/milestones',
    '/boss/shop/releases',
    '/boss/shop/branches',
    '/boss/shop/commits/branch/main',
    '/boss/shop/wiki/Home',
    '/boss/shop/wiki/Troubleshooting',
  ],

  /** With `mailPort`, a new account has to be confirmed by mail. */
  async start(server: Server, publicUrl: string, mailPort?: number) {
    const bin = await install('gitea', VERSION);
    server.write('app.ini', settings(server, publicUrl) + (mailPort ? mailSettings(mailPort) : ''));
    const env = { HOME: server.dir, PATH: `${bin}:${process.env.PATH}` };
    const command = [...(await asOrdinaryUser(server)), `${bin}/gitea`, '-w', server.dir, '-c', 'app.ini'];
    await server.run([...command, 'migrate'], env);
    const account = [`--username=${BOSS.username}`, `--password=${BOSS.password}`, '--email=boss@example.test'];
    await server.run([...command, 'admin', 'user', 'create', '--admin', ...account], env);
    await server.start([...command, 'web'], '/api/healthz', env);
    await seed(server.url);
  },
};

/** Gitea refuses to run as root. */
async function asOrdinaryUser(server: Server): Promise<string[]> {
  if (process.getuid() !== 0) return [];
  await server.run(['chown', '-R', 'nobody', '.'], { PATH: process.env.PATH });
  return ['setpriv', '--reuid=nobody', '--regid=65534', '--clear-groups'];
}

function settings({ dir, port }: Server, publicUrl: string): string {
  return `
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = ${publicUrl}/
LOCAL_ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = ${dir}/gitea.db
[security]
INSTALL_LOCK = true
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[openid]
ENABLE_OPENID_SIGNIN = false
[cron.update_checker]
ENABLED = false
`;
}

function mailSettings(port: number): string {
  return `
[service]
REGISTER_EMAIL_CONFIRM = true
[mailer]
ENABLED = true
PROTOCOL = smtp
SMTP_ADDR = 127.0.0.1
SMTP_PORT = ${port}
FROM = gitea@example.test
`;
}

async function seed(url: string): Promise<void> {
  const headers = {
    authorization: `Basic ${btoa(`${BOSS.username}:${BOSS.password}`)}`,
    'content-type': 'application/json',
  };
  async function create(path: string, record: object) {
    const answer = await fetch(`${url}/api/v1${path}`, { method: 'POST', headers, body: JSON.stringify(record) });
    if (!answer.ok) throw new Error(`Gitea refused ${path}: ${await answer.text()}`);
  }

  for (const username of ['ada', 'dev', 'lin']) {
    await create('/admin/users', { username, email: `${username}@example.test`, password: `${username}-pass-1` });
  }
  for (const username of ['acme', 'globex']) await create('/orgs', { username });
  for (const name of ['blog', 'handbook']) await create('/user/repos', { name, description: `Our ${name}` });
  await create('/user/repos', { name: 'shop', description: 'The web shop', auto_init: true, default_branch: 'main' });
  for (const name of ['bug', 'design', 'question']) await create(`${REPO}/labels`, { name, color: '#336699' });
  for (const title of ['Spring', 'Summer']) await create(`${REPO}/milestones`, { title });
  for (const title of ['Cart total is wrong', 'Sign-in is slow', 'Add coupons']) {
    await create(`${REPO}/issues`, { title, body: 'Seen on the staging site.' });
  }
  await create(`${REPO}/contents/cart.js`, { content: btoa('export const cart = [];\n'), new_branch: 'cart' });
  await create(`${REPO}/pulls`, { title: 'Add a cart', head: 'cart', base: 'main' });
  await create(`${REPO}/releases`, { tag_name: 'v0.1', name: 'First release', body: 'The shop opens.' });
  await create(`${REPO}/wiki/new`, { title: 'Home', content_base64: btoa('Welcome to the shop.') });
  await create(`${REPO}/wiki/new`, { title: 'Troubleshooting', content_base64: btoa(MANUAL) });
}
