import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { traitsOf } from '../config/driver-traits.ts';
import { literal, propertyName, sectionLines } from '../discover/source-text.ts';
import type { Sections } from '../discover/survey.ts';
import type { StarterChecks } from './starter-checks.ts';

export interface Starter {
  projectDir: string;
  appUrl: string;
  driver: 'claude' | 'direct';
  devCommand?: string;
  extensionDir?: string;
  routes: Sections;
  hasSignIn: boolean;
}

const SCAFFOLD = join(import.meta.dir, '../../extension-scaffold');

export function configSource({
  projectDir,
  appUrl,
  driver,
  devCommand,
  extensionDir,
  routes,
  hasSignIn,
}: Starter): string {
  const account = traitsOf({ driver }).hasOwnBrowser
    ? '{ logins: { member: { username: process.env.APP_USER, password: process.env.APP_PASSWORD } } }'
    : "{ authPaths: ['/login'], accountMap: { member: 'The text on its card' } }";
  const signIn = [
    '// Some pages ask for a sign-in. Give a section an account, and claude-runner discover finds its routes:',
    `// auth: ${account},`,
  ];
  const lines = [
    `appUrl: ${literal(appUrl)},`,
    `driver: '${driver}',`,
    ...(traitsOf({ driver }).hasOwnBrowser ? ['pageChecks: { outline: true },'] : []),
    ...(extensionDir ? [`extensionDir: ${literal(extensionDir)},`] : []),
    ...(devCommand ? [`devServer: { command: ${literal(devCommand)} },`] : []),
    ...(hasSignIn ? signIn : []),
    'routes: {',
    ...sectionLines(routes).map((line) => `  ${line}`),
    '},',
  ];
  const body = `{\n${lines.map((line) => `  ${line}\n`).join('')}}`;
  // Where the package is not installed, its import would fail the app's own type check.
  if (!existsSync(join(projectDir, 'node_modules/claude-runner'))) return `export default ${body};\n`;
  return `import type { SweepConfig } from 'claude-runner/src/types';\n\nexport default ${body} satisfies SweepConfig;\n`;
}

/** Copies the scaffold, for this app and with these checks. */
export function writeExtension(folder: string, appUrl: string, checks: StarterChecks[]): void {
  cpSync(SCAFFOLD, folder, { recursive: true });
  const manifest = JSON.parse(readFileSync(join(SCAFFOLD, 'manifest.json'), 'utf8'));
  const { protocol, hostname, pathname } = new URL(appUrl);
  for (const script of manifest.content_scripts) script.matches = [`${protocol}//${hostname}/*`];
  writeFileSync(join(folder, 'manifest.json'), `${JSON.stringify(manifest, null, 2)}\n`);

  const keys = new Set<string>();
  const named = checks.map((page) => ({ ...page, key: propertyName(freshKey(page.route, keys)) }));
  const tables = {
    ROUTES: named.map(({ key, route }) => `  ${key}: ${literal(route)},`),
    PAGE_TESTS: named.flatMap(({ key, steps, weakness }) => [
      ...(weakness ? [`  // Add checks of your own: these say little, as the page ${weakness}.`] : []),
      `  ${key}: [`,
      ...steps.map((step) => `    ${stepSource(step)},`),
      '  ],',
    ]),
  };
  const filled = readFileSync(join(SCAFFOLD, 'tests.js'), 'utf8')
    .replace(/^const BASE_PATH = '';/m, () => `const BASE_PATH = ${literal(pathname.replace(/\/$/, ''))};`)
    .replace(/^const (ROUTES|PAGE_TESTS) = \{.*?^\};/gms, (_, name: keyof typeof tables) =>
      [`const ${name} = {`, ...tables[name], '};'].join('\n'),
    );
  writeFileSync(join(folder, 'tests.js'), filled);
}

function stepSource(step: StarterChecks['steps'][number]): string {
  const fields = Object.entries(step).map(
    ([name, value]) => `${name}: ${typeof value === 'string' ? literal(value) : value}`,
  );
  return `{ ${fields.join(', ')} }`;
}

function freshKey(route: string, used: Set<string>): string {
  const base =
    route
      .toLowerCase()
      .match(/[a-z\d]+/g)
      ?.join('-')
      .slice(0, 60) ?? 'home';
  let key = base;
  for (let count = 2; used.has(key); count++) key = `${base}-${count}`;
  used.add(key);
  return key;
}
