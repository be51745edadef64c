import type { Config } from '../config/resolve.ts';
import type { Background } from '../results/summary.ts';
import { stateFolder } from './folder.ts';
import { readHistory } from './history.ts';
import { readKnown } from './known.ts';

export function readBackground(
  { stateDir, configDir }: Pick<Config, 'stateDir' | 'configDir'>,
  warn: (text: string) => void,
): Background {
  return { history: readHistory(stateFolder(stateDir), warn), known: readKnown(configDir) };
}
