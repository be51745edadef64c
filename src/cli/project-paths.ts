import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { CONFIG_FILE, loadConfig } from '../config/load.ts';
import type { Sweep } from '../results/sweep.ts';
import { compareFolder, folderOfRun, type StateFolder } from '../state/folder.ts';
import { readProgress, readSweep } from '../state/journal.ts';
import { lockHolder } from '../state/lock.ts';
import { SetupError } from '../system/errors.ts';
import { say, shown, warn } from './output.ts';

export interface ConfigFlag {
  config?: string;
}

/** The flags of the commands that read stored results. */
export interface ResultsFlags extends ConfigFlag {
  /** Use the results of the latest review instead of the latest sweep. */
  review?: boolean;
  /** Use the results of the latest comparison instead of the latest sweep. */
  compare?: boolean;
}

export interface ProjectPaths {
  configDir: string;
  stateDir: string;
  snapshotDir: string;
  state: StateFolder;
}

/** The project's folders. Falls back to `.runner` if there is no config, or if the config is broken during a run. */
export async function projectPaths({ config: path, review, compare }: ResultsFlags): Promise<ProjectPaths> {
  const { configDir, stateDir, snapshotDir } = await loadConfig(path).catch((error: unknown) => {
    const configDir = dirname(resolve(path ?? CONFIG_FILE));
    const stateDir = join(configDir, '.runner');
    if ((path || existsSync(CONFIG_FILE)) && !lockHolder(stateDir)) throw error;
    return { configDir, stateDir, snapshotDir: join(stateDir, 'snapshots') };
  });
  return {
    configDir,
    stateDir,
    snapshotDir,
    state: folderOfRun(stateDir, review ? 'review' : compare ? 'compare' : 'sweep'),
  };
}

/** The folders for `report` and `dashboard`. With no flag they show the sweep, or the comparison if there is no sweep. */
export async function shownPaths(flags: ResultsFlags): Promise<ProjectPaths> {
  const paths = await projectPaths(flags);
  if (flags.review || flags.compare) return paths;
  const comparison = compareFolder(paths.stateDir);
  const [sweptAt, comparedAt] = [paths.state, comparison].map((state) => readProgress(state)?.updatedAt);
  if (!comparedAt) return paths;
  if (!existsSync(paths.state.journal)) return { ...paths, state: comparison };
  if (comparedAt > (sweptAt ?? ''))
    say('This is the latest sweep. For the comparison that came after it, add --compare.');
  return paths;
}

export function latestSweep({ state }: ProjectPaths): Sweep {
  const sweep = readSweep(state.journal, warn);
  if (sweep) return sweep;
  if (state.dir === compareFolder(state.root).dir)
    throw new SetupError('There is no comparison yet. Start one with: claude-runner compare');
  if (state.dir !== state.root) throw new SetupError('There is no review yet. Start one with: claude-runner review');
  throw new SetupError(`There is no sweep in ${shown(state.dir)} yet. Start one with: claude-runner`);
}
