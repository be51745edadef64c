import { expect, test } from 'bun:test';
import * as fc from 'fast-check';
import { resolveConfig } from '../../src/config/resolve.ts';
import { planJobs } from '../../src/planning/jobs.ts';
import { takeShard } from '../../src/planning/shards.ts';
import { forAll } from '../rig/properties.ts';

const configOf = (routes, settings = {}) =>
  resolveConfig({ appUrl: 'http://app.test', driver: 'direct', routes, ...settings });
const jobsOf = (routes, settings) => planJobs(configOf(routes, settings));
const paths = fc.uniqueArray(fc.stringMatching(/^\/[a-z]{1,6}$/), { minLength: 1, maxLength: 40 });

test('shards cover each route once, differ by one at most, and ignore the order of the config', () =>
  forAll(paths, fc.integer({ min: 1, max: 9 }), (routes, count) => {
    const deal = (main) =>
      Array.from({ length: count }, (_, at) =>
        takeShard(jobsOf({ main }), { index: at + 1, count }, configOf({ main }))
          .jobs.map(({ subject }) => subject.name)
          .sort(),
      );
    const shards = deal(routes);
    const sizes = shards.map(({ length }) => length);
    expect(shards.flat().sort()).toEqual(routes.toSorted());
    expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThanOrEqual(1);
    expect(deal(routes.toReversed())).toEqual(shards);
  }));

test('a matrix has a job for each browser and device, and the parallel strategy one for each route', () => {
  const settings = { browsers: ['chrome', 'edge'], devices: ['desktop', { width: 400, height: 800 }] };
  expect(jobsOf({ main: ['/'] }, settings).map(({ browser, device }) => `${browser} ${device}`)).toEqual([
    'chrome desktop',
    'chrome 400x800',
    'edge desktop',
    'edge 400x800',
  ]);
  expect(jobsOf({ main: ['/', '/a'] }, { ...settings, strategy: 'parallel' })).toHaveLength(2);
});

test('no spelling of a section and a route gives two jobs one id', () => {
  const [one, other] = jobsOf({ 'a|/b': ['/c'], a: ['/b|/c'] });
  expect(one.id).not.toBe(other.id);
});
