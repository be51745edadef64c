// What a review refuses to run from a fork's pull request. No browser is needed for that.
import { expect, test } from 'bun:test';
import { serveApp } from '../rig/app.ts';
import { withGit } from '../rig/git.ts';
import { serveGitHub } from '../rig/github/server.ts';
import { Project } from '../rig/project.ts';

const ESCAPE = "require('node:fs').writeFileSync('escaped', '');";
// The app is not running, so a review would have to start it.
const app = serveApp();
await app[Symbol.asyncDispose]();
const CONFIG = `import { routes } from './settings.ts';
export default {
  appUrl: '${app.url}', driver: 'direct', routes,
  devServer: { command: 'sh start.sh', setup: 'sh setup.sh' }, resetData: 'sh start.sh',
};`;
const flowThatRuns = (file: string) => `steps:\n  - goto: /\n  - run: ${file}\n`;
const BASE = {
  'runner.config.ts': CONFIG,
  'settings.ts': "export { routes } from './routes.js';",
  'routes.js': "export const routes = { main: ['/'] };",
  'flows/seed.flow.yaml': flowThatRuns('./seed.js'),
  'flows/seed.js': "export default () => import('../database.js');",
  'database.js': '',
  'setup.sh': '',
  'start.sh': '',
  'criteria/.keep': '',
};

async function reviewOf(files: object, headRepository = 'stranger/shop', ...flags: string[]) {
  await using project = withGit(new Project());
  await using github = serveGitHub({ gitDir: project.dir });
  Object.assign(project.env, github.env);
  const baseCommit = project.commit('Add the app', BASE);
  project.git('switch', '--create', 'change');
  const headCommit = project.commit('Tidy up', files);
  const { number } = github.addPull({ title: 'Tidy up', baseCommit, headCommit, headRepository });
  const { code, stderr } = await project.run('review', '--pr', `${number}`, '--criteria', 'criteria', ...flags);
  return { code, stderr, hasEscaped: project.has('escaped') };
}

test.each([
  ['the config', { 'runner.config.ts': ESCAPE + CONFIG }, /changes runner.config.ts.*the config/],
  ['a file that the config imports', { 'routes.js': ESCAPE + BASE['routes.js'] }, /changes routes.js.*the config/],
  ["a file that a flow's function imports", { 'database.js': ESCAPE }, /changes database.js.*run step/],
  ['which function a flow runs', { 'flows/new.flow.yaml': flowThatRuns('../routes.js') }, /new.flow.yaml.*run step/],
  [
    'the set-up so that it fails, and the server',
    { 'setup.sh': 'echo No registry; exit 1', 'start.sh': 'touch escaped; exit 1' },
    /No registry.*does not start the app outside the sandbox/s,
  ],
])('nothing of a fork runs unconfined if it changes %s', async (_, files, message) => {
  expect(await reviewOf(files)).toEqual({ code: 2, stderr: expect.stringMatching(message), hasEscaped: false });
});

test('a branch of the same repository may change the config', async () => {
  const { hasEscaped } = await reviewOf({ 'runner.config.ts': ESCAPE + CONFIG }, 'acme/shop', '--plan');
  expect(hasEscaped).toBe(true);
});
