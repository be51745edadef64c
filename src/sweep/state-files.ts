import { type EventOf, FORMAT_VERSION, type SweepEvent } from '../results/events.ts';
import { progressOf } from '../results/progress.ts';
import { type Background, summarize } from '../results/summary.ts';
import type { Listener, Sweep } from '../results/sweep.ts';
import { replaceJson, type StateFolder } from '../state/folder.ts';

// Replacing a file makes some file systems write it out first, which takes many milliseconds.
const PROGRESS_EVERY = 500;
const SUMMARY_EVERY = 1200;
const CHANGES_OF_STATE: SweepEvent['type'][] = ['run-started', 'waiting', 'paused', 'continued', 'run-ended'];

/** Keeps `progress.json`, `summary.json` and `last-result.json` up with the journal, for as long as the lock is ours. */
export function keepStateFiles(state: StateFolder, sweep: Sweep, background: Background, lost: AbortSignal): Listener {
  const write = (path: string, content: unknown): void => {
    try {
      if (!lost.aborted) replaceJson(path, content);
    } catch {
      // The last good file stays. The journal is about to meet the same trouble, and names it.
    }
  };
  const progress = throttled(PROGRESS_EVERY, () => write(state.progress, progressOf(sweep)));
  const summary = throttled(SUMMARY_EVERY, () => write(state.summary, summarize(sweep, background)));
  let latest: object | undefined;
  // claude writes this file too, so it must not be replaced late.
  const lastResult = throttled(
    sweep.driver === 'claude' ? 0 : PROGRESS_EVERY,
    () => latest && write(state.lastResult, latest),
  );

  return (event) => {
    if (event.type === 'job-finished' || (event.type === 'attempt-ended' && event.outcome !== 'audited')) {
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

/** It replaces what the model wrote, so that the file never says more than the evidence does. */
function lastResultOf(event: EventOf<'job-finished' | 'attempt-ended'>): object {
  const names = { version: FORMAT_VERSION, attempt: event.attempt, route: event.route };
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
  // A fast sweep may not let a timer in, so the clock is asked too.
  const soon = (): void => {
    const wait = doneAt + interval - Date.now();
    if (wait <= 0) now();
    else timer ??= setTimeout(now, wait).unref();
  };
  return { now, soon };
}
