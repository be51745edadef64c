import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { SetupError } from '../config/setup-error.ts';

/** Where each browser is installed: commands on `PATH`, a macOS application, a folder under Windows' program roots. */
const INSTALLS: Record<string, { commands: string[]; mac: string; windows: string }> = {
  chrome: {
    commands: ['google-chrome', 'google-chrome-stable', '/opt/google/chrome/chrome'],
    mac: 'Google Chrome',
    windows: 'Google/Chrome/Application/chrome.exe',
  },
  edge: {
    commands: ['microsoft-edge', 'microsoft-edge-stable', '/opt/microsoft/msedge/msedge'],
    mac: 'Microsoft Edge',
    windows: 'Microsoft/Edge/Application/msedge.exe',
  },
  chromium: {
    commands: ['chromium', 'chromium-browser'],
    mac: 'Chromium',
    windows: 'Chromium/Application/chrome.exe',
  },
};

/** The executable for a browser's name (`chrome`, `edge`, `chromium`) or path; with neither, the first one installed. */
export async function findBrowser(wanted: string | undefined = process.env.CHROME_PATH || undefined): Promise<string> {
  const name = wanted?.toLowerCase().replace('msedge', 'edge');
  if (wanted && name && !(name in INSTALLS)) {
    const executable = Bun.which(wanted);
    if (executable) return executable;
    throw new SetupError(`There is no browser at ${wanted}. Give chrome, edge, chromium or the path of an executable.`);
  }

  const found = (name ? [name] : Object.keys(INSTALLS)).flatMap(placesOf).find((place) => Bun.which(place));
  if (found) return Bun.which(found) ?? found;
  const downloaded = !name || name === 'chromium' ? await playwrightDownload() : undefined;
  if (downloaded) return downloaded;
  throw new SetupError(
    `${wanted ?? 'Chrome, Edge or Chromium'} was not found. Install it, or set chrome.executable or CHROME_PATH to its path.`,
  );
}

function placesOf(name: string): string[] {
  const install = INSTALLS[name];
  if (!install) return [];
  if (process.platform === 'darwin') {
    const binary = `Applications/${install.mac}.app/Contents/MacOS/${install.mac}`;
    return [join('/', binary), join(homedir(), binary)];
  }
  if (process.platform === 'win32') {
    const roots = [process.env.PROGRAMFILES, process.env['PROGRAMFILES(X86)'], process.env.LOCALAPPDATA];
    return roots.flatMap((root) => (root ? [join(root, install.windows)] : []));
  }
  return install.commands;
}

async function playwrightDownload(): Promise<string | undefined> {
  const { chromium } = await import('playwright-core');
  return existsSync(chromium.executablePath()) ? chromium.executablePath() : undefined;
}
