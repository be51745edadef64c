import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { CONFIG_FILE, loadConfig } from '../config/load.ts';
import { SetupError } from '../config/setup-error.ts';
import type { Sweep } from '../results/sweep.ts';
import { printable } from '../results/wording.ts';
import { type StateFolder, stateFolder } from '../state/folder.ts';
import { readSweep } from '../state/journal.ts';
import { lockHolder } from '../state/lock.ts';

export interface ConfigFlag {
  config?: string;
}

export interface Whereabouts {
  configDir: string;
  stateDir: string;
  state: StateFolder;
}

/** Where the results are. That needs no config where there is none, and a sweep can be stopped while its own is half edited. */
export async function whereabouts({ config: path }: ConfigFlag): Promise<Whereabouts> {
  const { configDir, stateDir } = await loadConfig(path).catch((error: unknown) => {
    const configDir = dirname(resolve(path ?? CONFIG_FILE));
    const stateDir = join(configDir, '.runner');
    if ((path || existsSync(CONFIG_FILE)) && !lockHolder(stateDir)) throw error;
    return { configDir, stateDir };
  });
  return { configDir, stateDir, state: stateFolder(stateDir) };
}

export function latestSweep({ state }: Whereabouts): Sweep {
  const sweep = readSweep(state.journal, warn);
  if (sweep) return sweep;
  throw new SetupError(`There is no sweep in ${shown(state.dir)} yet. Start one with: claude-runner`);
}

export function warn(text: string): void {
  process.stderr.write(`Warning: ${printable(text)}\n`);
}

/** A path as short as it can be from here. */
export function shown(path: string): string {
  const near = relative('.', path);
  return near.startsWith('..') ? path : near || '.';
}
