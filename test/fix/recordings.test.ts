import { expect, test } from 'bun:test';
import { resolveConfig } from '../../src/config/resolve.ts';
import { checkWithRecordings } from '../../src/fix/proof/check-patch.ts';
import { openCopy } from '../rig/copy.ts';
import { withGit } from '../rig/git.ts';
import { Project } from '../rig/project.ts';

/** Checks a patch that adds `feature`, together with its recording, under these commands. */
async function outcome(fix, inspect = () => {}) {
  await using project = withGit(new Project());
  const head = project.commit('Add a flow', { 'flows/hours.flow.md': 'Text' });
  const proved = project.commit('Add the feature', { feature: '' });
  const given = {
    appUrl: 'http://localhost:1',
    routes: { main: ['/'] },
    fix: { devCommand: 'true', ...fix },
  };
  const config = resolveConfig(given, { configFile: project.path('runner.config.ts') });
  await using app = await openCopy(project, config, head);
  const recording = { file: project.path('flows/hours.flow.yaml'), content: 'steps: []' };

  const { tree, problems } = await checkWithRecordings({ config, app, root: project.dir }, proved, [recording]);
  inspect(project);
  return tree ? project.git('diff', '--name-only', head, tree).split('\n') : problems.map(({ text }) => text);
}

test('a recording is added to the patch, and fix.verify sees both', async () => {
  const verify = 'test -e feature -a -e flows/hours.flow.yaml';
  expect(await outcome({ verify })).toEqual(['feature', 'flows/hours.flow.yaml']);
});

test.each(['setup', 'verify'])('the check fails if fix.%s does', async (key) => {
  expect(await outcome({ [key]: 'test ! -e feature' })).toEqual([expect.stringContaining(`fix.${key} fails`)]);
});

test("a recording is not written through a link that the patch's set-up has left", async () => {
  const setup = 'test ! -e feature || ln -s "$CLAUDE_RUNNER_PROJECT/flows/hours.flow.yaml" flows/';
  const checkoutIsUntouched = (project) => expect(project.has('flows/hours.flow.yaml')).toBe(false);
  expect(
    await outcome({ setup, verify: 'test -L flows/hours.flow.yaml', sandbox: false }, checkoutIsUntouched),
  ).toContain('feature');
});
