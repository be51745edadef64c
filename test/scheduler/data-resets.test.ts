import { expect, test } from 'bun:test';
import { DataResets } from '../../src/scheduler/data-resets.ts';

test('the data is reset before the first flow, and around each flow with fromSeed, but never twice in a row', async () => {
  const done = [];
  const resets = new DataResets({
    sweep: { jobs: new Map(), results: new Map() },
    recovery: { resetData: async () => void done.push('reset') },
    sessions: { noteDataReset() {} },
    record() {},
  });
  for (const name of ['a', 'b', 'seeded-1', 'seeded-2', 'c']) {
    const job = { subject: { kind: 'flow', name }, fromSeed: name.startsWith('seeded') };
    await resets.prepareFor(job);
    await resets.prepareFor(job);
    resets.noteAttempt(job);
    done.push(name);
  }
  expect(done.join(' ')).toBe('reset a b reset seeded-1 reset seeded-2 reset c');
});
