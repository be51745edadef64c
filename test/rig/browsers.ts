import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findBrowser, findFirefox, findHeadlessShell } from '../../src/browser/engines/find-browser.ts';
import { freePort } from './app.ts';
import { CHEAPER_BUN, ROOT, until } from './project.ts';

export const QUICKEST_CHROME = (await findHeadlessShell()) ?? (await findBrowser());
export const HAS_FIREFOX = await Promise.try(findFirefox).then(Boolean, () => false);

/** A real browser behind a real endpoint. Its user agent is its `name`, so an app can tell who asks. */
export async function serveEndpoint(kind: 'playwright' | 'cdp', { name = kind, token = 'Zq7tok3n-of-the-gr1d' } = {}) {
  const port = await freePort();
  const folder = mkdtempSync(join(tmpdir(), 'endpoint-'));
  const args = [`--user-agent=${name}`];
  const server = { executablePath: QUICKEST_CHROME, host: '127.0.0.1', port, wsPath: token, args };
  const command =
    kind === 'playwright'
      ? [process.execPath, '-e', `await require('playwright-core').chromium.launchServer(${JSON.stringify(server)})`]
      : [
          QUICKEST_CHROME,
          ...args,
          '--headless',
          '--no-sandbox',
          '--disable-background-networking',
          `--remote-debugging-port=${port}`,
          `--user-data-dir=${folder}`,
        ];
  let child: Bun.Subprocess | undefined;

  const endpoint = {
    token,
    address: kind === 'playwright' ? `ws://127.0.0.1:${port}/${token}` : `http://127.0.0.1:${port}/?token=${token}`,
    async start() {
      const env = { PATH: process.env.PATH, HOME: folder, TMPDIR: folder, ...CHEAPER_BUN };
      child = Bun.spawn(command, { cwd: ROOT, env, detached: true, stdio: ['ignore', 'ignore', 'ignore'] });
      await until(() => fetch(`http://127.0.0.1:${port}/json/version`).catch(() => false), 'the endpoint');
    },
    /** As when its machine goes down. */
    async kill() {
      const running = child;
      child = undefined;
      if (running) process.kill(-running.pid, 'SIGKILL');
      await running?.exited;
    },
    async [Symbol.asyncDispose]() {
      await endpoint.kill();
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
  await endpoint.start();
  return endpoint;
}
