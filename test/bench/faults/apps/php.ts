// Installs and serves the PHP apps that come from Debian.
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { Server } from '../../detection/apps/server.ts';
import type { RunningApp } from '../app.ts';

const INSTALL_MS = 600_000;
const RESET_MS = 30_000;

/** Unpacks a package into `dir`, which skips its set-up scripts and its web server, and installs the `libraries`. */
export async function unpackDebianPackage(name: string, libraries: string[], dir: string): Promise<void> {
  const run = execa({ cwd: dir, timeout: INSTALL_MS, env: { DEBIAN_FRONTEND: 'noninteractive' } });
  await rm(dir, { recursive: true, force: true });
  await mkdir(dir, { recursive: true });
  const installed = await run({ reject: false })`dpkg --status ${libraries}`;
  if (installed.failed) await run`apt-get install --yes --no-install-recommends ${libraries}`;
  await run`apt-get download ${name}`;
  await run({ shell: true })`dpkg-deb --extract *.deb .`;
}

/** Copies `source` in the cache to `dir`, with hard links if both are on one file system. */
export async function copySource(cache: string, dir: string): Promise<void> {
  await execa`cp -al ${cache}/source/. ${dir}`.catch(() => execa`cp -a ${cache}/source/. ${dir}`);
}

interface PhpSite {
  /** The copy of the app. PHP's error log goes here. */
  dir: string;
  documentRoot: string;
  port: number;
  /** A static file, which answers once the server is up. */
  readyPath: string;
  timeZone: string;
  /** A shell script that puts the seed data in place, run in `dir`. */
  resetScript: string;
}

/** Puts the seed data in place, and serves the site with PHP's own server, without the functions that contact other hosts. */
export async function servePhp(site: PhpSite): Promise<RunningApp> {
  const { dir, documentRoot, port, readyPath, timeZone, resetScript } = site;
  const php = Bun.which('php');
  if (!php) throw new Error("php is not on PATH. Install Debian's php-cli first.");
  const resetCommand = `(set -e; cd ${quote(dir)}; ${resetScript})`;
  await execa('sh', ['-c', resetCommand], { timeout: RESET_MS });
  await using stack = new AsyncDisposableStack();
  const server = stack.use(new Server(port));
  const settings = [
    `date.timezone=${timeZone}`,
    `session.save_path=${server.dir}`,
    `error_log=${join(dir, 'errors.log')}`,
    'display_errors=0',
    'allow_url_fopen=0',
    'disable_functions=fsockopen,stream_socket_client,curl_exec,mail,checkdnsrr,gethostbyname,gethostbyaddr',
    // A reset may replace a PHP file that holds settings, and the next request must see it.
    'opcache.revalidate_freq=0',
    'opcache.file_update_protection=0',
  ];
  const options = settings.flatMap((setting) => ['-d', setting]);
  await server.start([php, ...options, '-q', '-S', `127.0.0.1:${port}`, '-t', documentRoot], readyPath);
  const owned = stack.move();
  return { resetCommand, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}

export function quote(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}
