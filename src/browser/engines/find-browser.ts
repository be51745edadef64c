import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Config } from '../../config/resolve.ts';
import { isFirefox } from '../../results/firefox.ts';
import { SetupError } from '../../system/errors.ts';
import { type BrowserInstall, INSTALLS } from './installs.ts';

/** The browser executable for a run. Prefers the faster headless shell if no window or extension is needed. */
export async function executableFor(
  { chrome, extensionDir }: Pick<Config, 'chrome' | 'extensionDir'>,
  name?: string,
): Promise<string> {
  if (name && isFirefox(name)) return findFirefox(name);
  const wanted = name ?? chrome.executable ?? (process.env.CHROME_PATH || undefined);
  const shell = !wanted && chrome.headless && !extensionDir ? await findHeadlessShell() : undefined;
  return shell ?? findBrowser(wanted);
}

/** The executable for `chrome`, `edge`, `chromium` or a path. By default, the first browser that is installed. */
export async function findBrowser(wanted: string | undefined = process.env.CHROME_PATH || undefined): Promise<string> {
  const name = wanted?.toLowerCase().replace('msedge', 'edge');
  const installs = INSTALLS.filter(({ family }) => !name || family === name);
  if (wanted && installs.length === 0) {
    const executable = Bun.which(wanted);
    if (executable) return executable;
    throw new SetupError(
      `There is no browser at ${wanted}. Give chrome, edge, chromium, firefox or the path of an executable.`,
    );
  }

  const found = installs.flatMap(pathsOf).find((place) => Bun.which(place));
  if (found) return Bun.which(found) ?? found;
  const downloaded = !name || name === 'chromium' ? await playwrightDownload() : undefined;
  if (downloaded) return downloaded;
  throw new SetupError(
    `${wanted ?? 'Chrome, Edge or Chromium'} was not found. Install it, or set chrome.executable or CHROME_PATH to its path.`,
  );
}

export function findFirefox(wanted = 'firefox'): string {
  const places = /^firefox$/i.test(wanted) ? firefoxPaths() : [wanted];
  const found = places.map((place) => Bun.which(place)).find(Boolean);
  if (found) return found;
  throw new SetupError(`${wanted} was not found. Install Firefox, or give the path of its executable in browsers.`);
}

function firefoxPaths(): string[] {
  return [
    'firefox',
    'firefox-esr',
    ...macPaths('Firefox', 'firefox'),
    ...windowsPaths('Mozilla Firefox', 'firefox.exe'),
  ];
}

function pathsOf({ linux, darwin, win32 }: BrowserInstall): string[] {
  if (process.platform === 'darwin') return macPaths(darwin.app, darwin.app);
  if (process.platform === 'win32') return windowsPaths(win32.folder, 'Application', win32.program);
  return linux.commands;
}

function macPaths(app: string, program: string): string[] {
  return ['/', homedir()].map((root) => join(root, `Applications/${app}.app/Contents/MacOS/${program}`));
}

function windowsPaths(...parts: string[]): string[] {
  const roots = [process.env.PROGRAMFILES, process.env['PROGRAMFILES(X86)'], process.env.LOCALAPPDATA];
  return roots.flatMap((root) => (root ? [join(root, ...parts)] : []));
}

export async function findHeadlessShell(): Promise<string | undefined> {
  const installed = Bun.which('chromium-headless-shell') ?? Bun.which('chrome-headless-shell');
  if (installed) return installed;
  // Playwright downloads the headless shell into a folder beside its full Chromium.
  const { chromium } = await import('playwright-core');
  const [, root, revision] = /^(.*)chromium-(\d+)/.exec(chromium.executablePath()) ?? [];
  const folder = `${root}chromium_headless_shell-${revision}`;
  const programs = new Bun.Glob('*/{chrome-headless-shell,headless_shell}{,.exe}');
  return existsSync(folder) ? programs.scanSync({ cwd: folder, absolute: true }).next().value : undefined;
}

async function playwrightDownload(): Promise<string | undefined> {
  const { chromium } = await import('playwright-core');
  return existsSync(chromium.executablePath()) ? chromium.executablePath() : undefined;
}
