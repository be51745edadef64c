import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { buildLibraries } from './frontend.ts';
import { avatars, seed } from './seed.ts';

const PACKAGE = 'cypress-realworld-app@1.0.0';
const SHA256 = 'fb40e121efa3964a44e0a8def156d2266f1b4b784991aa3bc4af0245bdc736b2';

// Of the app's 120 dependencies, those that it needs to run. Each gets the lowest version that the app allows.
const NEEDED = `
  @emotion/react @emotion/styled @graphql-tools/graphql-file-loader @graphql-tools/load @mui/icons-material
  @mui/material @xstate/react axios bcryptjs clsx cors date-fns dinero.js dotenv express express-paginate
  express-session express-validator formik fuse.js graphql graphql-http history lowdb morgan passport passport-local
  react react-dom react-infinite-calendar react-number-format react-router react-router-dom react-virtualized shortid
  uuid xstate yup`;
const UNDECLARED = {
  '@graphql-tools/schema': '9.0.19',
  'body-parser': '1.20.3',
  'graphql-tag': '2.12.6',
  lodash: '4.17.21',
};

const UNUSED_FILES =
  /__tests__|\.cy\.tsx$|\/svgs$|\/index\.\w+\.tsx$|\/App[A-Z]\w+\.tsx$|\/setup[\w-]+\.js$|portUtils|playground|\.d\.ts$/;

/** Puts the app on one origin, and takes out what contacts other hosts: hosted sign-in and the GraphQL playground. */
const REWRITES: [files: string, find: RegExp, replace: string][] = [
  ['src/machines/*.ts', /http:\/\/localhost:\$\{backendPort\}/g, '/api'],
  ['{src/machines/*,backend/app}.ts', /^import .*portUtils";\n/gm, ''],
  ['src/utils/transactionUtils.ts', /^import \{ faker.*\n|^export const getFakeAmount[^;]+;\n/gm, ''],
  ['backend/helpers.ts', /^import jwt [\s\S]+?(?=^export const ensureAuthenticated)/m, '\n'],
  ['backend/app.ts', /^.*(gqlPlaygroundRoutes|from "\.\/helpers"|cors\(corsOption).*\n/gm, ''],
  ['backend/app.ts', /^(const corsOption|if \((process\.env\.VITE_|global\.__coverage))[\s\S]+?^\};?\n/gm, ''],
  ['backend/app.ts', /^getBackendPort\(\)[\s\S]+/m, 'export default app;\n'],
  ['index.html', /<\/head>/, '<link rel="stylesheet" href="/assets/vendor.css" /></head>'],
  [
    'index.html',
    /<script type="module".*/,
    '<script src="/assets/vendor.js"></script><script src="/index.js"></script>',
  ],
];

export async function install(cache: string): Promise<void> {
  if (existsSync(join(cache, 'installed'))) return;
  for (const name of readdirSync(cache)) rmSync(join(cache, name), { recursive: true });
  const run = execa({ cwd: cache, timeout: 600_000 });
  const { stdout: archive } = await run`npm pack --silent --ignore-scripts ${PACKAGE}`;
  if (Bun.SHA256.hash(readFileSync(join(cache, archive)), 'hex') !== SHA256) {
    throw new Error(`${PACKAGE} is not the archive that the cases were written for. Check the npm registry in use.`);
  }
  await run`tar -xzf ${archive}`;
  const original = join(cache, 'package');
  await Bun.write(join(cache, 'package.json'), JSON.stringify({ dependencies: dependenciesOf(original) }));
  await run`${process.execPath} install --ignore-scripts`;

  const source = join(cache, 'source');
  copySource(original, source);
  await Bun.write(join(source, 'data/database-seed.json'), JSON.stringify(seed()));
  cpSync(join(original, 'public'), join(cache, 'public'), { recursive: true });
  for (const [path, svg] of avatars()) await Bun.write(join(cache, 'public', path), svg);
  await buildLibraries(cache, source);
  writeFileSync(join(cache, 'installed'), '');
}

function dependenciesOf(original: string): Record<string, string> {
  const { dependencies, devDependencies } = JSON.parse(readFileSync(join(original, 'package.json'), 'utf8'));
  const ranges = { ...dependencies, ...devDependencies };
  const pinned = NEEDED.match(/\S+/g).map((name) => [name, ranges[name].replace('^', '')]);
  return { ...Object.fromEntries(pinned), ...UNDECLARED };
}

function copySource(original: string, source: string): void {
  const filter = (path: string) => !UNUSED_FILES.test(path.slice(original.length));
  for (const name of ['src', 'backend', 'index.html']) {
    cpSync(join(original, name), join(source, name), { recursive: true, filter });
  }
  cpSync(join(import.meta.dir, 'server.js'), join(source, 'server.js'));
  for (const [files, find, replace] of REWRITES) {
    for (const file of new Bun.Glob('**').scanSync(source)) {
      if (!new Bun.Glob(files).match(file)) continue;
      writeFileSync(join(source, file), readFileSync(join(source, file), 'utf8').replace(find, replace));
    }
  }
}
