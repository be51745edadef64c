// Mounts the panel, and runs a page's steps when Run is pressed.
(() => {
  // An XML or SVG document has no place for a panel.
  if (!document.body) return;

  const { Handoff, createPanel, readSuite, runStep, storeRecord } = auditKit;
  const LOAD_TIMEOUT = 30_000;
  const RESUME_TIMEOUT = 5000;

  const suite = readSuite();
  // A broken tests.js still offers this page, and fails it: with no option it would look like a page without checks.
  const here = location.pathname + location.search + location.hash;
  const panel = createPanel(suite.routes ?? { [here]: here });
  /** The run in progress: `{ run, stop, handoff }`. `run` is plain data, so that it can cross to the next document. */
  let active;

  panel.runButton.addEventListener('click', start);
  panel.abortButton.addEventListener('click', () => active && finish(false));
  chrome.runtime.onMessage.addListener((message) => {
    if (message === 'toggle-panel') panel.toggle();
  });
  // The back-forward cache can bring this document back, long after its run went on elsewhere.
  addEventListener('pagehide', release);
  addEventListener('pageshow', (event) => event.persisted && resume());
  if (suite.error) panel.showError(suite.error);
  resume();
  panel.mount();

  function start() {
    const mode = panel.modeSelect.value;
    const { attempt } = panel.root.dataset;
    const queue = mode === 'all' && !suite.error ? visitablePages() : [];
    const progress = { page: panel.pageSelect.value, next: 0, passCount: 0, errors: [] };
    panel.clear();
    begin({ ...progress, mode, attempt, queue, passed: 0, failed: 0, lines: [] });
    if (queue.length > 0) runPages(active, visitNextPage(active));
    else runPages(active);
  }

  function resume() {
    const run = Handoff.take();
    panel.setRunning(false);
    if (!run) return;
    if (run.attempt !== undefined) panel.root.dataset.attempt = run.attempt;
    panel.modeSelect.value = run.mode;
    panel.pageSelect.value = run.page;
    panel.clear();
    for (const line of run.lines) panel.addLine(...line);
    begin(run);
    active.handoff = new Handoff(run);
    runPages(active, pageLoaded());
  }

  function begin(run) {
    active = { run, stop: new AbortController() };
    panel.setRunning(true);
    panel.showStatus('running', 'Running');
  }

  async function runPages(current, ready) {
    const { run, stop } = current;
    if (ready) await ready;
    while (!stop.signal.aborted) {
      const isComplete = await runSteps(current);
      if (stop.signal.aborted) return;
      if (run.queue.length === 0) return finish(isComplete);
      if (store(run, isComplete)) await visitNextPage(current);
    }
  }

  /** Resolves with whether every step ran. */
  async function runSteps(current) {
    const { run, stop } = current;
    if (suite.error) return giveUp(run, suite.error);
    const steps = Object.hasOwn(suite.tests, run.page) ? suite.tests[run.page] : [];

    while (run.next < steps.length) {
      const step = steps[run.next];
      if (run.hasClicked) {
        // It clicked in the previous document and never answered. To run it again would click twice.
        count(run, step, `${step.name ?? step.action} was cut short by a new page. End the action with its click`);
        if (run.mode === 'first-failure') return false;
        continue;
      }
      const click = (element) => {
        run.hasClicked = true;
        if (stop.signal.aborted || !store(run, false)) return;
        current.handoff ??= new Handoff(run);
        element.click();
      };
      const error = await runStep(step, { customActions: suite.customActions, click, signal: stop.signal });
      if (stop.signal.aborted) return false;

      const { hasClicked } = run;
      // A step that the page left under has judged the wrong document: it runs again.
      if (hasClicked || !current.handoff?.isLeaving) {
        count(run, step, error);
        current.handoff?.save();
      }
      if (run.next === steps.length) break;
      if (run.mode === 'first-failure' && run.errors.length > 0) return false;
      if ((hasClicked || current.handoff?.isLeaving) && !(await isStaying(current, step))) return false;
    }
    return true;
  }

  async function isStaying({ run, stop, handoff }, { download, loadTimeout = LOAD_TIMEOUT }) {
    // To the page, a download looks like a navigation that never ends.
    const stays = await handoff.stays(download ? 0 : loadTimeout, stop.signal);
    if (stop.signal.aborted) return false;
    handoff.stay();
    if (stays || download) return true;
    return giveUp(
      run,
      `The next page did not load in ${loadTimeout} ms. If the click saves a file, set download: true`,
    );
  }

  function visitNextPage(current) {
    const { run } = current;
    Object.assign(run, { page: run.queue.shift(), next: 0, passCount: 0, errors: [] });
    panel.pageSelect.value = run.page;
    log(run, 'heading', suite.routes[run.page]);
    current.handoff ??= new Handoff(run);
    location.assign(suite.routes[run.page]);
    return isStaying(current, {});
  }

  function visitablePages() {
    const isPattern = (path) => /\/[:[*]/.test(path);
    return Object.keys(suite.tests).filter((page) => !isPattern(suite.routes[page]));
  }

  function count(run, step, error) {
    run.next++;
    run.hasClicked = false;
    if (error) return fail(run, error);
    run.passCount++;
    run.passed++;
    log(run, 'passed', step.name ?? `${step.action} ${step.text ?? step.selector ?? ''}`);
  }

  function fail(run, error) {
    run.errors.push(error);
    run.failed++;
    log(run, 'failed', error);
  }

  function giveUp(run, error) {
    fail(run, error);
    return false;
  }

  function log(run, tone, text) {
    run.lines = [...run.lines.slice(-199), [tone, text]];
    panel.addLine(tone, text);
  }

  // The record and the enabled button come in one task, so whoever sees the button finds the record.
  function finish(isComplete) {
    const { run } = active;
    if (!store(run, isComplete)) return;
    const counts = `${run.passed} passed · ${run.failed} failed`;
    if (run.failed > 0) panel.showStatus('failed', counts);
    else if (!isComplete) panel.showStatus('idle', `Aborted · ${run.passed} passed`);
    else if (run.passed === 0) panel.showStatus('idle', 'No checks');
    else panel.showStatus('passed', counts);
    end();
  }

  /** Ends the run, and gives false, if the record cannot be stored. */
  function store(run, isComplete) {
    try {
      storeRecord(run, isComplete);
      return true;
    } catch (error) {
      const state = error.name === 'QuotaExceededError' ? 'full' : 'blocked';
      panel.showError(`The result could not be stored: this site's localStorage is ${state}.`);
      end();
      return false;
    }
  }

  function end() {
    active.handoff?.stay();
    release();
    panel.setRunning(false);
  }

  function release() {
    active?.handoff?.release();
    active?.stop.abort();
    active = undefined;
  }

  // Before `load`, a button may be there without its handler.
  function pageLoaded() {
    if (document.readyState === 'complete') return undefined;
    return new Promise((resolve) => {
      addEventListener('load', resolve, { once: true });
      setTimeout(resolve, RESUME_TIMEOUT);
    });
  }
})();
