import { existsSync, statSync } from 'node:fs';
import type { Config } from '../config/resolve.ts';
import { sweepView } from '../report/html.ts';
import type { Live, View } from '../report/view.ts';
import { progressOf } from '../results/progress.ts';
import { summarize } from '../results/summary.ts';
import { readComparisonData } from '../state/comparison-data.ts';
import type { StateFolder } from '../state/folder.ts';
import { readPastSummary } from '../state/history.ts';
import { readSweep } from '../state/journal.ts';
import { knownPath } from '../state/known.ts';
import { lockHolder } from '../state/lock.ts';
import { withActualState } from '../state/progress.ts';
import { isRequested, readGuidance } from '../state/requests.ts';

const LOG_BYTES = 16_384;
const LOG_LINES = 60;

export interface LiveViews {
  /** Differs whenever a view would. */
  version(): string;
  /** Of the latest sweep, or of an earlier one by its id. */
  view(earlierId: string | null): Promise<View>;
}

/** Reads the state folder as a sweep writes it. A file is read again only when it has changed. */
export function liveViews(
  paths: Pick<Config, 'stateDir' | 'configDir'> & { state: StateFolder },
  warn: (text: string) => void,
): LiveViews {
  const { state } = paths;
  const compared = [state.history, knownPath(paths.configDir)];
  const currentSweep = cached([state.journal], () => readSweep(state.journal));
  const currentComparisonData = cached(compared, () => readComparisonData(paths, warn));

  async function view(earlierId: string | null): Promise<View> {
    const stored = currentSweep();
    const sweep = stored && withActualState(stored, state);
    const comparisonData = currentComparisonData();
    const earlier = comparisonData.history.filter((past) => past.sweep !== sweep?.id || past.revision < sweep.revision);
    const chosen = earlier.find(({ key }) => key === earlierId);
    const summary = chosen ? readPastSummary(state, chosen) : sweep && summarize(sweep, comparisonData);
    const live: Live = {
      progress: sweep && progressOf(sweep),
      isEarlier: chosen !== undefined,
      earlier: earlier.map(({ key, startedAt, failed, partial }) => ({ sweep: key, startedAt, failed, partial })),
      stateDir: state.dir,
      stopRequested: isRequested(state, 'stop'),
      pauseRequested: isRequested(state, 'pause'),
      guidance: readGuidance(state),
      log: await endOf(state.log),
    };
    return { sweep: summary && sweepView(summary), files: {}, live };
  }

  const watched = [state.journal, state.log, state.stop, state.pause, state.guidance, ...compared];
  return { view, version: () => `${Bun.hash(`${stampOf(watched)} ${lockHolder(state.root)}`)}` };
}

async function endOf(log: string): Promise<string[]> {
  if (!existsSync(log)) return [];
  const file = Bun.file(log);
  const lines = (await file.slice(Math.max(0, file.size - LOG_BYTES)).text()).split('\n');
  return lines.slice(file.size > LOG_BYTES ? 1 : 0, -1).slice(-LOG_LINES);
}

function cached<Value>(paths: string[], read: () => Value): () => Value {
  let last: { stamp: string; value: Value } | undefined;
  return () => {
    const stamp = stampOf(paths);
    if (last?.stamp !== stamp) last = { stamp, value: read() };
    return last.value;
  };
}

function stampOf(paths: string[]): string {
  return paths
    .map((path) => statSync(path, { throwIfNoEntry: false }))
    .map((stat) => `${stat?.size}@${stat?.mtimeMs}`)
    .join();
}
