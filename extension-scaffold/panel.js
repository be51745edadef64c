// The floating panel. Built node by node, with no HTML strings or inline styles, so that no content security policy blocks it.
auditKit.createPanel = (() => {
  const MODES = { page: 'Selected page', 'first-failure': 'Stop at the first failure', all: 'Every page in turn' };
  const FOLDED_KEY = 'audit-panel-folded';

  function createPanel(routes) {
    const modeSelect = create('select', { id: 'audit-test-mode' });
    modeSelect.append(...Object.entries(MODES).map(([mode, label]) => new Option(label, mode)));
    const pageSelect = createPageSelect(routes);
    const runButton = create('button', { id: 'audit-btn-run', type: 'button' }, 'Run');
    const abortButton = create('button', { id: 'audit-btn-abort', type: 'button', disabled: true }, 'Abort');
    const results = create('span', { id: 'audit-results-dash', role: 'status' }, 'Ready');
    const log = create('div', { id: 'audit-log', role: 'log' });
    const header = create('button', { id: 'audit-header', type: 'button' }, 'Audit', results);
    const body = create(
      'div',
      { id: 'audit-body' },
      // The panel grows upwards, so with the log above them the buttons never move from under the pointer.
      log,
      create('label', {}, 'Page', pageSelect),
      create('label', {}, 'Mode', modeSelect),
      create('div', { id: 'audit-buttons' }, runButton, abortButton),
    );
    const root = create('audit-panel', { id: 'audit-panel', role: 'region', ariaLabel: 'Audit panel' }, header, body);

    function fold(isFolded) {
      body.hidden = isFolded;
      header.ariaExpanded = String(!isFolded);
    }

    function toggle() {
      fold(!body.hidden);
      withSession((storage) => storage.setItem(FOLDED_KEY, body.hidden));
    }

    function setRunning(isRunning) {
      for (const control of [pageSelect, modeSelect, runButton]) control.disabled = isRunning;
      abortButton.disabled = !isRunning;
    }

    function showRunning({ page, mode, attempt }) {
      if (attempt !== undefined) root.dataset.attempt = attempt;
      modeSelect.value = mode;
      select(page);
      setRunning(true);
      showStatus('running', 'Running');
    }

    function showStopped() {
      setRunning(false);
      const firstProblem = log.querySelector('.audit-failed, .audit-partial');
      if (firstProblem) log.scrollTop = firstProblem.offsetTop - log.offsetTop - log.clientHeight / 2;
    }

    /** If `page` is undefined, the list is left blank. */
    function select(page) {
      pageSelect.selectedIndex = Object.keys(routes).indexOf(page);
    }

    /** `tone` is running, passed, failed, partial or idle. */
    function showStatus(tone, text) {
      results.className = `audit-${tone}`;
      results.textContent = text;
    }

    function addLine(tone, text) {
      log.append(create('div', { className: `audit-${tone}` }, text));
      log.scrollTop = log.scrollHeight;
    }

    function removeLine(index) {
      log.children[index].remove();
    }

    function showError(message) {
      root.dataset.error = message;
      showStatus('failed', 'Error');
      addLine('failed', message);
    }

    function clear() {
      delete root.dataset.error;
      log.replaceChildren();
    }

    fold(withSession((storage) => storage.getItem(FOLDED_KEY)) === 'true');
    header.addEventListener('click', toggle);
    // To the app, a click on the panel would be a click outside its open menu.
    root.addEventListener('click', (event) => event.stopPropagation());

    const controls = { root, modeSelect, pageSelect, runButton, abortButton };
    return { ...controls, toggle, select, showRunning, showStopped, showStatus, showError, addLine, removeLine, clear };
  }

  function createPageSelect(routes) {
    const select = create('select', { id: 'audit-page-select' });
    for (const [page, path] of Object.entries(routes)) {
      const option = new Option(page === path ? path : `${page} · ${path}`, page);
      option.setAttribute('data-path', path);
      select.append(option);
    }
    return select;
  }

  function create(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  }

  function withSession(use) {
    try {
      return use(sessionStorage);
    } catch {
      // If storage is blocked, the panel only forgets whether it was folded.
      return undefined;
    }
  }

  return createPanel;
})();
