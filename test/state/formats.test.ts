// Each format-N folder is a state folder as a release left it, at http://shop.test. Every later release must open it,
// so never edit one. In format-1, /b and /c failed in a finished sweep, and the next was stopped after /a and /b.
import { expect, test } from 'bun:test';
import { join } from 'node:path';
import { puppetProject } from '../rig/puppet-project.ts';

async function projectWith(format) {
  const project = await puppetProject({ routes: { sales: ['/a', '/b'], admin: ['/c', '/d'] } });
  const cwd = join(import.meta.dir, format);
  for (const file of new Bun.Glob('**').scanSync({ cwd })) {
    const stored = await Bun.file(join(cwd, file)).text();
    project.write(`.runner/${file}`, stored.replaceAll('http://shop.test', project.app.url));
  }
  return project;
}

test('a sweep stored in format 1 resumes, with its results and its history', async () => {
  await using project = await projectWith('format-1');
  const { code, output } = await project.run();

  expect([code, project.tried]).toEqual([1, ['/c', '/d']]);
  expect(output).not.toContain('damaged');
  expect(project.summary).toMatchObject({
    routesPassed: 3,
    results: { '/b': { passCount: 3, failCount: 1, errors: ['Text not found: "Orders"'] } },
    changes: { newlyFailing: [], stillFailing: ['/b'], fixed: ['/c'] },
  });
});

test("a later release's journal is refused, and left as it is", async () => {
  await using project = await projectWith('format-1');
  const journal = project.read('.runner/events.jsonl').replace('"version":1', '"version":999');
  project.write('.runner/events.jsonl', journal);
  const { code, output } = await project.run();

  expect([code, project.read('.runner/events.jsonl')]).toEqual([2, journal]);
  expect(output).toContain('written by a newer claude-runner');
});
