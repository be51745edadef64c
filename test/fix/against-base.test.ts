import { expect, test } from 'bun:test';
import { Causes } from '../../src/compare/causes.ts';
import { probeOf } from '../../src/compare/probe.ts';
import { Trial } from '../../src/compare/trial.ts';
import { compareWithBase } from '../../src/fix/comparison/against-base.ts';
import { comparedProbes } from '../../src/fix/comparison/compared.ts';
import { Halt } from '../../src/fix/context.ts';
import { openRun } from '../../src/run/run.ts';
import { stateFolder } from '../../src/state/folder.ts';
import { inProcessProject } from '../rig/in-process.ts';

test('a base that cannot be set up halts the fix, and is no verdict on the patch', async () => {
  await using project = inProcessProject({ appUrl: 'http://127.0.0.1:1', routes: { main: ['/orders'] } });
  const config = project.configWith();
  await using run = await openRun(config, 'fix', {});
  const state = stateFolder(project.path('copy'));
  const app = { config, state, app: { url: config.appUrl }, switchTo: async (tree) => `${tree} does not build.` };
  const items = [{ id: 'own', isDifference: true, status: 'pending', routes: ['/orders'] }];
  const record = { fix: { items, comparedWith: { name: 'main', commit: '1a2b3c4' } } };

  const error = await compareWithBase({ run, app, record }, 'patched', {}).catch((thrown) => thrown);

  expect(error).toBeInstanceOf(Halt);
  expect(error.detail).toBe('The base, main (1a2b3c4), cannot be started. 1a2b3c4 does not build.');
});

test("a route's page that is opened after a flow counts for the flow", () => {
  const job = (kind, name) => ({ id: name, subject: { kind, name }, section: 'main', role: '' });
  const probes = [probeOf(job('flow', 'pay'), '/pay'), probeOf(job('route', '/balances'), '/balances')];
  const trials = probes.map((probe) => new Trial(probe));
  expect(comparedProbes(trials, new Causes(), String).map(({ route }) => route)).toEqual(['pay', 'pay']);
});
