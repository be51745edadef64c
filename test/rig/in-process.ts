// Commands and sweeps in the test's own process, which saves the half second of CPU that each start of the CLI costs.

import { spyOn } from 'bun:test';
import { format } from 'node:util';
import { runCommand } from '../../src/cli/main.ts';
import { resolveConfig } from '../../src/config/resolve.ts';
import { toSummaryJson } from '../../src/results/summary-json.ts';
import { runSweep } from '../../src/sweep/run-sweep.ts';
import { QUICKEST_CHROME } from './browsers.ts';
import { failIfListenerThrew, Project } from './project.ts';

const QUICK = { driver: 'direct', delayBetweenRoutes: 0, delayAfterCrash: 0, delayAuthRetry: 0 };

/** With `openDriver`, no browser is started. `sweep` resolves to the content of `summary.json`. */
export function inProcessProject(settings: object, openDriver?: (kind, context) => object) {
  const project = new Project();
  function configWith(more = {}) {
    const { chrome, devServer = false, ...rest } = { ...settings, ...more };
    // The variable lets the project find a server that a sweep has left running.
    const marked = devServer && { ...devServer, env: { ...devServer.env, TEST_PROJECT: project.dir } };
    const written = { ...QUICK, ...rest, devServer: marked, chrome: { executable: QUICKEST_CHROME, ...chrome } };
    return resolveConfig(written, { configFile: project.path('runner.config.ts') });
  }
  return Object.assign(project, {
    configWith,
    sweep: async (request = {}, more = {}) =>
      toSummaryJson((await runSweep(configWith(more), { openDriver, ...request })).summary),
    causes: () => project.summary.incidents.map(({ cause }) => cause),
  });
}

/**
 * Makes the project's `run` call the CLI's code in this process. `start` still spawns it. A command borrows the
 * process's folder, variables and output, so this is not for concurrent tests. Nor is it for tests of signals, of
 * `.env` files, of the home folder or of the process's own exit.
 */
export function inProcess<P extends Project>(project: P): P {
  project.run = async (...args) => {
    // Playwright keeps the TMPDIR and HOME that it finds as it loads, and later tests outlive this project's.
    await import('playwright-core');
    using borrowed = new DisposableStack();
    enterProject(project, borrowed);
    const said = captureOutput(borrowed);
    const code = await runCommand(args);
    failIfListenerThrew(said.stderr);
    return { code, ...said, output: said.stdout + said.stderr };
  };
  return project;
}

let isBorrowed = false;

function enterProject(project: Project, borrowed: DisposableStack) {
  if (isBorrowed) throw new Error('Another command is running in this process. Use project.start for one of them.');
  const own = { dir: process.cwd(), env: { ...process.env } };
  const handlers = ['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => [signal, process.listeners(signal)]);
  borrowed.defer(() => {
    isBorrowed = false;
    switchTo(own);
    for (const [signal, kept] of handlers)
      for (const handler of process.listeners(signal)) if (!kept.includes(handler)) process.off(signal, handler);
  });
  isBorrowed = true;
  switchTo(project);
  // Bun reads PATH only as it starts, and would find this machine's `claude`.
  const { which } = Bun;
  borrowed
    .use(spyOn(Bun, 'which'))
    .mockImplementation((name, options) => which(name, { PATH: project.env.PATH, ...options }));
  // The test may have rewritten the config since the last command.
  for (const file of Object.keys(require.cache)) if (file.startsWith(project.dir)) delete require.cache[file];
}

function switchTo({ dir, env }) {
  process.chdir(dir);
  for (const name of Object.keys(process.env)) if (!(name in env)) delete process.env[name];
  Object.assign(process.env, env);
}

function captureOutput(borrowed: DisposableStack) {
  const said = { stdout: '', stderr: '' };
  // In a terminal, a command would ask questions and use colours.
  for (const stream of [process.stdin, process.stdout, process.stderr]) {
    const { isTTY } = stream;
    stream.isTTY = false;
    borrowed.defer(() => Object.assign(stream, { isTTY }));
  }
  for (const name of ['stdout', 'stderr']) {
    borrowed.use(spyOn(process[name], 'write')).mockImplementation((text) => {
      said[name] += text;
      return true;
    });
  }
  borrowed.use(spyOn(console, 'error')).mockImplementation((...parts) => process.stderr.write(`${format(...parts)}\n`));
  return said;
}
