// Copy this file to runner.config.ts, or let `claude-runner init` write one. docs/configuration.md has every key.
import type { SweepConfig } from 'claude-runner/src/types';

const config: SweepConfig = {
  // Only appUrl and routes (or a flow) are required. Times are milliseconds.
  appUrl: 'http://localhost:3000',
  appName: 'My app',
  // Where the app's package.json is. Its `dev` script is run when the app is down. Relative paths start here.
  projectDir: process.cwd(),

  // Sections of routes. Each section is swept as one account.
  routes: {
    public: ['/', '/pricing', { path: '/old-pricing', expectRedirect: '/pricing' }],
    admin: ['/admin', '/admin/users/1'],
  },

  // Tests in plain words, such as flows/create-order.flow.md: see docs/flows.md. claude records each once.
  // flows: { dir: 'flows', useClaude: true },

  // For claude-runner --fix: see docs/fix.md. A fix is committed only if these commands pass too.
  // fix: { verify: ['npm test'] },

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
    // Landing on one of these means signed out.
    authPaths: ['/login'],
    // Section -> the text on its card in the app's account picker.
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
