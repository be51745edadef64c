import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

let folder: string | undefined;

/**
 * Environment variables that keep Firefox out of the user's own Firefox folder, which it opens even with another
 * profile. macOS 27 denies that access to programs started from a terminal, and Firefox then fails to start.
 */
export function throwawayAppData(): Record<string, string> {
  folder ??= temporaryFolder();
  return { MOZ_APP_DATA: folder, MOZ_LOCAL_APP_DATA: folder };
}

function temporaryFolder(): string {
  const path = mkdtempSync(join(tmpdir(), 'claude-runner-firefox-'));
  process.once('exit', () => {
    try {
      rmSync(path, { recursive: true, force: true });
    } catch {
      // A Firefox that is still closing can hold a file, which must not change the exit code.
    }
  });
  return path;
}
