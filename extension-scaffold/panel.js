// The floating panel. Built node by node, with no HTML strings or inline styles, so that no page policy blocks it.
auditKit.createPanel = (() => {
  const MODES = { page: 'Selected page', 'first-failure': 'Stop at the first failure', all: 'Every page in turn' };
  const FOLDED_KEY = 'audit-panel-folded';
  const MAX_LOG_LINES = 200;
  // An app that removes the panel as fast as it comes back would otherwise hang the tab.
  const MAX_MOUNTS = 1000;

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
      create('label', {}, 'Page', pageSelect),
      create('label', {}, 'Mode', modeSelect),
      create('div', { id: 'audit-buttons' }, runButton, abortButton),
      log,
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
      runButton.disabled = isRunning;
      abortButton.disabled = !isRunning;
    }

    /** `tone` is running, passed, failed or idle. */
    function showStatus(tone, text) {
      results.className = `audit-${tone}`;
      results.textContent = text;
    }

    function addLine(tone, text) {
      log.append(create('div', { className: `audit-${tone}` }, text));
      if (log.childElementCount > MAX_LOG_LINES) log.firstChild.remove();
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
    return { ...controls, mount: () => keepMounted(root), toggle, setRunning, showStatus, addLine, showError, clear };
  }

  function createPageSelect(routes) {
    const select = create('select', { id: 'audit-page-select' });
    const pages = Object.entries(routes);
    for (const [page, path] of pages) {
      const option = new Option(page === path ? path : `${page} · ${path}`, page);
      option.setAttribute('data-path', path);
      select.append(option);
    }
    select.selectedIndex = Math.max(0, indexOfCurrentPage(pages.map(([, path]) => path)));
    return select;
  }

  function indexOfCurrentPage(paths) {
    const { pathname, search, hash } = location;
    const spellings = [pathname + search + hash, pathname + search, pathname, pathname.replace(/\/$/, '')];
    const exact = spellings.map((spelling) => paths.indexOf(spelling)).find((index) => index >= 0);
    return exact ?? paths.findIndex((path) => path.includes('/:') && fitsPattern(pathname, path));
  }

  function fitsPattern(pathname, pattern) {
    const [actual, wanted] = [pathname, pattern].map((path) => path.split('/'));
    return actual.length === wanted.length && wanted.every((part, at) => part.startsWith(':') || part === actual[at]);
  }

  // The end of <body> is where hydration overlooks a stranger. Apps replace the body, so the panel has to return.
  function keepMounted(root) {
    let mounts = 0;
    const observer = new MutationObserver(mount);
    function mount() {
      for (const parent of [document, document.documentElement, document.body]) {
        if (parent) observer.observe(parent, { childList: true });
      }
      if (root.isConnected || !document.body || mounts++ >= MAX_MOUNTS) return;
      // A body restored from a snapshot brings a lifeless copy.
      for (const copy of document.querySelectorAll('audit-panel')) copy.remove();
      document.body.append(root);
    }
    mount();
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
      // The panel works without remembering how it was left.
      return undefined;
    }
  }

  return createPanel;
})();
