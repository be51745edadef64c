// Detects, from inside a page, whether the page is still loading, running scripts or changing its DOM.

import { recordTimers, type Timers } from './timers.ts';

/** The field that was edited last, with its value and the page's text from before the page could react. */
interface Edit {
  field: HTMLInputElement;
  value: string;
  pageText: string;
}

export interface Activity {
  timers: Timers;
  /** Lets a flow confirm an edit without a call into the page before it. */
  lastEdit(): Edit | undefined;
  /**
   * Waits until the page has loaded, has no task to run, and has not changed its content for `quiet`. Returns the
   * milliseconds until its next timer is due, or null if it has none.
   */
  untilStill(quiet: number): Promise<number | null>;
}

/** JavaScript source that evaluates to a page's `Activity`, or to undefined where no scripts run, as in a PDF. */
export const ACTIVITY = "window[Symbol.for('claude-runner.activity')]";

export const WATCH_ACTIVITY = `if (window === top) ${ACTIVITY} ??= (${watchActivity})((${recordTimers})());`;

// Runs inside the page, before the page's own scripts.
function watchActivity(timers: Timers): Activity {
  /** The longest wait for `load` or a stable DOM. A slow third-party image or a ticking clock could delay either. */
  const MAX_WAIT = 2000;
  const MAX_CONNECT = 1000;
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

  let lastEdit: Edit | undefined;
  const noteEdit = (event: Event): void => {
    const field = event.composedPath()[0] as HTMLInputElement;
    const isKnown =
      event.type === 'input' ? lastEdit?.field === field && field.type !== 'select-one' : !event.isTrusted;
    if (!isKnown) lastEdit = { field, value: field.value, pageText: document.body?.innerText };
  };
  for (const type of ['keydown', 'beforeinput', 'input']) addEventListener(type, noteEdit, true);

  // The runner hears of a WebSocket only at its handshake. On a busy machine, the page could look settled before that.
  let latestSocket: { socket: WebSocket; createdAt: number } | undefined;
  window.WebSocket = new Proxy(WebSocket, {
    construct(original, args, kind) {
      const socket: WebSocket = Reflect.construct(original, args, kind);
      if (URL.parse(socket.url)?.hostname === location.hostname) latestSocket = { socket, createdAt: now() };
      return socket;
    },
  });
  WebSocket.prototype.constructor = WebSocket;
  const isConnecting = (): boolean =>
    latestSocket?.socket.readyState === WebSocket.CONNECTING && now() - latestSocket.createdAt < MAX_CONNECT;

  // The network can be idle while an iframe is still loading: before its request, and while it parses its document.
  const hasLoadingFrame = (root: Document): boolean =>
    [...root.querySelectorAll<HTMLIFrameElement>('iframe:not([loading=lazy]), frame')].some((frame) => {
      const inner = frame.contentDocument;
      if (!inner || !frame.checkVisibility()) return false;
      const isStillBlank = inner.URL === 'about:blank' && frame.src.startsWith(`${location.origin}/`);
      return isStillBlank || inner.readyState === 'loading' || hasLoadingFrame(inner);
    });

  /** Milliseconds to wait before checking again, or 0 if the page has stopped changing. */
  const timeToWait = (quiet: number): number => {
    const sinceChange = now() - changedAt;
    const dueIn = timers.nextDueIn();
    // A page that renders in steps sets a short timer between DOM changes, so wait for a timer that is due soon.
    if (sinceChange + dueIn < 5 * quiet) return Math.max(dueIn, 1);
    if (sinceChange < quiet) return quiet - sinceChange;
    return isConnecting() || (window.length > 0 && hasLoadingFrame(document)) ? 40 : 0;
  };

  return {
    timers,
    lastEdit: () => lastEdit,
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
