import { expect, test } from 'bun:test';
import { readdirSync } from 'node:fs';
import { givenBaseline, storedBaseline } from '../../src/review/baseline.ts';
import { reviewProject } from '../rig/review-project.ts';

test('a sweep of the remote address under review is a baseline only if it is given, and the doubt is named', async () => {
  await using project = reviewProject({ config: { routes: { main: ['/login'] } } });
  await project.run();
  const name = `.runner/history/${readdirSync(project.path('.runner/history'))[0]}`;
  const swept = { ...JSON.parse(project.read(name)), appUrl: 'https://staging.shop.test' };
  project.write(name, JSON.stringify(swept));
  const file = project.path(name);
  const base = { start: project.base, latest: project.base };
  const change = { base, files: [], ownCommits: [], facts: { base: 'main' } };
  const at = (appUrl) => [
    { appUrl, stateDir: project.path('.runner'), driver: swept.driver },
    change,
    { root: project.dir },
  ];

  expect(storedBaseline(...at('https://preview.shop.test'))).toMatchObject({ file, notes: [] });
  expect(await givenBaseline(file, ...at('https://preview.shop.test'))).toMatchObject({ file, notes: [] });
  expect(storedBaseline(...at(swept.appUrl))).toEqual({ notes: [expect.stringMatching(/give --baseline .*history/)] });
  expect(await givenBaseline(file, ...at(swept.appUrl))).toMatchObject({
    file,
    notes: [expect.stringContaining('the same address as this review')],
  });
});
