/** The ids and the storage key of `extension-scaffold/`, which are the defaults of `auditPanel`. */
export const SCAFFOLD_PANEL = {
  panelId: 'audit-panel',
  modeSelectId: 'audit-test-mode',
  pageSelectId: 'audit-page-select',
  runButtonId: 'audit-btn-run',
  abortButtonId: 'audit-btn-abort',
  logAreaId: 'audit-log',
  resultsId: 'audit-results-dash',
  trackerStorageKey: 'audit-tracker',
};
