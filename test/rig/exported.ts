// Runs an export as its user would: under Node, with only the packages that its package.json names.
import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { findHeadlessShell } from '../../src/browser/engines/find-browser.ts';
import { FULL_CHROME, type Project, ROOT } from './project.ts';

const FOLDER = 'playwright-export';

/** Stands in for `npm install`. */
function linkPackages(folder: string): void {
  const { devDependencies } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  for (const name of Object.keys(devDependencies)) {
    const link = join(folder, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    if (!existsSync(link)) symlinkSync(join(ROOT, 'node_modules', name), link);
  }
}

/** What the TypeScript compiler says about an export. Empty if it has no complaint. */
export async function typeErrorsIn(folder: string): Promise<string> {
  linkPackages(folder);
  return Bun.$`${process.execPath} --bun tsc -p ${folder} 2>&1`.cwd(ROOT).nothrow().text();
}

/** Returns each test's result. `name` is that of its file, and `failedLine` the line of the spec at which it failed. */
export async function runExported(project: Project, { args = [], env = {} } = {}) {
  linkPackages(project.path(FOLDER));
  const command = ['node', `${FOLDER}/node_modules/@playwright/test/cli.js`, 'test', '--config', FOLDER];
  const CHROME_PATH = project.env.CHROME_PATH || ((await findHeadlessShell()) ?? FULL_CHROME);
  const variables = { CHROME_PATH, PLAYWRIGHT_JSON_OUTPUT_FILE: project.path('results.json'), ...env };
  project.write('results.json', '');
  const { output } = await project.start(['--reporter=json', ...args], { command, env: variables }).done;
  const { suites, errors } = JSON.parse(
    project.read('results.json') || JSON.stringify({ errors: [{ message: output }] }),
  );
  if (errors.length > 0) throw new Error(`Playwright did not run: ${errors.map(({ message }) => message).join('\n')}`);

  const specsIn = ({ specs = [], suites = [] }) => [...specs, ...suites.flatMap(specsIn)];
  return suites.flatMap(specsIn).flatMap(({ title, file, tests }) =>
    tests.map(({ results: [{ status, errors, error, steps = [], duration } = { status: 'skipped', errors: [] }] }) => {
      const [, line] = error?.stack?.match(/\.spec\.ts:(\d+)/) ?? [];
      return {
        ...{ title, file, status, duration },
        name: basename(file, '.spec.ts'),
        steps: steps.map((step) => step.title),
        errors: errors.map(({ message }) => stripVTControlCharacters(message)),
        failedLine: project.read(`${FOLDER}/tests/${file}`).split('\n')[line - 1] ?? '',
      };
    }),
  );
}
