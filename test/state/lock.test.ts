import { expect, test } from 'bun:test';
import { mkdirSync, utimesSync } from 'node:fs';
import { acquireLock, lockHolder } from '../../src/state/lock.ts';
import { identify } from '../../src/system/processes.ts';
import { Project } from '../rig/project.ts';

/** A lock that was taken when this machine had another name, as a Mac has on another network. */
function lockUnderOldName(project: Project, owner, children = []) {
  mkdirSync(project.path('.runner/.lock'), { recursive: true });
  project.write(
    '.runner/.lock-owner',
    JSON.stringify({ ...owner, host: 'kim.cafe.test', mark: 'an-earlier-run', children }),
  );
  return project.path('.runner');
}

test('after the host name has changed, a runner that slept keeps its lock', async () => {
  await using project = new Project();
  const dir = lockUnderOldName(project, identify(process.pid));
  utimesSync(project.path('.runner/.lock'), 0, 0);
  expect(lockHolder(dir)).toBe(`Process ${process.pid}`);
});

test("after the host name has changed, a killed runner's dev server is ended, and no other program", async () => {
  await using project = new Project();
  await using server = Bun.spawn(['sleep', '600'], { detached: true });
  await using stranger = Bun.spawn(['sleep', '600'], { detached: true });
  const reusedId = { pid: stranger.pid, started: '1' };
  const dir = lockUnderOldName(project, reusedId, [identify(server.pid), reusedId]);
  // While the lock is fresh, its owner may really be on another machine.
  await expect(acquireLock(dir)).rejects.toThrow('on kim.cafe.test is already running');

  utimesSync(project.path('.runner/.lock'), 0, 0);
  await using _lock = await acquireLock(dir);
  expect([identify(server.pid), identify(stranger.pid)?.pid]).toEqual([undefined, stranger.pid]);
});
