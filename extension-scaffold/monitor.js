// Runs among the page's own scripts, and before them. Only there can the page's errors and requests be seen.
(() => {
  const MAX_ERRORS = 100;
  /** Keyed by promise for a rejection, which the page may still handle. */
  const errors = new Map();
  let pendingWrites;

  function noteError(key, thrown, fallback) {
    if (errors.size < MAX_ERRORS) errors.set(key, `Uncaught ${describe(thrown) ?? fallback}`.replace(/\s+/g, ' '));
  }

  function describe(thrown) {
    if (thrown === null || thrown === undefined) return undefined;
    if (thrown instanceof Error || typeof thrown !== 'object') return String(thrown);
    return typeof thrown.message === 'string' ? thrown.message : 'Object';
  }

  // The page's fetch and XMLHttpRequest are left alone until a run has to wait for its writes.
  function watchWrites() {
    if (pendingWrites !== undefined) return;
    pendingWrites = 0;
    const isWrite = (method = 'GET') => !/^(GET|HEAD|OPTIONS)$/i.test(method);
    const end = () => pendingWrites--;
    const { fetch } = window;
    const { open, send } = XMLHttpRequest.prototype;
    const methods = new WeakMap();

    window.fetch = (resource, options) => {
      if (!isWrite(options?.method ?? resource?.method)) return fetch(resource, options);
      pendingWrites++;
      return fetch(resource, options).finally(end);
    };
    XMLHttpRequest.prototype.open = function (method, ...rest) {
      methods.set(this, method);
      return open.call(this, method, ...rest);
    };
    XMLHttpRequest.prototype.send = function (body) {
      if (isWrite(methods.get(this))) {
        pendingWrites++;
        this.addEventListener('loadend', end, { once: true });
      }
      return send.call(this, body);
    };
  }

  addEventListener('error', ({ error, message = '', filename = '' }) => {
    // Neither is the page's fault: Chrome's notice of a delayed resize callback, and another extension's error.
    if (message.startsWith('ResizeObserver loop') || filename.startsWith('chrome-extension:')) return;
    noteError(message, error, message.replace(/^Uncaught /, ''));
  });
  addEventListener('unhandledrejection', ({ promise, reason }) => noteError(promise, reason, String(reason)));
  addEventListener('rejectionhandled', ({ promise }) => errors.delete(promise));
  addEventListener('audit-monitor:watch-writes', watchWrites);
  addEventListener('audit-monitor:ask', () => {
    const detail = JSON.stringify({ errors: [...errors.values()], pendingWrites });
    dispatchEvent(new CustomEvent('audit-monitor:answer', { detail }));
  });
})();
