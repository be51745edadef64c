import { expect, test } from 'bun:test';
import { account, devServerApp, serveGuardedApp } from '../rig/app.ts';
import { audits, loggedOut } from '../rig/claude/puppet.ts';
import { scaffoldWith } from '../rig/extensions.ts';
import { startMailbox } from '../rig/mail.ts';
import { Project } from '../rig/project.ts';
import { puppetProject } from '../rig/puppet-project.ts';

// The machine that runs the tests may well be on its battery.
const faultsIn = ({ stdout }) => stdout.split('\n').filter((line) => line.startsWith('✗') && !line.includes('Power'));

test('it starts the dev server, runs the panel, names routes without checks and sends a mail', async () => {
  await using mailbox = await startMailbox();
  await using project = new Project();
  const extensionDir = scaffoldWith(project.path('extension'), {
    routes: { a: '/a' },
    tests: { a: [{ action: 'verifyText', text: 'Hello' }] },
  });
  project.configure({
    driver: 'direct',
    extensionDir,
    ...(await devServerApp()),
    notifications: mailbox.notifications,
    routes: { main: ['/a', '/b'] },
  });

  const result = await project.run('doctor');
  expect(result.stdout).toMatch(/Dev server .* started it.*\/a ran 7 checks.*no checks for \/b\..*Estimate/s);
  expect([faultsIn(result), result.code]).toEqual([[], Number(result.stdout.includes('✗'))]);
  expect([mailbox.subjects(), project.has('.runner')]).toEqual([[expect.stringContaining('a test of')], false]);
});

test('a role that cannot sign in, and a missing panel, are faults with remedies', async () => {
  await using app = serveGuardedApp({
    '/a': '<h1>Shop</h1><script>console.error("A failure hides no missing panel")</script>',
  });
  await using project = new Project();
  const logins = { admin: account('ada'), viewer: { username: 'vic', password: 'outdated' } };
  const extensionDir = scaffoldWith(project.path('extension'), { routes: { a: '/a' } });
  project.configure({
    driver: 'direct',
    appUrl: app.url,
    settle: 50,
    extensionDir,
    auditPanel: { panelId: 'other' },
    auth: { logins },
    routes: { admin: ['/a'], viewer: ['/v'] },
  });

  const result = await project.run('doctor');
  expect(result.code).toBe(1);
  expect(faultsIn(result)).toEqual([
    expect.stringMatching(/As ada .*no-panel.*auditPanel's ids/),
    expect.stringMatching(/As vic .*check auth.logins.viewer/),
  ]);
});

test("it estimates claude's cost, and leaves an unfinished sweep alone", async () => {
  await using project = await puppetProject({ budget: { maxCostUsd: 0.01 }, routes: { main: ['/a', '/b', '/c'] } });
  await project.run();
  const before = project.read('.runner/events.jsonl');
  expect((await project.run('doctor')).stdout).toMatch(/\$0.06 .* past budget.maxCostUsd/);
  expect(project.read('.runner/events.jsonl')).toBe(before);
});

test('a claude that is logged out, and a profile picker, are faults', async () => {
  await using project = await puppetProject(
    { routes: { main: ['/a'] }, chrome: { restart: true, userDataDir: 'profile' } },
    audits,
    { authStatus: loggedOut },
  );
  project.write('profile/Local State', JSON.stringify({ profile: { info_cache: { Default: {}, 'Profile 1': {} } } }));
  const result = await project.run('doctor');
  expect(faultsIn(result)).toEqual([
    expect.stringMatching(/logged out.*\/login/),
    expect.stringMatching(/profile picker.*Default, Profile 1/),
  ]);
  expect([result.code, project.tried]).toEqual([1, []]);
});
