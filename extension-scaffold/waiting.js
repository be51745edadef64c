// Waiting that also works in a hidden tab, which gets no animation frames and slows a chain of timers to one a minute.
auditKit.waiting = (() => {
  const ANY_CHANGE = { subtree: true, childList: true, attributes: true, characterData: true };
  // Polling finds what a MutationObserver misses: shadow trees, animations and a field's value.
  const POLL_INTERVAL = 50;
  const STEADY_TIME = 300;

  /** Resolves with true once `probe` gives something truthy, or with false at the timeout or on abort. */
  async function waitFor(probe, timeout, signal) {
    if (signal.aborted) return false;
    if (holds(probe)) return true;

    const { promise, resolve, reject } = Promise.withResolvers();
    const check = (isLast) => {
      try {
        if (holds(probe)) resolve(true);
        else if (isLast) resolve(false);
      } catch (error) {
        reject(error);
      }
    };
    const checkAgain = () => check(false);
    const giveUp = () => resolve(false);
    const timer = setTimeout(() => check(true), timeout);
    const poller = setInterval(checkAgain, POLL_INTERVAL);
    const observer = new MutationObserver(checkAgain);
    observer.observe(document, ANY_CHANGE);
    signal.addEventListener('abort', giveUp);
    addEventListener('audit-monitor:request-ended', checkAgain);

    return promise.finally(() => {
      clearTimeout(timer);
      clearInterval(poller);
      observer.disconnect();
      signal.removeEventListener('abort', giveUp);
      removeEventListener('audit-monitor:request-ended', checkAgain);
    });
  }

  /** As `waitFor`, but `probe` also has to stay true for a moment: while a page is still drawing, everything is absent. */
  async function waitForSteady(probe, timeout, signal) {
    const deadline = performance.now() + timeout;
    do {
      if (!(await waitFor(probe, deadline - performance.now(), signal))) return false;
      if (!(await waitFor(() => !probe(), STEADY_TIME, signal))) return true;
    } while (performance.now() < deadline);
    return false;
  }

  /** Resolves once the page has loaded and its text has stopped changing, or after `timeout`. */
  async function waitForPage(timeout, signal) {
    // Before `load`, a button may be there without its handler.
    await waitFor(() => document.readyState === 'complete', timeout, signal);
    let lastText = document.body?.textContent;
    const isUnchanged = () => {
      const textBefore = lastText;
      lastText = document.body?.textContent;
      return lastText === textBefore;
    };
    await waitForSteady(isUnchanged, 1000, signal);
  }

  function holds(probe) {
    const value = probe();
    // A promise is truthy whatever it resolves to.
    if (value instanceof Promise) throw new TypeError('the function given to waitFor must not be async');
    return Boolean(value);
  }

  return { waitFor, waitForSteady, waitForPage };
})();
