// A whole sweep with a driver that answers at once. Every tenth route fails, in its own way and with a 40 KB screenshot.
import { randomBytes } from 'node:crypto';
import { loadConfig } from '../../src/config/load.ts';
import { ArtifactStore } from '../../src/state/artifacts.ts';
import { runSweep } from '../../src/sweep/run-sweep.ts';

const nothing = async () => {};

function openDriver(_config, state) {
  const artifacts = new ArtifactStore(state);
  async function audit({ route: { path }, token }) {
    if (!path.endsWith('0'))
      return { outcome: { kind: 'audited', checks: { passCount: 5, failCount: 0, errors: [] } } };
    const errors = [`Text not found: "${path.replace(/\d/g, (digit) => 'abcdefghij'[digit])}"`];
    const screenshot = artifacts.append(token, 'screenshot', randomBytes(40_000));
    return { outcome: { kind: 'audited', checks: { passCount: 4, failCount: 1, errors } }, artifacts: { screenshot } };
  }
  return { open: () => ({ audit, [Symbol.asyncDispose]: nothing }), [Symbol.asyncDispose]: nothing };
}

const config = await loadConfig();
const start = performance.now();
await runSweep(config, { openDriver });
console.log(performance.now() - start);
