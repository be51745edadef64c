import { expect, test } from 'bun:test';
import { resolveConfig } from '../../src/config/resolve.ts';
import { writeExampleFlow } from '../../src/init/example-flow.ts';
import { planJobs } from '../../src/planning/jobs.ts';
import { Project } from '../rig/project.ts';

test('the example flow is a draft, which runs only when it is named', async () => {
  await using project = new Project();
  project.write('flows/nightly.py', '');
  expect(writeExampleFlow(project.path('flows'))).toBe(project.path('flows/example.flow.md'));

  const config = resolveConfig({ appUrl: 'http://127.0.0.1:1', projectDir: project.dir, routes: { main: ['/'] } });
  const namesOf = (jobs) => jobs.map(({ subject }) => subject.name);
  expect(namesOf(planJobs(config))).toEqual(['/']);
  expect(namesOf(planJobs(config, { flow: ['example'] }))).toContain('example');
});

test.each(['flows/example.flow.md', 'flows/shop/order.flow.yaml', 'flows'])(
  'no example is written in a project that has the file %s',
  async (file) => {
    await using project = new Project();
    project.write(file, 'mine');
    expect([writeExampleFlow(project.path('flows')), project.read(file)]).toEqual([undefined, 'mine']);
  },
);
