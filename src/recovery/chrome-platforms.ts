import { existsSync, readlinkSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, resolve, win32 } from 'node:path';
import { installOf } from '../browser/engines/installs.ts';
import { isDenied } from '../system/files.ts';

/** How to detect, quit and start the user's browser on one operating system. */
export interface ChromeControls {
  /** The folder that holds the browser's profiles. */
  dataDir: string;
  isRunning(): Promise<boolean>;
  /** Quits the browser as if the user had closed it. It is never killed. */
  askToQuit(): Promise<void>;
  commandLine(flags: string[]): string[];
}

/** Runs a system command, and returns its output. */
export type Shell = (command: string[]) => Promise<string>;

/** The pids that have been sent SIGTERM. A second SIGTERM would make Chrome exit without saving its session. */
const signalled = new Set<number>();

export function chromeControls(
  platform: string,
  executable: string,
  userDataDir: string | undefined,
  shell: Shell,
): ChromeControls {
  // On Debian, google-chrome is a link to whichever channel is installed.
  const install = installOf(
    existsSync(executable) && executable.endsWith('/google-chrome') ? realpathSync(executable) : executable,
  );
  if (platform === 'win32') {
    const usualDir = join(process.env.LOCALAPPDATA ?? '', install.win32.folder, 'User Data');
    return windowsControls(executable, userDataDir ?? usualDir, usualDir, shell);
  }

  const root =
    platform === 'darwin'
      ? join(homedir(), 'Library/Application Support')
      : (process.env.XDG_CONFIG_HOME ?? join(homedir(), '.config'));
  const usualDir = join(root, platform === 'darwin' ? install.darwin.data : install.linux.data);
  const dataDir = userDataDir ?? usualDir;
  const owner = (): Promise<number | undefined> =>
    profileOwner(dataDir, shell).catch(() => mainProcess(executable, dataDir, usualDir, shell));
  const bundle = platform === 'darwin' ? appBundleOf(executable) : undefined;
  return {
    dataDir,
    isRunning: async () => (await owner()) !== undefined,
    async askToQuit() {
      const pid = await owner();
      // AppleScript cannot tell two running instances apart, so use SIGTERM for a custom profile. Chrome then saves its
      // session and exits.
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

/** The macOS `.app` folder that an executable is in. */
export function appBundleOf(executable: string): string | undefined {
  return /^.*\.app(?=\/)/.exec(executable)?.[0];
}

function windowsControls(executable: string, dataDir: string, usualDir: string, shell: Shell): ChromeControls {
  const powershell = (script: string): Promise<string> => shell(['powershell', '-NoProfile', '-Command', script]);
  const spelling = (path: string): string => win32.normalize(`${path}/`).toLowerCase();

  /** The pids of the main Chrome processes that use `dataDir`. A main process owns the windows of its data folder. */
  async function owners(): Promise<string[]> {
    const listed = await powershell(
      `[Console]::OutputEncoding = [Text.Encoding]::UTF8; Get-CimInstance Win32_Process | Where-Object { $_.ExecutablePath -eq '${executable.replaceAll("'", "''")}' } | ForEach-Object { '{0} {1}' -f $_.ProcessId, $_.CommandLine }`,
    );
    return listed.split(/\r?\n/).flatMap((line) => {
      const [, wholeFlag, value, bare] =
        /"--user-data-dir=([^"]*)"|--user-data-dir=(?:"([^"]*)"|(\S+))/.exec(line) ?? [];
      const isOwner =
        !line.includes(' --type=') && spelling(wholeFlag ?? value ?? bare ?? usualDir) === spelling(dataDir);
      return (isOwner && /^\d+/.exec(line)?.[0]) || [];
    });
  }
  const withWindows = (pids: string[]): string =>
    `Get-Process -Id ${pids} -ErrorAction SilentlyContinue | Where-Object { $_.MainWindowHandle -ne 0 }`;

  return {
    dataDir,
    async isRunning() {
      const pids = await owners();
      return pids.length > 0 && (await powershell(`${withWindows(pids)} | ForEach-Object Id; exit 0`)).trim() !== '';
    },
    async askToQuit() {
      const pids = await owners();
      // CloseMainWindow closes only the front window, so the script below repeats it.
      const closeOne = `${withWindows(pids)} | ForEach-Object { $_.CloseMainWindow() }`;
      if (pids.length > 0) await powershell(`1..20 | ForEach-Object { ${closeOne}; Start-Sleep -Milliseconds 200 }`);
    },
    commandLine: (flags) => [executable, ...flags],
  };
}

/**
 * The pid of the Chrome that uses a profile, from the profile's SingletonLock link. After a crash, another program may
 * have that pid. Rejects if the system forbids reading the link, as macOS 27 does.
 */
async function profileOwner(dataDir: string, shell: Shell): Promise<number | undefined> {
  try {
    const pid = /-(\d+)$/.exec(readlinkSync(join(dataDir, 'SingletonLock')))?.[1];
    const status = pid ? await shell(['ps', '-p', pid, '-o', 'stat=,comm=']) : '';
    return /^\s*[^Z\s].*(chrom|edge)/i.test(status) ? Number(pid) : undefined;
  } catch (error) {
    if (isDenied(error)) throw error;
    return undefined;
  }
}

/**
 * Finds Chrome's main process by its command line. `ps` prints no quotes, so a folder's name is taken to end at the
 * next flag.
 */
async function mainProcess(
  executable: string,
  dataDir: string,
  usualDir: string,
  shell: Shell,
): Promise<number | undefined> {
  const listed = await shell(['ps', '-xww', '-o', 'pid=,command=']);
  const [, pid] =
    [...listed.matchAll(/^ *(\d+) (.*)/gm)].find(([, , command = '']) => {
      const isMain = `${command} `.startsWith(`${executable} `) && !command.includes(' --type=');
      const folder = /--user-data-dir=(.*?)(?= --|$)/.exec(command)?.[1] ?? usualDir;
      return isMain && resolve(folder) === resolve(dataDir);
    }) ?? [];
  return pid ? Number(pid) : undefined;
}
