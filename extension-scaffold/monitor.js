// Records the page's errors and requests. It runs in the page's own JavaScript world, before the page's scripts.
(() => {
  const MAX_ERRORS = 100;
  const MAX_REMEMBERED = 1000;
  /** A rejection is keyed by its promise, so that it can be removed if the page handles it later. */
  const errors = new Map();
  const pending = new Set();
  const sentSinceInput = new Set();
  /** The requests that were open at the first input step, which the page may send again by itself. Unset before then. */
  let longPolls;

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

  /** Begins to track a request. Gives a function to call with its HTTP status, which is 0 if it failed with no answer. */
  function track(verb, address, body) {
    const url = URL.canParse(address, document.baseURI) ? new URL(address, document.baseURI) : location;
    const method = String(verb).toUpperCase();
    const name = `${method} ${url.pathname}`;
    const identity = `${method} ${url.href} ${typeof body === 'string' ? body.slice(0, 1000) : ''}`;
    const isOfStep = url.hostname === location.hostname && longPolls?.has(name) === false;
    const isWrite = isOfStep && method !== 'GET' && method !== 'HEAD';
    const request = { name, isWrite, isRepeat: sentSinceInput.has(identity), startedAt: performance.now() };
    if (sentSinceInput.size < MAX_REMEMBERED) sentSinceInput.add(identity);
    pending.add(request);

    return (status) => {
      pending.delete(request);
      // Other statuses can be the right answer, as to a form that a step has left empty.
      const hasFailed = status === 0 || status >= 500 || (isWrite && [401, 403, 404, 405].includes(status));
      const message = `Request failed: ${name} ${status ? `answered ${status}` : 'got no answer'}`;
      if (isOfStep && hasFailed && errors.size < MAX_ERRORS) errors.set(message, message);
      dispatchEvent(new Event('audit-monitor:request-ended'));
    };
  }

  function trackFetch() {
    const { fetch } = window;
    window.fetch = async (...given) => {
      const [resource, options] = given;
      const end = track(options?.method ?? resource?.method ?? 'GET', resource?.url ?? resource, options?.body);
      try {
        const response = await fetch(...given);
        end(response.type.startsWith('opaque') ? undefined : response.status);
        return response;
      } catch (error) {
        end((options?.signal ?? resource?.signal)?.aborted ? undefined : 0);
        throw error;
      }
    };
  }

  function trackXmlHttpRequests() {
    const { open, send } = XMLHttpRequest.prototype;
    const opened = new WeakMap();
    XMLHttpRequest.prototype.open = function (...given) {
      opened.set(this, given);
      return open.apply(this, given);
    };
    XMLHttpRequest.prototype.send = function (body) {
      const [method, address] = opened.get(this) ?? [];
      const end = track(method, address, body);
      const listening = new AbortController();
      for (const type of ['load', 'error', 'timeout', 'abort']) {
        const onEnd = () => {
          listening.abort();
          end(type === 'abort' ? undefined : this.status);
        };
        this.addEventListener(type, onEnd, { signal: listening.signal });
      }
      return send.call(this, body);
    };
  }

  function noteInput() {
    longPolls ??= new Set([...pending].map(({ name }) => name));
    sentSinceInput.clear();
  }

  trackFetch();
  trackXmlHttpRequests();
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
  addEventListener('audit-monitor:input', noteInput);
  addEventListener('audit-monitor:ask', () => {
    const requests = [...pending].map((request) => ({ ...request, age: performance.now() - request.startedAt }));
    const detail = JSON.stringify({ errors: [...errors.values()], requests });
    dispatchEvent(new CustomEvent('audit-monitor:answer', { detail }));
  });
})();
