// Talks to monitor.js. The two run in separate JavaScript worlds, and share only the page's events.
auditKit.monitor = (() => {
  const { waitFor, waitForSteady } = auditKit.waiting;
  /** A write is a request other than GET that the page sends to its own host after an input step, such as a Save. */
  const WRITE_TIMEOUT = 30_000;

  /** Gives the page's `errors` and its open `requests`, or undefined if monitor.js is not on this page. */
  function read() {
    let answer;
    const listen = ({ detail }) => {
      answer = JSON.parse(detail);
    };
    addEventListener('audit-monitor:answer', listen);
    dispatchEvent(new Event('audit-monitor:ask'));
    removeEventListener('audit-monitor:answer', listen);
    return answer;
  }

  /** Call it just before a step uses the page. The requests that follow count as that step's. */
  function noteInput() {
    dispatchEvent(new Event('audit-monitor:input'));
  }

  function openRequests(isIgnored = () => false) {
    return (read()?.requests ?? []).filter(({ name }) => !isIgnored(name));
  }

  /** Waits until each write is answered, or is older than `writeTimeout`. Gives the names of those with no answer. */
  async function waitForWrites({ writeTimeout = WRITE_TIMEOUT, isIgnored, signal }) {
    const writes = () => openRequests(isIgnored).filter(({ isWrite }) => isWrite);
    await waitFor(() => writes().every(({ age }) => age >= writeTimeout), writeTimeout, signal);
    return writes().map(({ name }) => name);
  }

  /**
   * Waits until the page's requests are answered, and a moment more for its reaction. A request that the page repeats,
   * or that is older than `timeout`, may be a poll, and is not waited for. Gives the names of the unanswered writes.
   */
  async function waitForRequests(options) {
    const { timeout, isIgnored, signal } = options;
    const isQuiet = () => openRequests(isIgnored).every(({ isRepeat, age }) => isRepeat || age >= timeout);
    await waitForSteady(isQuiet, timeout, signal);
    if (!openRequests(isIgnored).some(({ isWrite }) => isWrite)) return [];
    const unanswered = await waitForWrites(options);
    await waitForSteady(isQuiet, timeout, signal);
    return unanswered;
  }

  return { read, noteInput, waitForWrites, waitForRequests };
})();
