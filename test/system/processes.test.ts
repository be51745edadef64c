import { expect, test } from 'bun:test';
import { endTrees, identify, isAlive } from '../../src/system/processes.ts';

test('a recorded process is stopped, but not another program that has reused its pid', async () => {
  await using program = Bun.spawn(['sleep', '60'], { detached: true });
  const id = identify(program.pid);
  const unusedMark = crypto.randomUUID();

  await endTrees([{ pid: id.pid, started: 'earlier' }], unusedMark);
  expect(isAlive(id)).toBe(true);

  await endTrees([id], unusedMark);
  expect(isAlive(id)).toBe(false);
});
