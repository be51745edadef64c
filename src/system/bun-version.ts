import { engines } from '../../package.json';

/** An error message if this version of Bun is too old for the runner. */
export function outdatedBun(version: string = Bun.version): string | undefined {
  const needed = engines.bun.replace('>=', '');
  if (version.localeCompare(needed, 'en', { numeric: true }) >= 0) return undefined;
  return `claude-runner needs Bun ${needed} or later, and this is ${version}. Run: bun upgrade`;
}
