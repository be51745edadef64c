// Opens one of the suite's pages for a run.
auditKit.opening = (() => {
  /**
   * Why the panel could not run at `url`, if it could not. This is asked before the page is opened: Chrome's error
   * pages, files and other sites have no panel, so the run would be lost there.
   */
  async function findObstacle(url, timeout, signal) {
    const deadline = AbortSignal.timeout(timeout);
    try {
      const options = { mode: 'same-origin', headers: { accept: 'text/html,*/*' } };
      const response = await fetch(url, { ...options, signal: AbortSignal.any([signal, deadline]) });
      const { ok, status, headers, body } = response;
      const { done: isEmpty } = await readStart(body);
      if (isEmpty && (!ok || !body)) return `it answers ${status}, with no page`;
      const isFile = headers.get('content-disposition')?.startsWith('attachment');
      return isFile || !/html|^text\/plain|json|^$/.test(headers.get('content-type') ?? '')
        ? 'it is a file'
        : undefined;
    } catch {
      return deadline.aborted ? `no answer in ${timeout} ms` : 'it cannot be reached, or it leads to another site';
    }
  }

  async function readStart(body) {
    const reader = body?.getReader();
    const start = (await reader?.read()) ?? { done: true };
    await reader?.cancel();
    return start;
  }

  /** Never resolves if the page loads. Resolves with false if it times out, and with true if a router kept this document. */
  async function load(url, handoff, timeout, signal) {
    location.assign(url);
    if (!(await handoff.stays(timeout, signal))) return false;
    // After a change of hash, the previous view is still shown, and there is no sign of when the new one is ready.
    location.reload();
    return handoff.stays(timeout, signal);
  }

  return { findObstacle, load };
})();
