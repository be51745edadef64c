// Django's admin, with the help desk of the review trial. `project/` adds queues, notes and public help pages to it.
import { cpSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { Server } from '../../../detection/apps/server.ts';
import type { FaultApp } from '../../app.ts';
import { faults } from './faults.ts';
import { harmless } from './harmless.ts';
import { moreHarmless } from './more-harmless.ts';

const PYTHON = '3.13';
const PACKAGES = [`python=${PYTHON}`, 'django=6.0.3'];
const HELP_DESK = join(import.meta.dir, '../../../review-trial/app/desk');

// Django moves into the source, where cases can edit it. Other languages and GIS are most of its files, and are unused.
const ARRANGE = `
  mv env/lib/python${PYTHON}/site-packages/django source/django
  cd source
  rm -r django/contrib/gis desk/management
  find django -type d -path '*/locale/*' -prune ! -name en -exec rm -r {} +
  ../env/bin/python -m compileall -q .`;

export const app: FaultApp = {
  name: 'django',
  startPath: '/',
  logins: {
    admin: { username: 'maria', password: 'maria-pass-1', path: '/login/' },
    agent: { username: 'alice', password: 'alice-pass-1', path: '/login/' },
    customer: { username: 'carol', password: 'carol-pass-1', path: '/login/' },
  },
  cases: [...faults, ...harmless, ...moreHarmless],

  async install(cache) {
    if (existsSync(join(cache, 'installed'))) return;
    if (!Bun.which('micromamba')) {
      throw new Error('Django is installed from conda-forge with micromamba, which is not on PATH. Install it first.');
    }
    const source = join(cache, 'source');
    rmSync(cache, { recursive: true, force: true });
    await execa`micromamba create -y -q -p ${join(cache, 'env')} --override-channels -c conda-forge ${PACKAGES}`;
    cpSync(HELP_DESK, join(source, 'desk'), { recursive: true });
    cpSync(join(import.meta.dir, 'project'), source, { recursive: true });
    await execa('sh', ['-ec', ARRANGE], { cwd: cache });

    const env = environment(source, join(cache, 'seed.sqlite3'));
    for (const args of ['makemigrations support', 'migrate', 'shell --command=__import__("seed")']) {
      await execa(pythonIn(cache), ['-m', 'django', ...args.split(' ')], { env, extendEnv: false });
    }
    writeFileSync(join(cache, 'installed'), '');
  },

  async copy(cache, dir) {
    // Hard links are quickest, but cannot cross file systems.
    await execa`cp -al ${cache}/source/. ${dir}`.catch(() => execa`cp -a ${cache}/source/. ${dir}`);
  },

  async start(cache, dir, port) {
    await using stack = new AsyncDisposableStack();
    const server = stack.use(new Server(port));
    const data = join(server.dir, 'data.sqlite3');
    // Django opens the database for each request, so it can be swapped while the server runs.
    const resetCommand = `cp '${cache}/seed.sqlite3' '${data}.new' && mv '${data}.new' '${data}'`;
    await execa('sh', ['-c', resetCommand]);
    // --insecure serves the static files although DEBUG is off.
    const command = [pythonIn(cache), '-B', '-m', 'django', 'runserver', '--noreload', '--insecure', `${port}`];
    await server.start(command, '/static/desk/app.css', environment(dir, data));
    const owned = stack.move();
    return { resetCommand, [Symbol.asyncDispose]: () => owned.disposeAsync() };
  },
};

function pythonIn(cache: string): string {
  return join(cache, 'env/bin/python');
}

function environment(source: string, database: string): Record<string, string> {
  return { PYTHONPATH: source, DJANGO_SETTINGS_MODULE: 'settings', DATABASE: database };
}
