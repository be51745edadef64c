import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { literal, propertyName } from '../discover/source-text.ts';
import type { StarterChecks } from './starter-checks.ts';

const SCAFFOLD = join(import.meta.dir, '../../extension-scaffold');

/** Copies `extension-scaffold/` to `folder`, and fills in the app's URL and the generated checks. */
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
