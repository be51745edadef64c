import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { CONFIG_FILE, loadConfig } from '../config/load.ts';
import type { Sweep } from '../results/sweep.ts';
import { reviewFolder, type StateFolder, stateFolder } from '../state/folder.ts';
import { readSweep } from '../state/journal.ts';
import { lockHolder } from '../state/lock.ts';
import { SetupError } from '../system/errors.ts';
import { shown, warn } from './output.ts';

export interface ConfigFlag {
  config?: string;
}

/** The flags of the commands that read stored results. */
export interface ResultsFlags extends ConfigFlag {
  /** Use the results of the latest review instead of the latest sweep. */
  review?: boolean;
}

export interface ProjectPaths {
  configDir: string;
  stateDir: string;
  snapshotDir: string;
  state: StateFolder;
}

/** The project's folders. Falls back to `.runner` if there is no config, or if the config is broken during a run. */
export async function projectPaths({ config: path, review }: ResultsFlags): Promise<ProjectPaths> {
  const { configDir, stateDir, snapshotDir } = await loadConfig(path).catch((error: unknown) => {
    const configDir = dirname(resolve(path ?? CONFIG_FILE));
    const stateDir = join(configDir, '.runner');
    if ((path || existsSync(CONFIG_FILE)) && !lockHolder(stateDir)) throw error;
    return { configDir, stateDir, snapshotDir: join(stateDir, 'snapshots') };
  });
  return { configDir, stateDir, snapshotDir, state: review ? reviewFolder(stateDir) : stateFolder(stateDir) };
}

export function latestSweep({ state }: ProjectPaths): Sweep {
  const sweep = readSweep(state.journal, warn);
  if (sweep) return sweep;
  if (state.dir !== state.root) throw new SetupError('There is no review yet. Start one with: claude-runner review');
  throw new SetupError(`There is no sweep in ${shown(state.dir)} yet. Start one with: claude-runner`);
}
