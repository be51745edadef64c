import type { Config } from '../config/resolve.ts';
import { createNotifier } from '../notify/notifier.ts';
import { logReporter } from '../report/log.ts';
import type { NewEvent } from '../results/events.ts';
import type { Summary } from '../results/summary-types.ts';
import type { Listener } from '../results/sweep.ts';
import type { StateFolder } from '../state/folder.ts';
import { stateFilesReporter } from './state-files.ts';

export interface ReporterContext {
  config: Config;
  state: StateFolder;
  /** The sweep as it stands now. */
  summary(): Summary;
  record(event: NewEvent): void;
  /** Aborts if the state folder is no longer this run's to write. */
  lockLost: AbortSignal;
}

/** Follows a run. One that throws is logged, and stops nothing. */
export interface RunReporter {
  listener: Listener;
  /** After the last event. It has to end by itself. */
  close?(interrupt?: AbortSignal): Promise<void>;
}

/** Every run has these. To add one, write its file and list it here. For a file at the end, see `report-files.ts`. */
export const RUN_REPORTERS: ((context: ReporterContext) => RunReporter)[] = [
  logReporter,
  stateFilesReporter,
  createNotifier,
];
