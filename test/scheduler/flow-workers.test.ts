import { expect, test } from 'bun:test';
import { availableParallelism } from 'node:os';
import { numbered, serveApp } from '../rig/app.ts';
import { checked, fakeDriver } from '../rig/fake-driver.ts';
import { inProcessProject } from '../rig/in-process.ts';

test.each([
  [undefined, Math.min(8, 2 * availableParallelism())],
  [9, 9],
])('with workers: %p, %d flows run at once', async (workers, atOnce) => {
  await using app = serveApp();
  const full = Promise.withResolvers();
  let [running, most] = [0, 0];
  const openDriver = fakeDriver(async () => {
    most = Math.max(most, ++running);
    if (running === atOnce) full.resolve();
    await full.promise;
    // The round trip gives any further flow time to start.
    await fetch(app.url);
    running--;
    return { outcome: checked() };
  });
  await using project = inProcessProject({ appUrl: app.url, workers }, openDriver);
  for (const name of numbered(12, 'pay'))
    project.write(`flows/${name}.flow.yaml`, 'steps: [{ goto: / }, { expect: text, value: Paid }]');
  expect([Object.keys((await project.sweep()).flows).length, most]).toEqual([12, atOnce]);
});
