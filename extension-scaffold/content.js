// Mounts the panel, selects the page that fits the address, and starts a run when Run is pressed.
(() => {
  // An XML or SVG document has no place for a panel.
  if (!document.body) return;

  const { Run, createPanel, createRoutes, keepMounted, readSuite } = auditKit;
  const suite = readSuite();
  // If tests.js is broken, the list still offers this page, so that it fails. Otherwise it would seem to have no checks.
  const here = location.pathname + location.search + location.hash;
  suite.routes ??= { [here]: here };
  const routes = createRoutes(suite.routes, suite.basePath);
  const panel = createPanel(suite.routes);
  const context = { suite, routes, panel, onEnd: showResults };
  /** The run in progress, or the one whose results the panel shows. */
  let run;
  let view = routes.viewHere();

  panel.runButton.addEventListener('click', start);
  panel.abortButton.addEventListener('click', () => run?.cutShort('Aborted', 'the run was aborted'));
  panel.pageSelect.addEventListener('change', clearResults);
  chrome.runtime.onMessage.addListener((message) => {
    if (message === 'toggle-panel') panel.toggle();
  });
  for (const type of ['pointerdown', 'keydown']) addEventListener(type, noteTouch, true);
  navigation.addEventListener('navigate', (event) => run?.noteNavigation(event));
  navigation.addEventListener('currententrychange', followAddress);
  addEventListener('pagehide', () => run?.noteUnload());
  // The back-forward cache can bring this document back, long after its run went on elsewhere.
  addEventListener('pageshow', (event) => event.persisted && resume());
  resume();
  keepMounted(panel.root);

  function start() {
    const { dataset } = panel.root;
    const isPageConfirmed = 'arrived' in dataset;
    delete dataset.arrived;
    const mode = suite.error ? 'page' : panel.modeSelect.value;
    const selected = [...panel.pageSelect.selectedOptions].map(({ value }) => value);
    const pages = mode === 'all' ? [...new Set([suite.tests, suite.routes].flatMap(Object.keys))] : selected;
    if (pages.length === 0) return clearResults();
    run?.dispose();
    run = Run.start(context, { mode, attempt: dataset.attempt, pages, isPageConfirmed });
    run.proceed();
  }

  function resume() {
    panel.select(routes.pageHere());
    clearResults();
    run = Run.resume(context);
    run?.proceed();
  }

  function noteTouch({ isTrusted, target }) {
    if (isTrusted && !panel.root.contains(target)) run?.noteTouch();
  }

  function followAddress() {
    if (view === routes.viewHere()) return;
    view = routes.viewHere();
    if (run && !run.isOver) return run.noteAddressChange();
    if (run?.isFollowingLastStep) return run.reviseResult();
    panel.select(routes.pageHere());
    clearResults();
  }

  // This runs in the task that stores the record, so the runner finds the record as soon as Run is enabled.
  function showResults() {
    panel.showStopped();
    panel.select(routes.pageHere());
    run.showTotal();
  }

  function clearResults() {
    run?.dispose();
    run = undefined;
    panel.clear();
    panel.showStopped();
    if (suite.error) panel.showError(suite.error);
    else panel.showStatus('idle', panel.pageSelect.selectedIndex < 0 ? 'No checks for this address' : 'Ready');
  }
})();
