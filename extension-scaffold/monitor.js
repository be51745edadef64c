// Runs among the page's own scripts, and before them. Only there can the page's errors and requests be seen.
(() => {
  const MAX_ERRORS = 100;
  /** Keyed by promise for a rejection, which the page may still handle. */
  const errors = new Map();
  let pending;

  function noteError(key, thrown, fallback) {
    if (errors.size < MAX_ERRORS) errors.set(key, `Uncaught ${describe(thrown) ?? fallback}`.replace(/\s+/g, ' '));
  }

  function describe(thrown) {
    if (thrown === null || thrown === undefined) return undefined;
    if (thrown instanceof Error || typeof thrown !== 'object') return String(thrown);
    const { message, code, status } = thrown;
    if (typeof message === 'string') return [code ?? status, message].filter(Boolean).join(': ');
    try {
      return JSON.stringify(thrown);
    } catch {
      return 'Object';
    }
  }

  // The page's fetch and XMLHttpRequest are left alone until a step first uses the page.
  function watchRequests() {
    const isWatching = pending !== undefined;
    // What was already out, such as a long poll, is not the step's doing.
    pending = new Set();
    if (isWatching) return;
    const { fetch } = window;
    const { send } = XMLHttpRequest.prototype;

    window.fetch = (...request) => {
      pending.add(request);
      return fetch(...request).finally(() => pending.delete(request));
    };
    XMLHttpRequest.prototype.send = function (body) {
      pending.add(this);
      this.addEventListener('loadend', () => pending.delete(this), { once: true });
      return send.call(this, body);
    };
  }

  addEventListener('error', ({ error, message = '', filename = '' }) => {
    // Neither is the page's fault: Chrome's notice of a delayed resize callback, and another extension's error.
    if (message.startsWith('ResizeObserver loop') || filename.startsWith('chrome-extension:')) return;
    noteError(message, error, message.replace(/^Uncaught /, ''));
  });
  addEventListener('unhandledrejection', (event) => {
    noteError(event.promise, event.reason, String(event.reason));
    // The page's own listeners come after this one, and may say that the rejection is expected.
    setTimeout(() => event.defaultPrevented && errors.delete(event.promise));
  });
  addEventListener('rejectionhandled', ({ promise }) => errors.delete(promise));
  addEventListener('audit-monitor:watch-requests', watchRequests);
  addEventListener('audit-monitor:ask', () => {
    const detail = JSON.stringify({ errors: [...errors.values()], pendingRequests: pending?.size ?? 0 });
    dispatchEvent(new CustomEvent('audit-monitor:answer', { detail }));
  });
})();
