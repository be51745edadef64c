// Sixteen flows that a real model recorded, on four real apps, replayed and also exported to @playwright/test. APPS and FLOWS
// narrow it. REPLAYS is 20 unless set, and EXPORTED_RUNS 3. With RELAY=<folder>, a model behind `rig/claude/relay.ts` is also
// asked to repair them.
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeLauncher } from '../../rig/claude/launcher.ts';
import { ROOT } from '../../rig/project.ts';
import { projectOnShell } from '../contenders.ts';
import { django } from '../detection/apps/django.ts';
import { gitea } from '../detection/apps/gitea.ts';
import { freePort, Server } from '../detection/apps/server.ts';
import { temporal } from '../detection/apps/temporal.ts';
import { show } from '../measure.ts';
import { exportedFlows, failsOnAssertion } from './exported.ts';
import { faultyProxy, RENAMES } from './faults.ts';
import { payments } from './payments.ts';

const { APPS = 'django gitea temporal payments', FLOWS = '', REPLAYS = '20', EXPORTED_RUNS = '3', RELAY } = process.env;

export async function flowTrial() {
  for (const app of [django, gitea, temporal, payments].filter(({ name }) => APPS.includes(name))) await tryOn(app);
}

async function tryOn(app) {
  await using server = new Server();
  await using proxy = faultyProxy(server.url);
  const inbox = { port: freePort() };
  await app.start(server, proxy.url, inbox.port);
  await using project = projectOnShell();
  cpSync(join(import.meta.dir, app.name), project.path('flows'), { recursive: true });
  const relay = [process.execPath, join(ROOT, 'test/rig/claude/relay.ts'), RELAY, 'claude'];
  const claude = { command: writeLauncher(project.path('relay'), relay) };

  const prepare = (faults, { useClaude = false } = {}) => {
    Object.assign(proxy.faults, { bugs: false, renames: {} }, faults);
    proxy.applied.clear();
    const settings = { appUrl: proxy.url, driver: 'direct', pageChecks: { ignore: app.ignore }, flows: { useClaude } };
    project.configure({ ...app.config, ...settings, inbox, claude });
  };
  const sweep = async (faults, options) => {
    prepare(faults, options);
    await project.run('--fresh', '--grep', FLOWS || '.');
    if (project.summary.state !== 'finished') throw new Error(`The sweep did not finish: ${project.summary.detail}`);
    if (Object.values(project.summary.flows).some(({ flaky }) => flaky)) printEvidence(project);
    return Object.entries(project.summary.flows).map(([name, result]) => ({ name, ...result }));
  };
  const judge = (what: string, results, isRight) => {
    if (results.length === 0) return;
    const right = results.filter(isRight).length;
    show(`${app.name}: ${what}`, `${right} of ${results.length}`, ['all', right === results.length]);
    for (const { name, status, attempts, firstError, errors = [], note } of results.filter(
      (result) => !isRight(result),
    ))
      console.log(`    ${name} ${status} at attempt ${attempts}:`, [firstError, ...errors, note].filter(Boolean));
  };

  const replays = [];
  for (let round = 0; round < Number(REPLAYS); round++) replays.push(...(await sweep({})));
  judge(
    'replays that pass at the first try',
    replays,
    ({ status, flaky, attempts }) => status === 'passed' && !flaky && attempts === 1,
  );

  prepare({});
  const runExport = await exportedFlows(project, FLOWS || '.');
  const exportedRuns = [];
  for (let round = 0; round < Number(EXPORTED_RUNS); round++) exportedRuns.push(...(await runExport()));
  judge('exported tests that pass', exportedRuns, ({ status }) => status === 'passed');

  const renames = RENAMES[app.name];
  if (RELAY) judge('renamed, and repaired', await sweep({ renames }, { useClaude: true }), ({ repaired }) => repaired);
  // Last, since a bug in deleting leaves data behind.
  const failsOnExpectation = ({ name, steps = [] }) =>
    proxy.applied.has(name) && steps.some(({ text, status }) => status === 'failed' && text.startsWith('expect'));
  judge('bugs that fail an expectation', await sweep({ bugs: true }), failsOnExpectation);
  prepare({ bugs: true });
  const failsOnBug = (result) => proxy.applied.has(result.name) && failsOnAssertion(result);
  judge('bugs that fail an exported assertion', await runExport(), failsOnBug);
  if (!RELAY) return;

  const fails = ({ status }) => status === 'failed';
  judge('both, with the repairs at hand, and failed', await sweep({ bugs: true, renames }, { useClaude: true }), fails);
  rmSync(project.path('.runner/flows'), { recursive: true, force: true });
  judge('both, with claude asked anew, and failed', await sweep({ bugs: true, renames }, { useClaude: true }), fails);
}

/** What the pages logged in the attempts that failed. */
function printEvidence(project) {
  for (const file of new Bun.Glob('.runner/artifacts/*-evidence.txt').scanSync({ cwd: project.dir, dot: true }))
    console.log(project.read(file));
}
