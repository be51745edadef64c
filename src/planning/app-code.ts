import { relative, sep } from 'node:path';
import { FLOW_FILE } from '../config/flow-files.ts';
import type { Config } from '../config/resolve.ts';
import { knowledgePath } from '../state/knowledge.ts';
import { knownPath } from '../state/known.ts';
import { isWithin } from '../system/paths.ts';

/** Matches database, log and pid files. A running app rewrites them constantly, so they are not code changes. */
const WRITTEN_BY_APP = /\.(sqlite3?|db3?|duckdb|rdb|log|pid)([-.](wal|shm|journal|\d+))?$|(^|\/)nohup\.out$/i;

/** Returns a test for files that are not the app's code: the runner's own, and the app's output. Paths are relative to `projectDir`. */
export function notAppCode(config: Config): (path: string) => boolean {
  const { projectDir, configDir, configFile = [], stateDir, snapshotDir, auth } = config;
  const ownPaths = [configFile, stateDir, snapshotDir, knownPath(configDir), knowledgePath(configDir)]
    .flat()
    .concat(Object.values(auth.storageState))
    .map((path) => relative(projectDir, path).replaceAll(sep, '/'));
  return (path) => FLOW_FILE.test(path) || WRITTEN_BY_APP.test(path) || ownPaths.some((own) => isWithin(path, own));
}
