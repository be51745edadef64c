import { expect, test } from 'bun:test';
import { resolveConfig } from '../../src/config/resolve.ts';
import { surveyFlows } from '../../src/doctor/flow-checks.ts';
import { FlowStore } from '../../src/state/flow-store.ts';
import { stateFolder } from '../../src/state/folder.ts';
import { account, devServerApp, serveApp, serveGuardedApp } from '../rig/app.ts';
import { audits, loggedOut } from '../rig/claude/puppet.ts';
import { scaffoldWith } from '../rig/extensions.ts';
import { inProcess } from '../rig/in-process.ts';
import { startMailbox } from '../rig/mail.ts';
import { Project } from '../rig/project.ts';
import { puppetProject } from '../rig/puppet-project.ts';

// The machine that runs the tests may well be on its battery.
const faultsIn = ({ stdout }) => stdout.split('\n').filter((line) => line.startsWith('✗') && !line.includes('Power'));

test.concurrent('it starts the dev server, runs the panel, names routes without checks and sends a mail', async () => {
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
  expect(result.stdout).toMatch(/Dev server .* started the app.*\/a ran 7 checks.*no checks for \/b\..*Estimate/s);
  expect([faultsIn(result), result.code]).toEqual([[], Number(result.stdout.includes('✗'))]);
  expect([mailbox.subjects(), project.has('.runner')]).toEqual([[expect.stringContaining('a test of')], false]);
});

test('a role that cannot sign in, and a missing panel, are faults with remedies', async () => {
  await using app = serveGuardedApp({
    '/a': '<h1>Shop</h1><script>console.error("A failure hides no missing panel")</script>',
  });
  await using project = inProcess(new Project());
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
    expect.stringMatching(/As ada .*no-panel.*ids under auditPanel/),
    expect.stringMatching(/As vic .*check auth.logins.viewer/),
  ]);
});

test("it estimates claude's cost, and leaves an unfinished sweep alone", async () => {
  await using project = inProcess(
    await puppetProject({ budget: { maxCostUsd: 0.01 }, routes: { main: ['/a', '/b', '/c'] } }),
  );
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

const TEXT = '1. Add a note.\n2. Expect: the list shows it.\n';
const STEPS = 'steps:\n  - goto: /notes\n  - goto: /second\n  - expect: text\n    value: Hello\n';

test('with flows and no routes, it signs in as each of their roles and plays no step', async () => {
  await using app = serveGuardedApp();
  const logins = { admin: account('ada'), viewer: { username: 'vic', password: 'outdated' }, idle: account('ida') };
  await using project = inProcess(
    new Project({ appUrl: app.url, settle: 50, auth: { logins }, flows: { useClaude: false } }),
  );
  for (const [name, as] of Object.entries({ add: 'admin', edit: 'admin', read: 'viewer' }))
    project.write(`flows/${name}.flow.yaml`, `as: ${as}\n${STEPS}`);
  project.write('flows/later.flow.md', `---\nas: idle\ndraft: true\n---\n${TEXT}`);
  new FlowStore(stateFolder(project.path('.runner')), 'edit').keepRepair('', `as: admin\n${STEPS}`, STEPS);

  const result = await project.run('doctor');
  expect(result.stdout).toMatch(/3 of 3 flows recorded.*approve edit.*1 draft.*later.*✓ As ada .*runs no flow/s);
  expect(faultsIn(result)).toEqual([expect.stringMatching(/As vic .*flow read.*check auth.logins.viewer/)]);
  expect([app.logins, app.hits.includes('/second')]).toEqual([['ada', 'vic'], false]);
});

test('a role with routes and flows sends its password once, and the estimate says that it leaves flows out', async () => {
  await using app = serveGuardedApp();
  const [auth, routes] = [{ logins: { admin: account('ada') } }, { admin: ['/a'] }];
  await using project = inProcess(new Project({ driver: 'direct', appUrl: app.url, settle: 50, auth, routes }));
  project.write('flows/add.flow.yaml', `as: admin\n${STEPS}`);
  const result = await project.run('doctor');
  expect(result.stdout).toMatch(/Estimate .*for the routes\. Add the time of 1 flow.*cost of any that claude records/);
  expect([faultsIn(result), app.logins]).toEqual([[], ['ada']]);
});

test('each mistake in a flow file is one fault, and the routes are still rehearsed', async () => {
  await using app = serveApp();
  await using project = inProcess(new Project({ driver: 'direct', appUrl: app.url, routes: { main: ['/a'] } }));
  project.write('flows/one.flow.md', '# One\n\n1. Add a note.\n');
  project.write('flows/two.flow.yaml', STEPS.replace('goto: /second', 'clik: { text: Go }'));
  const result = await project.run('doctor');
  expect(faultsIn(result)).toEqual([
    expect.stringContaining('flows/one.flow.md:3: The flow expects nothing'),
    expect.stringContaining('flows/two.flow.yaml:3: clik'),
  ]);
  expect([result.code, result.stdout]).toEqual([1, expect.stringContaining('/a ran')]);
});

test('it names every unset secret, and an origin that testData lacks', async () => {
  await using app = serveApp();
  await using project = new Project({ appUrl: app.url, flows: { useClaude: false } });
  project.write('flows/pay.flow.yaml', STEPS.replace('Hello', '"{env.CARD} {env.PIN} {env.OWNER}"'));
  project.write('.env', 'OWNER=somebody');
  expect(faultsIn(await project.run('doctor'))).toEqual([
    expect.stringContaining('{env.CARD} is used by pay'),
    expect.stringContaining('{env.PIN} is used by pay'),
  ]);

  // The survey alone opens no connection.
  const { checks } = await surveyFlows(
    resolveConfig({ appUrl: 'https://shop.example', projectDir: project.dir, flows: { useClaude: false } }),
  );
  expect(checks[0]).toMatchObject({ verdict: 'fault', text: expect.stringContaining('add testData') });
});

test('flows that need recording are a fault only if claude cannot record them, and an API key will do', async () => {
  let authStatus = (spawn) => spawn.print({ loggedIn: true, authMethod: 'api_key' });
  await using project = inProcess(await puppetProject({}, audits, { authStatus: (spawn) => authStatus(spawn) }));
  project.write('flows/new.flow.md', TEXT);
  project.write('flows/old.flow.md', TEXT);
  project.write('flows/old.flow.yaml', `source: abc\n${STEPS}`);
  const faults = async (config) => {
    project.configure(config);
    return faultsIn(await project.run('doctor'));
  };

  const result = await project.run('doctor');
  expect(result.stdout).toMatch(/! Flows .*0 of 2 .*No recording: new\. Changed since the recording: old\./);
  expect(faultsIn(result)).toEqual([]);
  expect(await faults({ flows: { useClaude: false } })).toEqual([expect.stringContaining('flows.useClaude is off')]);
  expect(await faults({ claude: { command: 'no-such-claude' } })).toEqual([expect.stringContaining('was not found')]);
  authStatus = loggedOut;
  expect(await faults({})).toEqual([expect.stringMatching(/Flows .*logged out/)]);
  expect(await faults({ routes: { main: ['/a'] } })).toEqual([expect.stringMatching(/claude +claude is logged out/)]);
  expect(project.tried).toEqual([]);
});
