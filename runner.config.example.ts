// Copy this file to runner.config.ts, or let `claude-runner init` write one. docs/configuration.md has every key.
import type { SweepConfig } from 'claude-runner/src/types';

const config: SweepConfig = {
  // Only appUrl and routes (or a flow) are required. Times are milliseconds.
  appUrl: 'http://localhost:3000',
  appName: 'My app',
  // The folder with the app's package.json. The runner starts its `dev` script if the app is down. Relative paths in
  // this file start from here.
  projectDir: process.cwd(),

  // The pages to test, grouped into sections. Each section can sign in with its own account: see `auth`.
  routes: {
    public: ['/', '/pricing', { path: '/old-pricing', expectRedirect: '/pricing' }],
    admin: ['/admin', '/admin/users/1'],
  },

  // Flows are tests written in plain words, such as flows/create-order.flow.md. claude records each one once, and the
  // runner replays it. See docs/flows.md.

  // Commands that must pass before `claude-runner --fix` commits a fix. See docs/fix.md.

  // 'claude' works in your own Chrome, where the audit extension is installed.
  // 'direct' launches a Chrome of its own, with no model, and loads extensionDir into it.
  driver: 'claude',
  // extensionDir: './audit-extension',

  // The ids of the extension's panel. These are the defaults, and those of extension-scaffold/.
  auditPanel: {
    panelId: 'audit-panel',
    modeSelectId: 'audit-test-mode',
    pageSelectId: 'audit-page-select',
    runButtonId: 'audit-btn-run',
    abortButtonId: 'audit-btn-abort',
    logAreaId: 'audit-log',
    resultsId: 'audit-results-dash',
    trackerStorageKey: 'audit-tracker',
  },

  auth: {
    // A redirect to one of these paths means that the session has ended.
    authPaths: ['/login'],
    // For each section, the text to click in the app's account picker.
    accountMap: { admin: 'ADMIN' },
  },

  notifications: {
    enabled: false,
    to: '',
    smtp: { host: '', port: 587, secure: false, user: '', pass: process.env.SMTP_PASS, from: '' },
  },

  delayBetweenRoutes: 3000,
  delayAfterCrash: 5000,
  delayAuthRetry: 3000,
  maxAuthRetries: 10,
  maxConsecutiveCrashes: 5,
  // A route's checks may run for pollInterval × maxPolls.
  pollInterval: 5000,
  maxPolls: 40,
  heartbeatEveryNRoutes: 15,
};

export default config;
