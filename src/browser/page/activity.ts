// Watches from inside a page whether the page is still at work.

import { recordTimers, type Timers } from './timers.ts';

interface Activity {
  timers: Timers;
  /**
   * Waits until the page has loaded, has no task to run, and has not changed its content for `quiet`. Returns the
   * milliseconds until its next timer is due, or null if it has none.
   */
  untilStill(quiet: number): Promise<number | null>;
}

/** The expression for a document's `Activity`. It is undefined in a document that runs no scripts, such as a PDF. */
export const ACTIVITY = "window[Symbol.for('claude-runner.activity')]";

export const WATCH_ACTIVITY = `if (window === top) ${ACTIVITY} ??= (${watchActivity})((${recordTimers})());`;

// Runs inside the page, before the page's own scripts.
function watchActivity(timers: Timers): Activity {
  /** Another site's slow image can hold `load` back, and a stopwatch never stops changing. */
  const MAX_WAIT = 2000;
  const now = Date.now;
  let changedAt = 0;
  let neverStops = false;

  const noteChange = (): void => {
    changedAt = now();
  };
  const observer = new MutationObserver(noteChange);
  const observe = (): void => {
    noteChange();
    // Attributes are left out, since animations change them all the time.
    observer.observe(document, { subtree: true, childList: true, characterData: true });
  };
  document.addEventListener('DOMContentLoaded', observe, { once: true });
  const loaded = new Promise((resolve) => addEventListener('load', resolve, { once: true }));

  // The network is quiet before a new frame has asked for its document, and while the frame parses it.
  const hasLoadingFrame = (root: Document): boolean =>
    [...root.querySelectorAll<HTMLIFrameElement>('iframe:not([loading=lazy]), frame')].some((frame) => {
      const inner = frame.contentDocument;
      if (!inner || !frame.checkVisibility()) return false;
      const isStillBlank = inner.URL === 'about:blank' && frame.src.startsWith(`${location.origin}/`);
      return isStillBlank || inner.readyState === 'loading' || hasLoadingFrame(inner);
    });

  /** How long to wait before looking again; 0 if the page is still. */
  const timeToWait = (quiet: number): number => {
    const sinceChange = now() - changedAt;
    const dueIn = timers.nextDueIn();
    // A page that draws itself in steps sets a short timer between one change and the next.
    if (sinceChange + dueIn < 5 * quiet) return Math.max(dueIn, 1);
    if (sinceChange < quiet) return quiet - sinceChange;
    return window.length > 0 && hasLoadingFrame(document) ? 40 : 0;
  };

  return {
    timers,
    async untilStill(quiet) {
      if (document.readyState !== 'complete') await Promise.race([loaded, timers.sleep(MAX_WAIT)]);
      await timers.idle();
      const deadline = now() + MAX_WAIT;
      for (let wait = timeToWait(quiet); wait > 0 && !neverStops; wait = timeToWait(quiet)) {
        await timers.sleep(wait);
        await timers.idle();
        neverStops = now() > deadline;
      }
      const dueIn = timers.nextDueIn();
      return Number.isFinite(dueIn) ? dueIn : null;
    },
  };
}
