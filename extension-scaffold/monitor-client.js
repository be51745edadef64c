// Talks to monitor.js. The two run in separate JavaScript worlds, and share only the page's events.
auditKit.monitor = {
  /** Gives `{ errors, pendingWrites }`, or undefined if monitor.js is not on this page. */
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

  watchWrites() {
    dispatchEvent(new Event('audit-monitor:watch-writes'));
  },
};
