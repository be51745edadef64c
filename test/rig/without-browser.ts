// Preloaded into the CLI, this makes the direct driver check a route with a plain request. It finds a bad status, and each
// `console.error('…')` in the HTML. Stories about what happens between sweeps then start no browser.
// A comparison sees only each page's status.
import { statusFailures } from '../../src/checks/status.ts';
import { ProbeDriver } from '../../src/compare/looking/probe-driver.ts';
import { driverDefinition } from '../../src/drivers/drivers.ts';
import { fakeDriver } from './fake-driver.ts';

const openDriver = fakeDriver(async ({ job }, { config }) => {
  const response = await fetch(config.appUrl + job.subject.name, { keepalive: false });
  const logged = [...(await response.text()).matchAll(/console\.error\(['"](.*?)['"]\)/g)].map(([, text]) => {
    const key = `Console error: ${text}`;
    return { check: 'consoleErrors', kind: 'script', key, message: key };
  });
  const failures = response.ok ? logged : statusFailures(response.status, {}, config);
  const checks = { passCount: 1, failCount: failures.length, failures };
  return { outcome: { kind: 'checked', checks: { ...checks, httpStatus: response.status, incomplete: !response.ok } } };
});

driverDefinition({ driver: 'direct' }).open = (context) => openDriver(undefined, context);

ProbeDriver.prototype.run = async function ({ job }) {
  const { appUrl } = this.version.context.config;
  const url = appUrl + job.subject.name;
  const { status } = await fetch(url, { keepalive: false });
  const nothing = { asksToSignIn: false, faults: [], held: [], dialogs: [] };
  this.looks.get(job.id).seen = { capture: { appUrl, role: job.role, openedUrl: url, url, status, ...nothing } };
  return { outcome: { kind: 'checked', checks: { passCount: 1, failCount: 0, failures: [] } } };
};
