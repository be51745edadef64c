// Debian's Redmine, on SQLite and in production mode. `overlay/` adds a server, a quicker boot and the seed data.
import { cpSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { Server } from '../../../detection/apps/server.ts';
import type { FaultApp } from '../../app.ts';
import { harmless } from './harmless.ts';
import { moreHarmless } from './more-harmless.ts';
import { readFaults } from './read-faults.ts';
import { writeFaults } from './write-faults.ts';

const PACKAGES = ['redmine', 'redmine-sqlite', 'puma', 'ruby-bootsnap'];
/** Where Debian's Redmine keeps its database, attachments and log. */
const INSTANCE = 'instances/default';

// Loading every language would take longer than the rest of the start.
const COPY_SOURCE = `
  mkdir source
  for part in app config config.ru db Gemfile lib public; do cp -RLp /usr/share/redmine/$part source; done
  find source/config/locales -type f ! -name en.yml ! -name de.yml -delete
  sed -i 's|/usr/share/redmine/|#{__dir__}/|; s|^Dir\\[.\\(.*\\).\\]\\.select|Dir["\\1"].select|' source/Gemfile
  mkdir -p source/${INSTANCE}/config source/${INSTANCE}/files source/${INSTANCE}/log
  echo 'production: { adapter: sqlite3, database: ${INSTANCE}/data.sqlite3, timeout: 5000, pool: 32 }' |
    tee source/config/database.yml > source/${INSTANCE}/config/database.yml`;

const SEED = `
  bundle install --local --quiet
  ruby -r ./config/environment -e 'ActiveRecord::Base.connection.migration_context.migrate' > /dev/null
  ruby -r ./config/environment db/seeds.rb
  mv ${INSTANCE}/data.sqlite3 ${INSTANCE}/files ..
  rm -rf ${INSTANCE}/log/* ${INSTANCE}/tmp`;

export const app: FaultApp = {
  name: 'redmine',
  startPath: '/',
  logins: {
    admin: { username: 'admin', password: 'admin-pass-1', path: '/login' },
    reporter: { username: 'reporter', password: 'reporter-pass-1', path: '/login' },
  },
  cases: [...readFaults, ...writeFaults, ...harmless, ...moreHarmless],

  async install(cache) {
    await installPackages();
    if (existsSync(join(cache, 'installed'))) return;
    const source = join(cache, 'source');
    for (const part of ['source', 'files']) rmSync(join(cache, part), { recursive: true, force: true });
    await execa('sh', ['-ec', COPY_SOURCE], { cwd: cache });
    cpSync(join(import.meta.dir, 'overlay'), source, { recursive: true });
    await execa('sh', ['-ec', SEED], { cwd: source, env: environment(cache), extendEnv: false });
    writeFileSync(join(cache, 'installed'), '');
  },

  async copy(cache, dir) {
    // Hard links are quickest, but cannot cross file systems.
    await execa`cp -al ${cache}/source/. ${dir}`.catch(() => execa`cp -a ${cache}/source/. ${dir}`);
  },

  async start(cache, dir, port) {
    await using stack = new AsyncDisposableStack();
    const server = stack.use(new Server(port));
    const data = join(dir, INSTANCE);
    // `.restore` takes SQLite's lock, so the server keeps its connections. The marker makes it read its settings again.
    const resetCommand = [
      `sqlite3 '${data}/data.sqlite3' '.timeout 10000' ".restore '${cache}/data.sqlite3'"`,
      `rm -rf '${data}/files'`,
      `cp -R '${cache}/files' '${data}'`,
      `touch '${data}/was-reset'`,
    ].join(' && ');
    await execa('sh', ['-c', resetCommand]);
    await server.start(['ruby', '-C', dir, 'server.rb', `${port}`], '/favicon.ico', environment(cache));
    const owned = stack.move();
    return { resetCommand, [Symbol.asyncDispose]: () => owned.disposeAsync() };
  },
};

async function installPackages(): Promise<void> {
  const { stdout } = await execa('dpkg-query', ['--status', ...PACKAGES], { reject: false });
  if (stdout?.match(/^Status: install ok installed$/gm)?.length === PACKAGES.length) return;
  if (process.getuid?.() !== 0 || !Bun.which('apt-get')) {
    throw new Error(`Redmine comes from Debian 12. Install it first: apt-get install ${PACKAGES.join(' ')}`);
  }
  const env = { DEBIAN_FRONTEND: 'noninteractive' };
  await execa({ input: 'redmine redmine/instances/default/dbconfig-install boolean false\n' })`debconf-set-selections`;
  await execa`apt-get update -qq`;
  await execa({ env })`apt-get install -y -qq --no-install-recommends ${PACKAGES}`;
}

function environment(cache: string): Record<string, string> {
  return {
    PATH: '/usr/bin:/bin',
    HOME: cache,
    LANG: 'C.UTF-8',
    TZ: 'UTC',
    RAILS_ENV: 'production',
    SECRET_KEY_BASE: 'for-the-benchmark-only',
    COMPILED_GEMS: join(cache, 'compiled-gems'),
    // A larger first heap saves most of the garbage collections of the start.
    RUBY_GC_HEAP_INIT_SLOTS: '1500000',
    ...(process.env.COVERAGE && { COVERAGE: process.env.COVERAGE }),
  };
}
