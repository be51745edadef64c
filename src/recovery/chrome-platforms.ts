import { readlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';

/** How one system sees, quits and starts the user's browser. */
export interface ChromeControls {
  /** The folder that holds its profiles. */
  dataDir: string;
  isRunning(): Promise<boolean>;
  /** What closing it by hand does. It is never forced. */
  askToQuit(): Promise<void>;
  commandLine(flags: string[]): string[];
}

/** Runs a system command, and gives what it printed. */
export type Shell = (command: string[]) => Promise<string>;

const DATA_DIRS = {
  edge: { linux: 'microsoft-edge', darwin: 'Microsoft Edge', win32: 'Microsoft/Edge/User Data' },
  chromium: { linux: 'chromium', darwin: 'Chromium', win32: 'Chromium/User Data' },
  chrome: { linux: 'google-chrome', darwin: 'Google/Chrome', win32: 'Google/Chrome/User Data' },
};

/** Chrome takes a second SIGTERM as force, and ends without saving. */
const signalled = new Set<number>();

export function chromeControls(
  platform: string,
  executable: string,
  userDataDir: string | undefined,
  shell: Shell,
): ChromeControls {
  const dirs =
    DATA_DIRS[/edge[^/\\]*$/i.test(executable) ? 'edge' : /chromium/i.test(executable) ? 'chromium' : 'chrome'];

  if (platform === 'win32') {
    const windows = `Get-Process | Where-Object { $_.Path -eq '${executable.replaceAll("'", "''")}' -and $_.MainWindowHandle -ne 0 }`;
    const powershell = (script: string): Promise<string> => shell(['powershell', '-NoProfile', '-Command', script]);
    return {
      dataDir: userDataDir ?? join(process.env.LOCALAPPDATA ?? '', dirs.win32),
      isRunning: async () => (await powershell(`${windows} | ForEach-Object Id`)).trim() !== '',
      // Each call closes the front window only.
      askToQuit: async () =>
        void (await powershell(
          `1..20 | ForEach-Object { ${windows} | ForEach-Object { $_.CloseMainWindow() }; Start-Sleep -Milliseconds 200 }`,
        )),
      commandLine: (flags) => [executable, ...flags],
    };
  }

  const root =
    platform === 'darwin'
      ? join(homedir(), 'Library/Application Support')
      : (process.env.XDG_CONFIG_HOME ?? join(homedir(), '.config'));
  const dataDir = userDataDir ?? join(root, platform === 'darwin' ? dirs.darwin : dirs.linux);
  const owner = (): Promise<number | undefined> => profileOwner(dataDir, shell);
  const bundle = platform === 'darwin' ? /^.*\.app(?=\/)/.exec(executable)?.[0] : undefined;
  return {
    dataDir,
    isRunning: async () => (await owner()) !== undefined,
    async askToQuit() {
      const pid = await owner();
      // AppleScript cannot tell two running copies apart. Chrome takes SIGTERM as the end of a desktop session, and saves.
      if (bundle && !userDataDir)
        await shell(['osascript', '-e', `quit app ${JSON.stringify(basename(bundle, '.app'))}`]);
      else if (pid && !signalled.has(pid)) {
        signalled.add(pid);
        process.kill(pid, 'SIGTERM');
      }
    },
    commandLine: (flags) => (bundle ? ['open', '-g', '-n', '-a', bundle, '--args', ...flags] : [executable, ...flags]),
  };
}

/** Chrome names its process in a link in the profile. After a crash the id may belong to another program. */
async function profileOwner(dataDir: string, shell: Shell): Promise<number | undefined> {
  try {
    const pid = /-(\d+)$/.exec(readlinkSync(join(dataDir, 'SingletonLock')))?.[1];
    const status = pid ? await shell(['ps', '-p', pid, '-o', 'stat=,comm=']) : '';
    return /^\s*[^Z\s].*(chrom|edge)/i.test(status) ? Number(pid) : undefined;
  } catch {
    return undefined;
  }
}
