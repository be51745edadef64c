// Reads what tests.js defines. It loads first, so that it can catch the error if tests.js fails to load.
// All the scripts share one global scope with tests.js, so each adds to `auditKit` and declares nothing else.
globalThis.auditKit = {};

auditKit.readSuite = (() => {
  let loadError;
  const noteError = (event) => {
    loadError ??= event.lineno ? `${event.message} (line ${event.lineno})` : event.message;
  };
  addEventListener('error', noteError);

  /** Gives `{ routes, tests, customActions, basePath }`, or `{ error }` if tests.js cannot be used. */
  function readSuite() {
    removeEventListener('error', noteError);
    try {
      if (loadError) throw new Error(loadError.replace(/^Uncaught /, ''));
      const customActions = typeof CUSTOM_ACTIONS === 'undefined' ? {} : CUSTOM_ACTIONS;
      const basePath = typeof BASE_PATH === 'undefined' ? '' : BASE_PATH.replace(/\/$/, '');
      const suite = { routes: ROUTES, tests: PAGE_TESTS, customActions, basePath };
      validate(suite);
      return suite;
    } catch (error) {
      const hint = error instanceof ReferenceError ? '. Look for a syntax error, or a missing declaration' : '';
      return { error: `tests.js did not load: ${error.message}${hint}` };
    }
  }

  function validate({ routes, tests, customActions }) {
    for (const [name, table] of Object.entries({ ROUTES: routes, PAGE_TESTS: tests, CUSTOM_ACTIONS: customActions })) {
      if (!table || typeof table !== 'object' || Array.isArray(table)) throw new Error(`${name} must be an object`);
    }
    const pageOf = new Map();
    for (const [page, path] of Object.entries(routes)) {
      if (typeof path !== 'string' || !URL.canParse(path, location.origin))
        throw new Error(`ROUTES.${page} must be a path, such as '/orders'`);
      // The runner picks one page for a route, and the other's checks would never run.
      if (pageOf.has(path)) throw new Error(`ROUTES.${page} has the same path as ROUTES.${pageOf.get(path)}`);
      pageOf.set(path, page);
    }
    for (const [page, steps] of Object.entries(tests)) {
      if (!Array.isArray(steps)) throw new Error(`PAGE_TESTS.${page} must be a list of steps`);
      // A mistyped key would leave a page's checks unrun, and nothing would say so.
      if (!Object.hasOwn(routes, page)) throw new Error(`PAGE_TESTS.${page} has no path in ROUTES`);
    }
  }

  return readSuite;
})();
