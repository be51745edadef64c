import type { Config } from '../config/resolve.ts';
import type { ComparisonData } from '../results/summary.ts';
import { stateFolder } from './folder.ts';
import { readHistory } from './history.ts';
import { readDismissals } from './known.ts';

export function readComparisonData(
  { stateDir, configDir }: Pick<Config, 'stateDir' | 'configDir'>,
  warn: (text: string) => void,
): ComparisonData {
  return { history: readHistory(stateFolder(stateDir), warn), dismissals: readDismissals(configDir, warn) };
}
