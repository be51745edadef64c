import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FoundPage } from './crawl.ts';
import { literal, propertyName, sectionLines } from './source-text.ts';
import type { Sections } from './survey.ts';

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
  const account =
    driver === 'direct'
      ? '{ logins: { member: { username: process.env.APP_USER, password: process.env.APP_PASSWORD } } }'
      : "{ authPaths: ['/login'], accountMap: { member: 'The text on its card' } }";
  const signIn = [
    '// Some pages ask for a sign-in. Give a section an account, and claude-runner discover finds its routes:',
    `// auth: ${account},`,
  ];
  const lines = [
    `appUrl: ${literal(appUrl)},`,
    `driver: '${driver}',`,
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

/** Copies the scaffold, for this app and with checks drawn from each page as it is now. */
export function writeExtension(folder: string, appUrl: string, pages: FoundPage[]): void {
  cpSync(SCAFFOLD, folder, { recursive: true });
  const manifest = JSON.parse(readFileSync(join(SCAFFOLD, 'manifest.json'), 'utf8'));
  const { protocol, hostname } = new URL(appUrl);
  manifest.content_scripts[0].matches = [`${protocol}//${hostname}/*`];
  writeFileSync(join(folder, 'manifest.json'), `${JSON.stringify(manifest, null, 2)}\n`);

  const keys = new Set<string>();
  const named = pages.map((page) => ({ ...page, key: propertyName(freshKey(page.route, keys)) }));
  const tables = {
    ROUTES: named.map(({ key, route }) => `  ${key}: ${literal(route)},`),
    PAGE_TESTS: named.flatMap((page) => [`  ${page.key}: [`, ...stepsFor(page).map((step) => `    ${step},`), '  ],']),
  };
  const template = readFileSync(join(SCAFFOLD, 'tests.js'), 'utf8');
  const filled = template.replace(/^const (ROUTES|PAGE_TESTS) = \{.*?^\};/gms, (_, name: keyof typeof tables) =>
    [`const ${name} = {`, ...tables[name], '};'].join('\n'),
  );
  writeFileSync(join(folder, 'tests.js'), filled);
}

function stepsFor({ status, outline: { heading, hasTable, hasForm } }: FoundPage): string[] {
  // What an error page shows is not what the page should show.
  if (status >= 400) return ["{ action: 'verifyElement', selector: 'h1' }"];
  const steps = [
    heading && `{ action: 'verifyText', text: ${literal(heading)} }`,
    hasTable && "{ action: 'countElements', selector: 'table tr', min: 1 }",
    hasForm && "{ action: 'verifyElement', selector: 'form' }",
  ];
  return steps.flatMap((step) => step || []);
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
