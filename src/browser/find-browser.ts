import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { SetupError } from '../config/setup-error.ts';
import { INSTALLS, type Install } from './installs.ts';

/** The executable for a browser's name (`chrome`, `edge`, `chromium`) or path; with neither, the first one installed. */
export async function findBrowser(wanted: string | undefined = process.env.CHROME_PATH || undefined): Promise<string> {
  const name = wanted?.toLowerCase().replace('msedge', 'edge');
  const installs = INSTALLS.filter(({ family }) => !name || family === name);
  if (wanted && installs.length === 0) {
    const executable = Bun.which(wanted);
    if (executable) return executable;
    throw new SetupError(`There is no browser at ${wanted}. Give chrome, edge, chromium or the path of an executable.`);
  }

  const found = installs.flatMap(placesOf).find((place) => Bun.which(place));
  if (found) return Bun.which(found) ?? found;
  const downloaded = !name || name === 'chromium' ? await playwrightDownload() : undefined;
  if (downloaded) return downloaded;
  throw new SetupError(
    `${wanted ?? 'Chrome, Edge or Chromium'} was not found. Install it, or set chrome.executable or CHROME_PATH to its path.`,
  );
}

function placesOf({ linux, darwin, win32 }: Install): string[] {
  if (process.platform === 'darwin') {
    const binary = `Applications/${darwin.app}.app/Contents/MacOS/${darwin.app}`;
    return [join('/', binary), join(homedir(), binary)];
  }
  if (process.platform === 'win32') {
    const roots = [process.env.PROGRAMFILES, process.env['PROGRAMFILES(X86)'], process.env.LOCALAPPDATA];
    return roots.flatMap((root) => (root ? [join(root, win32.folder, 'Application', win32.program)] : []));
  }
  return linux.commands;
}

async function playwrightDownload(): Promise<string | undefined> {
  const { chromium } = await import('playwright-core');
  return existsSync(chromium.executablePath()) ? chromium.executablePath() : undefined;
}
