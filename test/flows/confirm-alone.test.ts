import { expect, test } from 'bun:test';
import { html, serveApp } from '../rig/app.ts';
import { flowProject, sees } from '../rig/flow-project.ts';

test('a flow that another one disturbs passes alone, and keeps the picture and log of its failure', async () => {
  // Each page waits for the other's request, so the first replays overlap.
  const [renamed, read] = [Promise.withResolvers(), Promise.withResolvers()];
  const disturbed = ["<h1>Renamed</h1><script>console.error('No such user')</script>"];
  const pages = {
    '/rename': () => renamed.resolve() ?? read.promise.then(() => html('<h1>Done</h1>')),
    '/profile': () => read.resolve() ?? renamed.promise.then(() => html(disturbed.pop() ?? '<h1>Carla</h1>')),
  };
  const flows = {
    profile: [{ goto: '/profile' }, sees('Carla', { timeout: 200 })],
    rename: [{ goto: '/rename' }, sees('Done')],
  };
  await using app = serveApp(pages);
  await using project = flowProject({ config: { appUrl: app.url, auth: {} } });
  for (const [name, steps] of Object.entries(flows)) project.writeFlow(name, { as: undefined, steps });
  expect((await project.sweep()).code).toBe(0);
  expect(project.summary.flows.profile).toMatchObject({ flaky: true, firstError: expect.stringContaining('`lock`') });
  expect(project.attachment('profile', 'first-screenshot').toHex()).toStartWith('ffd8');
  expect(`${project.attachment('profile', 'first-evidence')}`).toContain('No such user');
});
