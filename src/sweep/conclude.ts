import type { Config } from '../config/resolve.ts';
import { messageOf } from '../config/setup-error.ts';
import { reportHtml } from '../report/html.ts';
import { junitOf } from '../report/junit.ts';
import { summarize } from '../results/summary.ts';
import type { Summary } from '../results/summary-types.ts';
import type { Sweep } from '../results/sweep.ts';
import { readArtifact } from '../state/artifacts.ts';
import { readBackground } from '../state/background.ts';
import { replaceFile, type StateFolder, stateFolder } from '../state/folder.ts';
import { archive } from '../state/history.ts';

/** Leaves what a person comes back to: the reports and, of a finished sweep, a copy in the history. */
export async function conclude(
  state: StateFolder,
  sweep: Sweep,
  summary: Summary,
  warn: (text: string) => void,
): Promise<void> {
  try {
    if (sweep.finishedAt) archive(state, summary);
    await writeReports(state, sweep, summary);
  } catch (error) {
    warn(`The reports could not be written: ${messageOf(error)}. Run claude-runner report.`);
  }
}

export async function writeReports(state: StateFolder, sweep: Sweep, summary: Summary): Promise<void> {
  replaceFile(state.junit, junitOf(sweep, summary));
  replaceFile(state.report, await reportHtml(summary, (path) => readArtifact(state, path)));
}

/** Moves a sweep, finished or not, into the history before another takes its journal. */
export function retire(sweep: Sweep, place: Pick<Config, 'stateDir' | 'configDir'>): void {
  const background = readBackground(place, () => {});
  archive(stateFolder(place.stateDir), summarize(sweep, background));
}
