// Cypress's Real World App: payments between friends, in React, with Express (REST and GraphQL) and a lowdb database.
import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Server } from '../../../detection/apps/server.ts';
import type { FaultApp } from '../../app.ts';
import { faults } from './faults.ts';
import { buildFrontend } from './frontend.ts';
import { harmless } from './harmless.ts';
import { install } from './install.ts';
import { moreHarmless } from './more-harmless.ts';
import { writeFaults } from './write-faults.ts';

export const app: FaultApp = {
  name: 'payments',
  startPath: '/',
  // The app has no roles. These users have different friends, payments, requests and bank accounts.
  logins: {
    maria: { username: 'maria', password: 'maria-pass-1', path: '/signin' },
    tom: { username: 'tom', password: 'tom-pass-1', path: '/signin' },
  },
  cases: [...faults, ...writeFaults, ...harmless, ...moreHarmless],
  install,

  async copy(cache, dir) {
    cpSync(join(cache, 'source'), dir, { recursive: true });
    symlinkSync(join(cache, 'node_modules'), join(dir, 'node_modules'));
  },

  async start(cache, dir, port) {
    await using stack = new AsyncDisposableStack();
    const server = stack.use(new Server(port));
    await serve(server, cache, dir);
    const owned = stack.move();
    return {
      // The server keeps the database in memory, so replacing the file would change nothing.
      resetCommand: `curl -fsS -m 60 --noproxy '*' -o /dev/null -X POST ${server.url}/testData/seed`,
      [Symbol.asyncDispose]: () => owned.disposeAsync(),
    };
  },
};

export async function serve(server: Server, cache: string, dir: string): Promise<void> {
  await buildFrontend(dir);
  await server.start([process.execPath, '--no-install', join(dir, 'server.js')], '/signin', {
    NODE_ENV: 'production',
    PORT: `${server.port}`,
    PAGINATION_PAGE_SIZE: '10',
    PUBLIC_DIR: join(cache, 'public'),
    BUN_RUNTIME_TRANSPILER_CACHE_PATH: join(cache, 'transpiled'),
  });
}
