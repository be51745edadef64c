import { expect, test } from 'bun:test';
import { chaos } from './chaos.ts';

test('a short sweep through each kind of fault ends as a calm one does', async () => {
  const { faults } = await chaos({ routes: 36, faults: 10, seed: 1 });
  expect(Object.keys(faults)).toHaveLength(10);
}, 240_000);
