import { expect, test } from 'bun:test';
import { DeliveryError, Outbox } from '../../src/notify/outbox.ts';
import { until } from '../rig/project.ts';

function outboxFor(send = async () => {}) {
  const sent = [];
  const warnings = [];
  const outbox = new Outbox({
    channel: { name: 'Mail', send: ({ headline }) => send().then(() => sent.push(headline)) },
    compose: (milestones) => ({ headline: milestones.map(({ kind }) => kind).join(' + ') }),
    note: (level, text) => level === 'warning' && warnings.push(text),
    pace: { quiet: 3_600_000, retries: [1, 1, 1] },
  });
  return { outbox, sent, warnings };
}

test('routine news waits, and leaves with the next urgent news', async () => {
  const { outbox, sent } = outboxFor();
  outbox.add({ kind: 'started' });
  await until(() => sent.length === 1);
  for (const kind of ['heartbeat', 'section-finished', 'halted']) {
    outbox.add({ kind });
    await Bun.sleep(5);
  }
  await until(() => sent.length === 2);
  expect(sent).toEqual(['started', 'heartbeat + section-finished + halted']);
});

test.each([
  ['passing trouble is retried', false, 4],
  ['a refusal is not', true, 1],
])('%s, and warned of once', async (_, isLasting, most) => {
  let tries = 0;
  const { outbox, warnings } = outboxFor(async () => {
    tries++;
    throw new DeliveryError('No.', isLasting);
  });
  outbox.add({ kind: 'halted' });
  await until(() => tries === most);
  await outbox.close(60_000);
  expect(tries).toBe(most);
  expect(warnings).toEqual(['Mail failed. No.', 'Mail: the last message could not be delivered.']);
});
