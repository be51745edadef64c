// Bun runs the `preload` scripts of a project's bunfig.toml before any program, and they may replace globals such as
// `fetch`. A flag in the shebang would prevent that, but needs `env -S`, which Bun's Windows shim and BusyBox lack.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { shellEnvironment } from '../system/environment.ts';

const NO_BUNFIG = '--config=/dev/null';

/** If Bun may have read a bunfig.toml, replaces this process with one that reads none. Windows cannot do that. */
export function restartWithoutBunfig(): void {
  if (process.platform === 'win32' || process.execArgv.includes(NO_BUNFIG) || !hasBunfig(process.cwd())) return;
  const args = [process.execPath, ...process.execArgv, NO_BUNFIG, ...process.argv.slice(1)];
  // The new process loads .env again. Passed on from here, its variables would look like the shell's.
  process.execve?.(process.execPath, args, shellEnvironment());
}

function hasBunfig(dir: string): boolean {
  return existsSync(join(dir, 'bunfig.toml')) || (dirname(dir) !== dir && hasBunfig(dirname(dir)));
}
