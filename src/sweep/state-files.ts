import { traitsOf } from '../config/driver-traits.ts';
import type { EventOf, SweepEvent } from '../results/events.ts';
import { FORMAT_VERSIONS } from '../results/formats.ts';
import { progressOf } from '../results/progress.ts';
import { toSummaryJson } from '../results/summary-json.ts';
import type { Summary } from '../results/summary-types.ts';
import type { Listener, Sweep } from '../results/sweep.ts';
import type { Run } from '../run/run.ts';
import { replaceJson } from '../system/files.ts';

// The minimum ms between rewrites of each file. A rewrite can be slow, as some file systems flush to disk first.
const PROGRESS_EVERY = 500;
const SUMMARY_EVERY = 1200;
const CHANGES_OF_STATE: SweepEvent['type'][] = [
  'run-started',
  'incident-started',
  'waiting',
  'paused',
  'continued',
  'run-ended',
];

/** Keeps `progress.json`, `summary.json` and `last-result.json` up to date, for as long as this run holds the lock. */
export function stateFilesReporter({ config, state, lockLost }: Run, summaryNow: () => Summary): Listener {
  let current: Sweep | undefined;
  const write = (path: string, content: unknown): void => {
    try {
      if (!lockLost.aborted) replaceJson(path, content);
    } catch {
      // Ignored: the previous file stays in place. Writing the journal will fail too, and that error is reported.
    }
  };
  const progress = throttled(PROGRESS_EVERY, () => current && write(state.progress, progressOf(current)));
  const summary = throttled(SUMMARY_EVERY, () => write(state.summary, toSummaryJson(summaryNow())));
  let latest: object | undefined;
  // Under the claude driver, claude also writes `last-result.json`. A delayed write could overwrite its next result.
  const lastResult = throttled(
    traitsOf(config).usesModel ? 0 : PROGRESS_EVERY,
    () => latest && write(state.lastResult, latest),
  );

  return (event, sweep) => {
    current = sweep;
    if (event.type === 'job-finished' || (event.type === 'attempt-ended' && event.outcome !== 'checked')) {
      latest = lastResultOf(event);
      lastResult.soon();
    }
    if (event.type === 'run-ended') lastResult.now();
    if (CHANGES_OF_STATE.includes(event.type)) {
      progress.now();
      summary.now();
    } else if (sweep.phase === 'running') {
      if (event.type !== 'agent-step') progress.soon();
      if (/^(job|incident|role)/.test(event.type)) summary.soon();
    }
  };
}

/** The content for `last-result.json`. It replaces what claude wrote there, so the file holds only verified results. */
function lastResultOf(event: EventOf<'job-finished' | 'attempt-ended'>): object {
  const names = { version: FORMAT_VERSIONS.lastResult, attempt: event.attempt, route: event.route };
  if (event.type === 'attempt-ended') {
    const status = /^(signed|locked)-out$/.test(event.outcome) ? 'auth_expired' : 'skipped';
    return { ...names, status, passCount: 0, failCount: 0, errors: [], note: event.outcome };
  }
  const { status, passCount, failCount, errors, note = '', reason } = event.result;
  return { ...names, status, passCount, failCount, errors, note, reason };
}

function throttled(interval: number, work: () => void): { now(): void; soon(): void } {
  let doneAt = 0;
  let timer: Timer | undefined;
  const now = (): void => {
    clearTimeout(timer);
    timer = undefined;
    work();
    doneAt = Date.now();
  };
  // A busy event loop can delay the timer, so the clock is checked on each call too.
  const soon = (): void => {
    const wait = doneAt + interval - Date.now();
    if (wait <= 0) now();
    else timer ??= setTimeout(now, wait).unref();
  };
  return { now, soon };
}
