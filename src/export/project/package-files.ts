// The export's files that are not code.
import { dependencies, devDependencies } from '../../../package.json';
import { plain as escapeMarkdown } from '../../report/markdown-text.ts';
import type { ExportContext } from '../context.ts';
import { DIFFERENCES } from './left-out.ts';

const TSCONFIG = {
  compilerOptions: {
    target: 'ESNext',
    module: 'Preserve',
    lib: ['ESNext', 'DOM', 'DOM.Iterable'],
    types: ['node'],
    strict: true,
    allowJs: true,
    allowImportingTsExtensions: true,
    skipLibCheck: true,
    noEmit: true,
  },
  include: ['*.ts', 'support', 'tests'],
};

export function packageFiles(context: ExportContext, packages: Set<string>): [path: string, content: string][] {
  const versions: Record<string, string> = {
    ...dependencies,
    '@playwright/test': `^${devDependencies['@playwright/test']}`,
    '@types/node': '>=20',
  };
  const names = [...new Set(['@playwright/test', '@types/node', ...packages])].sort();
  const manifest = {
    name: 'e2e-tests',
    private: true,
    type: 'module',
    engines: { node: '>=20.18' },
    scripts: { test: 'playwright test' },
    devDependencies: Object.fromEntries(names.map((name) => [name, versions[name]])),
  };
  const variables = [...context.secrets.variables.keys()].sort();
  const files: [string, string][] = [
    ['package.json', JSON.stringify(manifest, null, 2)],
    ['tsconfig.json', JSON.stringify(TSCONFIG, null, 2)],
    ['.gitignore', '.auth/\n.env\nnode_modules/\nplaywright-report/\ntest-results/\n'],
    ['README.md', readmeOf(context)],
  ];
  return variables.length > 0 ? [...files, ['.env.example', variables.map((name) => `${name}=\n`).join('')]] : files;
}

function readmeOf({ config, secrets, notes }: ExportContext): string {
  const plain = (text: string): string => escapeMarkdown(secrets.redact(text));
  const listOf = (sentences: string[]): string => sentences.map((sentence) => `- ${plain(sentence)}`).join('\n');
  const variables = [...secrets.variables].map(([name, meaning]) => `| \`${name}\` | Required: ${plain(meaning)}. |\n`);
  return `# End-to-end tests of ${plain(config.appName)}

Exported from claude-runner. These tests need only Node and Playwright, and are yours to edit.

\`\`\`sh
npm install
npx playwright install chromium   # or set CHROME_PATH
npx playwright test
\`\`\`

## Environment

Set these in the shell, or in a file \`.env\` in this folder. Playwright's traces and HTML reports show what a test types,
passwords too.

| Variable | Meaning |
| --- | --- |
${variables.join('')}| \`CHROME_PATH\` | A Chrome to use in place of Playwright's own. |
| \`E2E_BASE_URL\` | Another address of the app. The tests in \`tests/flows\` change its data. |

## Writing more tests

Import \`test\` and \`expect\` from \`support\`. In those tests:

- Locators find only visible elements.
- Each action, assertion and \`goto\` first waits for the app's pending requests. \`reload\` never sends a form again.
- An exception, a console error or a failed request fails the test. \`pageChecks.ignore\` in the config lists those that do not.

## Not carried over

${notes.size > 0 ? `${listOf([...notes])}\n\n` : ''}Every export differs from a sweep in these ways:

${listOf(DIFFERENCES)}
`;
}
