import { expect, test } from 'bun:test';
import { generateKeyPairSync } from 'node:crypto';
import { mkdirSync, mkdtempDisposableSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { tidyFailure } from '../../src/checks/run-checks.ts';
import { resolveConfig } from '../../src/config/resolve.ts';
import { createRedactor } from '../../src/config/secrets.ts';
import { dismissalOf } from '../../src/results/dismissals.ts';
import { idsOf } from '../../src/results/finding-id.ts';
import { goneParts } from '../../src/results/outline.ts';
import { forAll } from '../rig/properties.ts';

const RANDOM = '8fK2xQ7pLm4Zt9Rw3Vb6Hn1c';
const JWT_START = 'eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9';

/** The redactor of a project with these files, whose config is in `repo/e2e`. */
function redactWith(files: Record<string, string>, prepare = (_folder: string) => {}) {
  using folder = mkdtempDisposableSync(join(tmpdir(), 'dotenv-'));
  for (const [file, text] of Object.entries({ 'repo/.git': '', 'repo/e2e/runner.config.ts': '', ...files })) {
    mkdirSync(dirname(join(folder.path, file)), { recursive: true });
    writeFileSync(join(folder.path, file), text);
  }
  prepare(join(folder.path, 'repo'));
  const devServer = { command: 'true', cwd: '../a/b/c/web' };
  const configFile = join(folder.path, 'repo/e2e/runner.config.ts');
  return createRedactor(
    resolveConfig({ appUrl: 'http://app.test', routes: { main: ['/'] }, devServer }, { configFile }),
  ).redact;
}
const redactWithEnv = (text: string) => redactWith({ 'repo/.env': text });

test.each([
  [`STRIPE_SECRET_KEY=sk_test_${RANDOM}`, `sk_test_${RANDOM}`],
  [`STRIPE_SECRET_KEY=sk_test_${RANDOM}`, RANDOM.slice(0, 10)],
  [`MAILER=${RANDOM}`, RANDOM],
  [`# OLD_KEY=${RANDOM}`, RANDOM],
  [`\uFEFFexport API_TOKEN="a1b2c3d4"\r\nPORT=1\r\n`, 'a1b2c3d4'],
  ['API_KEY_STAGING=a1b2c3d4', 'a1b2c3d4'],
  ['API_KEY_2=my-own-staging-key', 'my-own-staging-key'],
  ['PGPASSWORD=hunter2', 'hunter2'],
  ['DB_PASS=swordfish', 'swordfish'],
  ['ADMIN_PASSWORD=48213975', '48213975'],
  ["DB_PASSWORD='pa\\$s#1word'", 'pa$s#1word'],
  ['DB_PASSWORD=left1#right2', 'left1#right2'],
  ['SECRET_KEY_BASE=change-me-in-production', 'change-me-in-production'],
  ['AWS_SECRET_ACCESS_KEY=/JalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY', '/JalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY'],
  ['NEXT_PUBLIC_CLIENT_SECRET=a1b2c3d4', 'a1b2c3d4'],
  ['DATABASE_URL=postgres://app:p%40ss-w0rd@db:5432/app', 'p@ss-w0rd'],
  ['MONGO=mongodb://app:t0ps3cret@one:1,two:2/app', 't0ps3cret'],
  ['REDIS_URL=redis://:t0ps3cret@cache', 't0ps3cret'],
  ['JDBC=jdbc:mysql://db/app?user=app&password=t0ps3cret', 't0ps3cret'],
  ['ConnectionStrings__Main="Server=db;User Id=sa;Password=t0ps3cret;"', 't0ps3cret'],
  ['ACCOUNT=\'{"name":"shop","clientSecret":"t0ps3cret"}\'', 't0ps3cret'],
  [`SLACK=https://hooks.example.com/services/T01/B02/${RANDOM}`, RANDOM],
  ['DATABASE_PUBLIC_URL=postgresql://postgres:t0ps3cret@proxy.example.com:1/app', 't0ps3cret'],
  ['SMTP_URL=smtp://ada@example.com:t0ps3cret@smtp.example.com:587', 't0ps3cret'],
  ['DATABASE_URL=mysql://root:t0ps3cret@db/app?contact=ada@example.com', 't0ps3cret'],
  ['DB_DSN=app:t0ps3cret@tcp(db:3306)/app', 't0ps3cret'],
  ['DB="Server=db;Pwd=t0ps3cret;"', 't0ps3cret'],
  ['JAVA_OPTS="-Xmx1g -Ddb.password=t0ps3cret"', 't0ps3cret'],
  ['OTEL_EXPORTER_OTLP_HEADERS="Authorization=Bearer a1b2c3d4"', 'a1b2c3d4'],
  ['RPC_URL=https://rpc.example.com/v2/aB-cD_eF1gH2-iJ3kL4_mN5oP6qR7sT8', 'aB-cD_eF1gH2-iJ3kL4_mN5oP6qR7sT8'],
  ['APP_KEY=base64:Zk3m9Qw1x7Lr2Vb8Nn4Tt6Yy0Uu5Ii+Oo/Pp3Aa1SsE=', 'Zk3m9Qw1x7Lr2Vb8Nn4Tt6Yy0Uu5Ii+Oo/Pp3Aa1SsE='],
  ['BASIC_AUTH=admin:hunter2', 'hunter2'],
  ['VAULT_SECRET_ID=6a174c20-f6de-a53c-74d2-6018fcceff64', '6a174c20-f6de-a53c-74d2-6018fcceff64'],
  ['STRIPE_KEY_LIVE=xKqPzLmWnBvCxZaSdFgHjK', 'xKqPzLmWnBvCxZaSdFgHjK'],
  ['API_KEY=839201745512', '839201745512'],
  ['DBPASS=2024summer', '2024summer'],
  ['DB_PASSWORD=/x9!kQ2z', '/x9!kQ2z'],
  ['DB_PASSWORD=ab$$cd1234', 'ab$cd1234'],
  [`DB_PASSWORD=\${FROM_VAULT:-t0ps3cret}`, 't0ps3cret'],
  ['# DB_PASSWORD=t0ps3cret # production', 't0ps3cret'],
])('%p makes %p a secret', (file, secret) => {
  expect(redactWithEnv(file)(`Got ${secret} here`)).toBe('Got [secret] here');
});

test('ordinary values spoil no message', () => {
  const ordinary = {
    NODE_ENV: 'development',
    PORT: '3000',
    PWD: '/home/Ada/Projects2027/shop',
    APP_URL: 'https://shop.example.com:8443/users/@ada',
    PASSWORD_RESET_URL: 'http://localhost:3000/reset-password',
    PASSWORD_MIN_LENGTH: '1024',
    TOKEN_LIFETIME: '86400000',
    TOKEN_EXPIRES_IN: '30days',
    AUTH_ISSUER: 'shop22.eu.example.com',
    AUTH_REDIRECT: 'dashboard-overview',
    PASSWORD_RESET_FROM: 'help@example.com',
    PRIVATE_BUCKET: 'shop-uploads-2',
    BYPASS_AUTH: 'false',
    KEYBOARD_LAYOUT: 'us-international',
    SORT_KEY: 'created_at',
    API_KEY_HEADER: 'X-Shop-Api-Key',
    AUTH_SECRET_FILE: 'config/auth-secret.txt',
    GOOGLE_APPLICATION_CREDENTIALS: './service-account.json',
    NEXT_PUBLIC_STRIPE_KEY: `pk_test_${RANDOM}`,
    TEST_ORG_ID: '9f86d081884c7d659a2feaa0c55ad015',
    RELEASE: 'da39a3ee5e6b4b0d3255bfef95601890afd80709',
    POSTGRES_PASSWORD: 'postgres',
    DB_PASSWORD: 'password',
    DB_USER: 'shopfront',
    MYSQL_PASSWORD: 'shopfront',
    JWT_SECRET: 'test',
  };
  const lines = Object.entries(ordinary).map(([name, value]) => `${name}=${value}`);
  const redact = redactWithEnv([...lines, 'SECRET=change-me-in-production', 'KEY=sk_test_a1b2c3d4e5f6'].join('\n'));
  const text = `${Object.values(ordinary).join(' and ')}: built-in-production, startsWith('sk_test_'), password test`;
  expect(redact(text)).toBe(text);
  expect(redact('POSTGRES_PASSWORD: "postgres" at postgres://postgres:postgres@db')).toBe(
    'POSTGRES_PASSWORD: "[secret]" at postgres://postgres:[secret]@db',
  );
});

test.each([
  ['FIREBASE_AUTH_EMULATOR=127.0.0.1:9099', 'http://127.0.0.1:9099/ and http://127.0.0.1:3000/'],
  ['AUTH_TRUSTED_ORIGINS=localhost:3000,localhost:3001', 'http://localhost:3000/'],
  ['AUTH_ORIGINS=["http://localhost:3000"]', 'http://localhost:3000/'],
  ['PASSWORD_RESET_ROUTE=reset-password', '/reset-password'],
  ['AUTH_PASSWORD_RESET_TOKEN_TABLE=password_reset_tokens', 'No table password_reset_tokens'],
  ['SECRET_MANAGER_REGION=us-east-1', 'https://s3.us-east-1.amazonaws.com'],
  ['CACHE_KEY=product-list', '/product-list'],
  ['JWT_SECRET=undefined', 'user is undefined'],
  ['DB_PASSWORD=123456', '/orders/1234567'],
  [`SECRET=${'0'.repeat(32)}`, '/users/00000000-0000-0000-0000-000000000001'],
  ['SECRET_KEY=<your secret key here>', 'Enter your secret key'],
  ['TOKEN="Get it from https://dashboard.example.com/keys"', 'https://app.test/dashboard'],
  ['SESSION_SECRET=dev_2027_shop_dashboard_settings', '/dashboard_settings'],
  ['DATABASE_URL=postgres://storefront:storefront@db/app', '/storefront/app.js'],
  [`SERVICE_ROLE_KEY=${JWT_START}.eyJyb2xlIjoic2VydmljZSJ9.${RANDOM}`, `${JWT_START}.eyJyb2xlIjoiYW5vbiJ9.public`],
])('%p leaves %p readable', (file, text) => {
  expect(redactWithEnv(file)(text)).toBe(text);
});

test.each([
  ['config/database.yml', 'production:\n  database: shop2027\n  password: t0ps3cret\n'],
  ['docker-compose.dev.yml', 'environment:\n  - POSTGRES_DB=shop2027\n  - POSTGRES_PASSWORD=t0ps3cret\n'],
  ['application.properties', 'spring.application.name=shop2027\nspring.datasource.password=t0ps3cret\n'],
])('the password in %s is masked, and its settings are not', (file, text) => {
  expect(redactWith({ [`repo/${file}`]: text })('shop2027 t0ps3cret')).toBe('shop2027 [secret]');
});

test("every env file of the project is read, and nobody else's", () => {
  const inside = ['.env.production', 'e2e/.env.local', 'a/b/c/.envrc', 'a/b/c/web/.env', 'apps/api/.env', 'db.env'];
  const files = [...inside.map((file) => `repo/${file}`), '.env', 'repo/node_modules/x/.env'];
  const redact = redactWith(Object.fromEntries(files.map((file, index) => [file, `TOKEN=value${index}x`])), (repo) => {
    mkdirSync(join(repo, '.env'));
    symlinkSync('gone', join(repo, '.env.link'));
    Bun.spawnSync(['mkfifo', join(repo, '.env.pipe')]);
  });
  expect(files.filter((_, index) => redact(`value${index}x`) === '[secret]')).toEqual(files.slice(0, -2));
});

test('a private key is masked in a diff and in JSON, and by its lines if it is in an env file', () => {
  const key = `${generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey.export({ type: 'pkcs8', format: 'pem' })}`;
  const lines = key.split('\n').filter((line) => line.length === 64);
  const left = (text: string) => lines.filter((line) => text.includes(line.slice(20, 40)));
  expect(left(redactWith({})(key.replace(/^/gm, '+') + JSON.stringify(key)))).toEqual([]);
  expect(left(redactWithEnv(`SIGNING=${JSON.stringify(key)}`)(lines.join(' | ')))).toEqual([]);
});

test("masking a secret of the environment leaves a finding's ids as they were", () =>
  forAll(fc.stringMatching(/^[a-z]{0,4}_?[A-Z]\d[\w-]{6,30}$/), (secret) => {
    const message = `Console error: Invalid key ${secret} given`;
    const failure = { check: 'consoleErrors', kind: 'script', message, key: message } as const;
    const masked = tidyFailure(failure, redactWithEnv(`API_SECRET=${secret}`));
    expect(JSON.stringify(masked)).not.toContain(secret);
    expect(idsOf(masked)).toEqual(idsOf(failure));
  }));

test('a dismissal holds on its route once a secret in the name is masked', () => {
  const dismissals = [{ id: 'a', reason: 'Later', routes: [`/share?token=${RANDOM}&tab=1`] }];
  const holdsOn = (route: string) => dismissalOf({ ids: ['a'] }, route, dismissals) !== undefined;
  expect(['/share?token=[secret]&tab=1', '/share?token=[secret]'].map(holdsOn)).toEqual([true, false]);
});

test('a dismissal with a masked route holds on a machine that does not know the secret', () => {
  const dismissals = [{ id: 'a', reason: 'Later', routes: ['/share?token=[secret]'] }];
  const holdsOn = (route: string) => dismissalOf({ ids: ['a'] }, route, dismissals) !== undefined;
  expect([`/share?token=${RANDOM}`, `/share?token=${RANDOM}&tab=1`].map(holdsOn)).toEqual([true, false]);
});

test('a part of the outline is not gone because only one machine masks a secret in its name', () => {
  const [plain, masked, other] = ['Bucket a#b#c', 'Bucket [secret]', 'Orders'].map((name) => [
    { kind: 'heading', name },
  ]);
  expect([goneParts(plain, masked), goneParts(masked, plain), goneParts(masked, other)]).toEqual([[], [], masked]);
});
