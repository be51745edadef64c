// A whole sweep with a driver that answers at once, each time with a 6 KB thumbnail.
// Every tenth route fails, in its own way and with a 40 KB screenshot.
import { randomBytes } from 'node:crypto';
import { loadConfig } from '../../src/config/load.ts';
import { failureFromText } from '../../src/results/classify.ts';
import { runSweep } from '../../src/sweep/run-sweep.ts';
import { fakeDriver } from '../rig/fake-driver.ts';

const openDriver = fakeDriver(
  (
    {
      job: {
        subject: { name: route },
      },
      token,
    },
    { artifacts },
  ) => {
    const thumbnail = artifacts.attach(token, 'thumbnail', 'jpg', randomBytes(6000));
    if (!route.endsWith('0'))
      return {
        outcome: { kind: 'checked', checks: { passCount: 5, failCount: 0, failures: [] } },
        attachments: thumbnail,
      };
    const failures = [failureFromText(`Text not found: "${route.replace(/\d/g, (digit) => 'abcdefghij'[digit])}"`)];
    const attachments = [...artifacts.attach(token, 'screenshot', 'jpg', randomBytes(40_000)), ...thumbnail];
    return { outcome: { kind: 'checked', checks: { passCount: 4, failCount: 1, failures } }, attachments };
  },
);

const config = await loadConfig();
const start = performance.now();
await runSweep(config, { openDriver });
console.log(performance.now() - start);
