// bun run bench [part…]. ROUNDS sets how many runs a median is of.
import { controls } from './controls.ts';
import { detection } from './detection/detection.ts';
import { faults } from './faults/faults.ts';
import { flowTrial } from './flow-trial/flow-trial.ts';
import { flows } from './flows.ts';
import { commands, loop, sitemaps } from './overhead.ts';
import { order, scale, speed, workers } from './speed.ts';
import { widgets } from './widgets/widgets.ts';

const PARTS = {
  speed,
  flows,
  scale,
  commands,
  loop,
  sitemaps,
  workers,
  order,
  controls,
  detection,
  faults,
  flowTrial,
  widgets,
};
const ONLY_WHEN_NAMED = ['workers', 'order', 'controls', 'detection', 'faults', 'flowTrial', 'widgets'];
const asked = process.argv.slice(2);

for (const name of asked.length > 0 ? asked : Object.keys(PARTS).filter((name) => !ONLY_WHEN_NAMED.includes(name))) {
  if (!PARTS[name]) throw new Error(`The parts are: ${Object.keys(PARTS).join(', ')}`);
  console.log(name);
  await PARTS[name]();
}
