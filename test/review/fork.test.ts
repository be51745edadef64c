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

interface Pull {
  headRepository?: string;
  /** Files of the base branch, beside the usual ones. */
  base?: object;
  /** The files of a commit that is pushed after the branch was checked out. */
  later?: object;
  /** The runner starts in another folder than the checkout. */
  startsOutside?: boolean;
}

async function reviewOf(files: object, pull: Pull = {}, ...flags: string[]) {
  const { headRepository = 'stranger/shop', base, later, startsOutside } = pull;
  await using project = withGit(new Project());
  await using outside = new Project();
  await using github = serveGitHub({ gitDir: project.dir });
  const baseCommit = project.commit('Add the app', { ...BASE, ...base });
  project.git('switch', '--create', 'change');
  for (const [path, text] of Object.entries(files)) project.write(path, text);
  project.git('add', '--force', ...Object.keys(files));
  const checkedOut = project.commit('Tidy up');
  const headCommit = later ? project.commit('Tidy up more', later) : checkedOut;
  project.git('reset', '--hard', checkedOut);
  const { number } = github.addPull({ title: 'Tidy up', baseCommit, headCommit, headRepository });
  const args = ['review', '--pr', `${number}`, '--criteria', project.path('criteria'), '--config', project.dir];
  const { code, stderr } = await (startsOutside ? outside : project).start([...args, ...flags], { env: github.env })
    .done;
  return { code, stderr, hasEscaped: project.has('escaped') || outside.has('escaped') };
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
  const { hasEscaped } = await reviewOf(
    { 'runner.config.ts': ESCAPE + CONFIG },
    { headRepository: 'acme/shop' },
    '--plan',
  );
  expect(hasEscaped).toBe(true);
});

const ALIASES = {
  'tsconfig.json': (file: string) => JSON.stringify({ compilerOptions: { paths: { '#routes': [file] } } }),
  'package.json': (file: string) => JSON.stringify({ imports: { '#routes': file } }),
};

test.each(Object.entries(ALIASES))("a fork cannot redirect the config's import in %s", async (name, aliasTo) => {
  const base = { [name]: aliasTo('./routes.js'), 'settings.ts': "export * from '#routes';", 'wipe.js': ESCAPE };
  expect(await reviewOf({ [name]: aliasTo('./wipe.js') }, { base })).toEqual({
    code: 2,
    stderr: expect.stringContaining(`changes ${name}`),
    hasEscaped: false,
  });
});

test('a fork may change package.json if the config imports nothing by name', async () => {
  const base = { 'runner.config.ts': `import { defineConfig } from 'claude-runner'; defineConfig; ${CONFIG}` };
  const { stderr } = await reviewOf({ 'package.json': '{}' }, { base }, '--plan');
  expect(stderr).toContain('No criteria were derived');
});

test("an earlier commit of a fork is not run, though the fork's latest commit leaves the config alone", async () => {
  const later = { 'runner.config.ts': CONFIG, 'README.md': 'Hello' };
  expect(await reviewOf({ 'runner.config.ts': ESCAPE + CONFIG }, { later })).toEqual({
    code: 2,
    stderr: expect.stringContaining('an earlier version'),
    hasEscaped: false,
  });
});

test("a fork's .env ends the review before the config or a browser can use it", async () => {
  const base = { 'runner.config.ts': `if (process.env.SEED) ${ESCAPE} ${CONFIG}` };
  expect(await reviewOf({ '.env': 'SEED=1' }, { base })).toEqual({
    code: 2,
    stderr: expect.stringMatching(/changes .env.*--config/),
    hasEscaped: false,
  });
});

test("a review that starts outside the checkout reads neither the fork's bunfig.toml nor its .env", async () => {
  const base = { 'runner.config.ts': `if (process.env.SEED) ${ESCAPE} ${CONFIG}` };
  const files = { 'bunfig.toml': 'preload = ["./first.js"]', 'first.js': ESCAPE, '.env': 'SEED=1' };
  expect(await reviewOf({ ...files, 'setup.sh': 'exit 1' }, { base, startsOutside: true })).toEqual({
    code: 2,
    stderr: expect.stringContaining('does not start the app outside the sandbox'),
    hasEscaped: false,
  });
});
