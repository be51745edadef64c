// The results in localStorage, where the runner reads them: { "<page key>": record }.
auditKit.tracker = (() => {
  const KEY = 'audit-tracker';
  // The whole tracker is parsed and written on every run, and counts against the app's storage quota.
  const MAX_RECORDS = 30;
  const MAX_ERRORS = 50;
  const MAX_ERROR_LENGTH = 500;

  /** Throws if the storage is full or blocked. */
  function store({ page, passCount, errors, failedSteps, attempt }, complete) {
    const failures = {
      failCount: errors.length,
      errors: shorten(errors),
      failedSteps: failedSteps.slice(0, MAX_ERRORS),
    };
    const record = { passCount, ...failures, attempt, complete, at: Date.now() };
    // Read again each time: the runner removes records, and other tabs add theirs.
    const others = readRecords()
      .filter(([key]) => key !== page)
      .sort(([, first], [, second]) => second.at - first.at)
      .slice(0, MAX_RECORDS - 1);
    localStorage.setItem(KEY, JSON.stringify(Object.fromEntries([[page, record], ...others])));
  }

  /** For the pages of a run that begins. If the run skips one, its earlier result must not stand for this run's. */
  function forget(pages) {
    const records = readRecords();
    const others = records.filter(([page]) => !pages.includes(page));
    if (others.length < records.length) localStorage.setItem(KEY, JSON.stringify(Object.fromEntries(others)));
  }

  function readRecords() {
    try {
      return Object.entries(JSON.parse(localStorage.getItem(KEY)) ?? {}).filter(([, record]) => record?.at > 0);
    } catch {
      return [];
    }
  }

  function shorten(errors) {
    const kept = errors
      .slice(0, MAX_ERRORS)
      .map((error) => (error.length > MAX_ERROR_LENGTH ? `${error.slice(0, MAX_ERROR_LENGTH)}…` : error));
    return errors.length > MAX_ERRORS ? [...kept, `… and ${errors.length - MAX_ERRORS} more`] : kept;
  }

  return { store, forget };
})();
