// Talks to monitor.js. The two run in separate JavaScript worlds, and share only the page's events.
auditKit.monitor = {
  /** Gives `{ errors, pendingRequests }`, or undefined if monitor.js is not on this page. */
  read() {
    let answer;
    const listen = ({ detail }) => {
      answer = JSON.parse(detail);
    };
    addEventListener('audit-monitor:answer', listen);
    dispatchEvent(new Event('audit-monitor:ask'));
    removeEventListener('audit-monitor:answer', listen);
    return answer;
  },

  /** From now on, the page's requests count as pending. */
  watchRequests() {
    dispatchEvent(new Event('audit-monitor:watch-requests'));
  },

  /** Resolves a moment after the requests since `watchRequests` have been answered, or after `timeout`. */
  async waitForRequests(timeout, signal) {
    await auditKit.waiting.waitForSteady(() => !auditKit.monitor.read()?.pendingRequests, timeout, signal);
  },
};
