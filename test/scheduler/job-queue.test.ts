import { expect, test } from 'bun:test';
import { JobQueue } from '../../src/scheduler/job-queue.ts';
import { candidates } from '../../src/scheduler/probes.ts';

const route = (path, more = {}) => ({
  id: path,
  subject: { kind: 'route', name: path },
  section: 'main',
  role: '',
  ...more,
});
const flow = (name, more = {}) => route(name, { subject: { kind: 'flow', name }, ...more });
const SIGN_OUT = route('/logout', { hasSideEffects: true });

function restOf(queue: JobQueue): string[] {
  const task = queue.take();
  return task ? [task.job.id, ...restOf(queue)] : [];
}

test('no flow starts beside a route, and no route beside a flow', () => {
  const queue = new JobQueue([route('/a'), route('/b'), flow('order')]);
  const first = queue.take();
  expect(queue.take([first.job]).job.id).toBe('/b');
  expect(queue.take([first.job])).toBeUndefined();

  const { job } = queue.take();
  queue.putFirst(first);
  expect([job.id, queue.take([job])]).toEqual(['order', undefined]);
});

test('a flow waits for another with its lock, and a free one goes ahead of it', () => {
  const [one, two] = [flow('one', { lock: 'stock' }), flow('two', { lock: 'stock' })];
  const queue = new JobQueue([two, flow('other', { lock: 'mail' }), flow('free'), SIGN_OUT]);
  expect([queue.take([one]).job.id, queue.take([one]).job.id, queue.take([one])]).toEqual(['other', 'free', undefined]);
  expect(restOf(queue)).toEqual(['two', '/logout']);
});

test('the jobs of one flow never overlap, while those of one route may', () => {
  expect(new JobQueue([flow('order', { device: 'phone' })]).take([flow('order')])).toBeUndefined();
  expect(new JobQueue([route('/a', { device: 'phone' })]).take([route('/a')])).toBeDefined();
});

test('a route that is set aside still comes before the flows', () => {
  const queue = new JobQueue([route('/a'), route('/b'), flow('order'), SIGN_OUT]);
  queue.setAside(queue.take());
  expect(restOf(queue)).toEqual(['/b', '/a', 'order', '/logout']);
});

test('flows that need claude wait for the others, in their order, and not for a route with side effects', () => {
  const queue = new JobQueue([flow('a'), flow('b'), flow('c'), SIGN_OUT]);
  queue.defer(queue.take());
  queue.defer(queue.take());
  expect(restOf(queue)).toEqual(['c', 'a', 'b', '/logout']);
});

test('a flow changes data, so it is never run to see whether the app works', () => {
  const all = [route('/a'), route('/b'), flow('order'), flow('refund')];
  const sweep = {
    jobs: new Map(all.map((job) => [job.id, job])),
    results: new Map(all.map(({ id }) => [id, { status: 'passed' }])),
  };
  for (const kind of ['passed', 'same-role', 'guarded', 'any'])
    expect(candidates(kind, all[0], sweep).map(({ id }) => id)).toEqual(['/b']);
  expect(new JobQueue([flow('order')]).hasUntried).toBe(false);
});

test('a flow that runs alone starts beside no other, and none starts beside it', () => {
  const alone = flow('balance', { runsAlone: true });
  const queue = new JobQueue([alone, flow('free'), flow('last')]);
  expect([queue.take([flow('one')]).job.id, queue.take([alone])]).toEqual(['free', undefined]);
  expect(restOf(queue)).toEqual(['balance', 'last']);
});
