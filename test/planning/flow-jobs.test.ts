import { expect, test } from 'bun:test';
import { resolveConfig } from '../../src/config/resolve.ts';
import { planJobs } from '../../src/planning/jobs.ts';
import { selectJobs } from '../../src/planning/selection.ts';
import { takeShard } from '../../src/planning/shards.ts';
import { account } from '../rig/app.ts';
import { Project } from '../rig/project.ts';

/** `flows` has the front matter of each. */
function projectWith(flows, settings = {}) {
  const project = new Project();
  for (const [name, front] of Object.entries(flows))
    project.write(`flows/${name}.flow.md`, `---\n${front}\n---\n1. Expect: it works.\n`);
  const written = { appUrl: 'http://localhost:3000', driver: 'direct', ...settings };
  return Object.assign(project, { config: resolveConfig(written, { configFile: project.path('runner.config.ts') }) });
}
const namesOf = (jobs) => jobs.map(({ subject }) => subject.name);

test('flows come after the routes and before a sign-out, each as its role', async () => {
  const settings = { routes: { clerk: ['/logout', '/a'] }, auth: { logins: { clerk: account('carla') } } };
  await using project = projectWith({ order: 'as: clerk', browse: '' }, settings);
  const jobs = planJobs(project.config);
  expect(namesOf(jobs)).toEqual(['/a', 'browse', 'order', '/logout']);
  expect(jobs.map(({ role }) => role)).toEqual(['carla', '', 'carla', 'carla']);
  expect(project.config.warnings).toEqual([]);
});

test('a draft is planned only when it is named, by its name or its file', async () => {
  await using project = projectWith({ order: '', refund: 'draft: true' });
  const { config } = project;
  expect(namesOf(planJobs(config))).toEqual(['order']);
  for (const flow of [['refund'], ['flows/refund.flow.md']])
    expect(namesOf(selectJobs(planJobs(config, { flow }), { flow }, config))).toEqual(['refund']);
  expect(() => planJobs(config, { flow: ['ordr'] })).toThrow(/There is no flow ordr\. .*order/);
});

test('--route leaves the flows out, and with --flow it adds up', async () => {
  await using project = projectWith({ order: '', refund: '' }, { routes: { main: ['/order', '/b'] } });
  const selected = (narrowing) => namesOf(selectJobs(planJobs(project.config), narrowing, project.config));
  expect(selected({ route: ['/order'] })).toEqual(['/order']);
  expect(selected({ route: ['/b'], flow: ['order'] })).toEqual(['/b', 'order']);
});

test('under the claude driver, flows have a job for each device, and routes have not', async () => {
  const settings = { driver: 'claude', routes: { main: ['/a'] }, devices: ['desktop', 'iPhone 15'] };
  await using project = projectWith({ order: '' }, settings);
  expect(planJobs(project.config).map(({ subject, device }) => [subject.name, device])).toEqual([
    ['/a', undefined],
    ['order', 'desktop'],
    ['order', 'iPhone 15'],
  ]);
});

test.each([2, 3, 4])('%i shards have each flow once, and those with one lock together', async (count) => {
  const flows = { a: 'lock: stock', b: 'lock: stock', c: '', d: 'lock: stock', e: '' };
  await using project = projectWith(flows, { routes: { main: ['/a'] } });
  const shards = Array.from({ length: count }, (_, at) =>
    namesOf(takeShard(planJobs(project.config), { index: at + 1, count }, project.config).jobs),
  );
  expect(shards.flat().sort()).toEqual(['/a', 'a', 'b', 'c', 'd', 'e']);
  expect(shards.find((names) => names.includes('a'))).toEqual(expect.arrayContaining(['b', 'd']));
});

test('--section suggests a section only if the project has one', async () => {
  const select = ({ config }) => selectJobs(planJobs(config), { section: ['mian'] }, config);
  await using withSection = projectWith({ order: '' }, { routes: { main: ['/'] } });
  expect(() => select(withSection)).toThrow('There is no section mian. Did you mean main?');
  await using withNone = projectWith({ order: '' });
  expect(() => select(withNone)).toThrow('There is no section mian. The config has none.');
});

test('a flow that compares with an earlier reading runs alone', async () => {
  await using project = projectWith({ browse: '' });
  const steps = '[{ remember: total, target: { css: b } }, { expect: change, of: total, target: { css: b }, by: -25 }]';
  project.write('flows/pay.flow.yaml', `steps: ${steps}`);
  expect(planJobs(project.config).map(({ runsAlone }) => runsAlone)).toEqual([undefined, true]);
});

test('a role with no routes gets no warning if only the words of a flow name it', async () => {
  await using project = projectWith({ order: '' });
  project.write('flows/approve.flow.md', '1. As boss, approve the order.\n2. Expect: it is approved.\n');
  const auth = { logins: { boss: account('boris'), nobody: account('nina') } };
  const written = { appUrl: 'http://localhost:3000', driver: 'direct', auth };
  const { warnings } = resolveConfig(written, { configFile: project.path('runner.config.ts') });
  expect(warnings).toEqual([expect.stringContaining('auth.logins.nobody')]);
});
