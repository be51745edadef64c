import { expect, test } from 'bun:test';
import { powerOf } from '../../src/doctor/machine.ts';
import { Project } from '../rig/project.ts';

test.each([
  ['darwin', "Now drawing from 'Battery Power'\n -InternalBattery-0 (id=1)\t80%; discharging", 'on-battery'],
  ['darwin', "Now drawing from 'AC Power'\n -InternalBattery-0 (id=1)\t80%; charging", 'plugged-in'],
  ['darwin', "Now drawing from 'AC Power'", 'no-battery'],
  ['win32', '1\r\n', 'on-battery'],
  ['win32', '2\r\n', 'plugged-in'],
  ['win32', '', 'no-battery'],
])('%s says %j', async (platform, said, power) => {
  expect(await powerOf(platform, async () => said)).toBe(power);
});

test("on Linux a mouse's battery is not the machine's", async () => {
  await using supplies = new Project();
  supplies.write('hidpp_battery_0/status', 'Discharging\n');
  expect(await powerOf('linux', undefined, supplies.dir)).toBe('no-battery');
  supplies.write('BAT0/status', 'Discharging\n');
  expect(await powerOf('linux', undefined, supplies.dir)).toBe('on-battery');
});
